import type { ISecurityGroupRef, IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';
import { NodeFeatures } from '../node-features';

/** Properties of `ControllerManagerRole`. */
export interface ControllerManagerRoleProps extends NodeFeatures, RoleOptions {
  /** The `NAME` in the cluster's `kubernetes.io/cluster/NAME` tags. On OpenShift, that is the infrastructure ID. */
  readonly clusterName: string;

  /**
   * The cluster's VPC, and so the only one in which load balancers get security groups.
   *
   * @default - any VPC in the region
   */
  readonly vpc?: IVPCRef;

  /**
   * Whether it manages load balancers for Services. Security groups that it edits must carry the cluster's tag, or be in `securityGroups`.
   *
   * @default true
   */
  readonly loadBalancers?: boolean;

  /**
   * The nodes' security groups that lack the cluster's tag, such as those of OpenShift's UPI templates. It may open them to load balancers.
   *
   * Include the control plane's group: every node is a load balancer's target.
   *
   * @default - only groups that carry the cluster's tag
   */
  readonly securityGroups?: ISecurityGroupRef[];

  /**
   * Whether it runs the `tagging` controller, which puts the tags of its `--tags` flag on the nodes' instances.
   *
   * @default false
   */
  readonly tagging?: boolean;

  /**
   * Whether it manages routes to pod networks. The route table and the nodes must carry the cluster's tag.
   *
   * @default false
   */
  readonly routes?: boolean;

  /**
   * Whether it creates, resizes and deletes EBS volumes. Turn this off when the EBS CSI driver has its own identity.
   *
   * A CSI driver that uses this role must run with `--k8s-tag-cluster-id`. Snapshots and clones are not covered.
   *
   * @default true
   */
  readonly volumeProvisioning?: boolean;

  /**
   * Whether it attaches and detaches EBS volumes. Both the volume and the node must carry the cluster's tag.
   *
   * @default true
   */
  readonly volumeAttachment?: boolean;

  /**
   * The customer keys that encrypt volumes. Include the account's default EBS key, if that is a customer key.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * Who may use the role. Its usual service account is `cloud-controller-manager` in `kube-system`.
   *
   * @default Identity.ec2()
   */
  readonly identity?: Identity;
}
