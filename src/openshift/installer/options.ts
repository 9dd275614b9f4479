import type { ISecurityGroupRef, IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { IInstanceProfileRef, IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { IHostedZoneRef } from 'aws-cdk-lib/aws-route53';

/** What `openshift-install` may do, as a role or as a user. `install-config.yaml` must agree, and must set `credentialsMode`. */
export interface InstallerOptions extends InstallerFeatures, ExistingNetworkOptions {
  /** The cluster's name and its base domain, such as `prod.example.com`. A deploy-time value must be in lower case, with no final dot. */
  readonly clusterDomain: string;

  /**
   * The cluster's infrastructure ID, such as `prod-x7k2p`, which `openshift-install create manifests` invents.
   *
   * @default - it is not confined to one cluster, and the construct warns
   */
  readonly infrastructureId?: string;

  /**
   * The ready-made roles of the control plane and the workers, and the only roles that it can pass.
   *
   * @default - it creates the roles, which makes it an administrator in effect, and the construct warns
   */
  readonly nodeRoles?: IRoleRef[];

  /**
   * The instance profiles of `nodeRoles`: each machine pool's `iamProfile`, which needs OpenShift 4.17 or later.
   *
   * @default - it creates profiles that are named after the cluster, for each pool's `iamRole`, and the construct warns
   */
  readonly instanceProfiles?: IInstanceProfileRef[];
}

/** The parts of a cluster's network that exist before the installer runs. */
export interface ExistingNetworkOptions {
  /**
   * The VPC of the subnets that `install-config.yaml` lists.
   *
   * @default - the installer creates a VPC
   */
  readonly vpc?: IVPCRef;

  /**
   * The cluster's private zone: `hostedZone` in `install-config.yaml`, which the installer accepts only together with `vpc`.
   *
   * @default - the installer creates the zone
   */
  readonly privateZone?: IHostedZoneRef;

  /**
   * The role through which to write to `privateZone`, if another account owns it: `hostedZoneRole` in `install-config.yaml`.
   *
   * @default - no role is assumed
   */
  readonly privateZoneRole?: IRoleRef;
}

/** Which of the installer's commands and settings are in use. */
export interface InstallerFeatures {
  /**
   * Whether it may run `create cluster` and `destroy bootstrap`. Making manifests and Ignition files, as for UPI, only reads.
   *
   * @default true
   */
  readonly create?: boolean;

  /**
   * Whether it may run `destroy cluster`.
   *
   * @default true
   */
  readonly destroy?: boolean;

  /**
   * The customer keys that encrypt the control plane's volumes.
   *
   * Include the account's default EBS key and the key of an encrypted image, if those are customer keys.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * The control plane's `additionalSecurityGroupIDs`.
   *
   * @default - only the groups that the installer creates
   */
  readonly securityGroups?: ISecurityGroupRef[];

  /**
   * Whether it may mark your dedicated hosts as shared with the cluster: a pool's `hostPlacement` in `install-config.yaml`.
   *
   * @default false
   */
  readonly dedicatedHosts?: boolean;

  /**
   * Whether it may copy the RHCOS image from another region, as it does where Red Hat publishes none and you name none.
   *
   * @default false
   */
  readonly copyImage?: boolean;

  /**
   * The ID of your own pool of addresses: `publicIpv4Pool` in `install-config.yaml`.
   *
   * @default - Amazon's addresses
   */
  readonly publicIpv4Pool?: string;
}
