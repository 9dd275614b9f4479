import type { ISecurityGroupRef } from 'aws-cdk-lib/aws-ec2';
import type { ITargetGroupRef } from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import { InfrastructureOptions } from '../options';

/** What the machine API may do, as a role or as a user. */
export interface MachineApiOptions extends InfrastructureOptions, MachineApiFeatures {
  /**
   * The roles of the machines that it launches, and the only roles that it can pass.
   *
   * Include the control plane's role if it should replace control-plane machines. Import a role that has a path by its literal ARN,
   * because `Role.fromRoleName()` loses the path.
   */
  readonly nodeRoles: IRoleRef[];
}

/** What machines may use, beyond the resources that carry the cluster's tag. */
export interface MachineApiFeatures {
  /**
   * The customer keys that encrypt machines' volumes.
   *
   * Include the account's default EBS key and the key of an encrypted image, if those are customer keys.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * Whether machines may be Spot instances.
   *
   * @default false
   */
  readonly spot?: boolean;

  /**
   * Whether it may allocate and release dedicated hosts, and mark your own hosts as shared with the cluster.
   *
   * @default false
   */
  readonly dedicatedHosts?: boolean;

  /**
   * Security groups that machines join and that have no cluster tag: those of the UPI templates, or additional ones.
   *
   * @default - only groups that carry the cluster's tag
   */
  readonly securityGroups?: ISecurityGroupRef[];

  /**
   * Target groups that machines register with and that have no cluster tag, such as those of the UPI templates.
   *
   * @default - only target groups that carry the cluster's tag
   */
  readonly targetGroups?: ITargetGroupRef[];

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
