import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import { OperatorCredentials } from './operator-credentials';
import { Identity } from '../../identity/identity';
import { AccessKeyOptions, PrincipalOptions } from '../../identity/options';
import { EbsCsiFeatures } from '../../kubernetes/ebs-csi/options';
import { NodeFeatures } from '../../kubernetes/node-features';
import { ImageRegistryFeatures } from '../image-registry/options';
import { IngressFeatures } from '../ingress/options';
import { ExistingNetworkOptions, InstallerFeatures } from '../installer/options';
import { MachineApiFeatures } from '../machine-api/options';
import { OpenShiftReleaseCheckProps } from '../release/release-check';

/** An operator that has an AWS identity of its own. */
export enum OpenShiftOperator {
  /** The image registry and its operator: the capability `ImageRegistry`. */
  IMAGE_REGISTRY = 'imageRegistry',
  /** The machine API: the capability `MachineAPI`. */
  MACHINE_API = 'machineApi',
  /** The ingress operator: the capability `Ingress`. */
  INGRESS = 'ingress',
  /** The EBS CSI driver and its operator: the capability `Storage`. */
  EBS_CSI = 'ebsCsi',
  /** The cloud network config controller, which belongs to no capability. */
  CLOUD_NETWORK_CONFIG = 'cloudNetworkConfig',
  /** The cloud credential operator: the capability `CloudCredential`. */
  CREDENTIAL_OPERATOR = 'credentialOperator',
}

/** Properties of `OpenShiftClusterIam`. */
export interface OpenShiftClusterIamProps extends ExistingNetworkOptions, PrincipalOptions {
  /** The cluster's name and its base domain, such as `prod.example.com`. */
  readonly clusterDomain: string;

  /** Whether the operators get roles or users. */
  readonly credentials: OperatorCredentials;

  /**
   * The cluster's infrastructure ID, such as `prod-x7k2p`: its name plus a random suffix. `InfrastructureId` reads it from a file.
   *
   * Keep it set for as long as the cluster runs: a deployment without it deletes the operators' identities.
   *
   * @default - step one: only the node roles, their profiles and an installer that can do no more than read
   */
  readonly infrastructureId?: string;

  /**
   * The release of `openshift-install`, such as `4.16`. Before 4.17 it takes the nodes' roles, and makes their profiles itself,
   * of which the construct warns.
   *
   * @default - 4.17 or later
   */
  readonly installerVersion?: string;

  /**
   * Names each role and user after its job: `prod` gives `prod-worker`, `prod-ingress` and so on. Changing it replaces them.
   *
   * @default - CloudFormation generates the names
   */
  readonly namePrefix?: string;

  /**
   * The customer keys that encrypt volumes, for the installer, the machine API and the EBS CSI driver unless they list their own.
   *
   * Include the account's default EBS key, if that is a customer key.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * Further roles that the machine API may give to machines, such as those that a running cluster's installer made.
   *
   * @default - only the two node roles of this construct
   */
  readonly additionalNodeRoles?: IRoleRef[];

  /**
   * The operators that the cluster lacks, because `capabilities` in `install-config.yaml` turns them off. They get no identity and no Secret.
   *
   * The Secret of an operator that is off has no namespace to go into, and makes the cluster's bootstrap time out.
   *
   * @default - every operator runs
   */
  readonly disabledOperators?: OpenShiftOperator[];

  /**
   * The CredentialsRequests of your release, which step two must answer.
   *
   * @default - no check
   */
  readonly releaseCheck?: OpenShiftReleaseCheckProps;

  /**
   * Who runs the installer, and what it may do. Its `dedicatedHosts` follows that of `machineApi` unless you set it.
   *
   * @default - a role that creates and destroys the cluster, and that the account's own IAM policies can give access to
   */
  readonly installer?: ClusterInstallerOptions;

  /**
   * What control-plane nodes may do, beyond running the cloud controller manager.
   *
   * @default - nothing more
   */
  readonly controlPlane?: NodeFeatures;

  /**
   * What workers may do, beyond describing instances.
   *
   * @default - nothing more
   */
  readonly worker?: NodeFeatures;

  /**
   * The image registry's options.
   *
   * @default - the operator creates its own bucket
   */
  readonly imageRegistry?: ImageRegistryFeatures;

  /**
   * The machine API's options.
   *
   * @default - on-demand machines in the cluster's own security groups
   */
  readonly machineApi?: MachineApiFeatures;

  /**
   * The ingress operator's options.
   *
   * @default - records below `clusterDomain`, in any zone of the account
   */
  readonly ingress?: IngressFeatures;

  /**
   * The EBS CSI driver's options.
   *
   * @default - only the volumes and snapshots that it makes
   */
  readonly ebsCsi?: EbsCsiFeatures;
}

/** The installer of a whole cluster. */
export interface ClusterInstallerOptions extends InstallerFeatures {
  /**
   * Who may use the installer's role.
   *
   * @default - any principal of the account whose own policy lets it assume the role
   */
  readonly identity?: Identity;

  /**
   * Makes the installer a user with this access key, in place of a role.
   *
   * @default - a role
   */
  readonly accessKey?: AccessKeyOptions;
}
