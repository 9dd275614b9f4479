import type { INatGatewayRef, ISecurityGroupRef, ISubnetRef, IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { IBucketRef } from 'aws-cdk-lib/aws-s3';

/** One workload cluster, and the features of Cluster API Provider AWS that it uses. */
export interface ClusterApiOptions {
  /**
   * The name of the `Cluster` object.
   *
   * The ownership tag holds no namespace, so no other cluster in the account and region may have this name.
   */
  readonly clusterName: string;

  /**
   * Your own VPC, as in `spec.network.vpc.id`. The controller can then create and delete no network.
   *
   * @default - the controller creates a VPC
   */
  readonly vpc?: IVPCRef;

  /**
   * The subnets of `vpc` in which the controller launches machines, and which it marks as shared with the cluster.
   *
   * @default - every subnet of `vpc`
   */
  readonly subnets?: ISubnetRef[];

  /**
   * The NAT gateways in the cluster's public subnets of `vpc`, which the controller renames and tags. If it may not, the cluster never
   * becomes ready.
   *
   * Give an empty list if there are none, or if the controller runs with `TAG_UNMANAGED_NETWORK_RESOURCES=false`.
   *
   * @default - with `vpc`, any NAT gateway of the region
   */
  readonly natGateways?: INatGatewayRef[];

  /**
   * Your own security groups that machines join: `additionalSecurityGroups` and `securityGroupOverrides`.
   *
   * The controller cannot change their rules.
   *
   * @default - only the groups that the controller creates
   */
  readonly securityGroups?: ISecurityGroupRef[];

  /**
   * Whether it manages `AWSMachinePool`s and, with `eks`, `AWSManagedMachinePool`s.
   *
   * Warning: the controller can then launch instances with any instance profile in the account, because Auto Scaling launches a
   * template's newest version without checking it.
   *
   * @default false
   */
  readonly machinePools?: boolean;

  /**
   * Whether machines may be Spot instances.
   *
   * @default false
   */
  readonly spot?: boolean;

  /**
   * Whether it manages an EKS control plane, with its add-ons and access entries.
   *
   * @default - true if `eksClusterName` or `eksRoles` is given, otherwise false
   */
  readonly eks?: boolean;

  /**
   * The `spec.eksClusterName` of the `AWSManagedControlPlane`.
   *
   * Where that is unset, the controller joins the namespace and the name of that object, not of the `Cluster`: `default_prod-control-plane`.
   *
   * @default - `clusterName`, with a warning
   */
  readonly eksClusterName?: string;

  /**
   * Roles that it can pass to EKS but not to instances: the cluster's role, those of add-ons, and those of `accessEntries` of type
   * `ec2_linux` or `ec2_windows`, such as Karpenter's node role.
   *
   * @default - only the nodes' roles
   */
  readonly eksRoles?: IRoleRef[];

  /**
   * The bucket that `spec.s3Bucket` names, for Ignition. The controller creates and deletes it, so import it by name.
   *
   * @default - no use of S3
   */
  readonly bootstrapBucket?: IBucketRef;

  /**
   * The customer keys that encrypt machines' volumes.
   *
   * Include the account's default EBS key and the key of an encrypted image, if those are customer keys.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * The capacity reservations that machines may name.
   *
   * @default - none
   */
  readonly capacityReservationIds?: string[];

  /**
   * The placement groups that machines may join.
   *
   * @default - none
   */
  readonly placementGroupNames?: string[];
}

/** What the controller may do, as a role or as a user. */
export interface ClusterApiControllerOptions extends ClusterApiOptions {
  /**
   * The roles of the machines that it launches, workers and control plane, and the only roles that it can pass to instances.
   *
   * Import a role that has a path by its literal ARN, because `Role.fromRoleName()` loses the path.
   */
  readonly nodeRoles: IRoleRef[];
}
