import type { IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { IInstanceProfileRef, IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { IQueueRef } from 'aws-cdk-lib/aws-sqs';
import type { IParameterRef } from 'aws-cdk-lib/aws-ssm';

/** What Karpenter's controller may do, be it in a role of its own or as part of `KarpenterIam`. */
export interface KarpenterFeatures {
  /** The Karpenter release, from `0.20.0` on. The policy follows it, so deploy a new version here before you upgrade the chart. */
  readonly version: string;

  /**
   * The release that runs now, during an upgrade. The role then serves every release from this one to `version`.
   *
   * Keep it until the last node that the old release launched is gone.
   *
   * @default - the role serves `version` alone
   */
  readonly upgradingFrom?: string;

  /**
   * The URL of the cluster's API server, for `helmValues`. The chart needs it before Karpenter 0.25.
   *
   * @default - Karpenter asks EKS for it
   */
  readonly clusterEndpoint?: string;

  /**
   * Instance profiles that you manage, for `spec.instanceProfile` in every `EC2NodeClass`. Their roles belong in `nodeRoles`.
   *
   * Karpenter can then create, change and delete no instance profile.
   *
   * @default - Karpenter manages its own profiles, for `spec.role`
   */
  readonly instanceProfiles?: IInstanceProfileRef[];

  /**
   * The queue named in the chart's `settings.interruptionQueue`.
   *
   * @default - a role has no access to SQS, and `KarpenterIam` creates a queue
   */
  readonly interruptionQueue?: IQueueRef;

  /**
   * The only VPC in which nodes may launch. It may be shared by another account.
   *
   * @default - any VPC in the region
   */
  readonly vpc?: IVPCRef;

  /**
   * The only owners whose images may launch: account IDs, `self`, `amazon` or `aws-marketplace`.
   *
   * Check the `ec2:Owner` of your images first: its value is unconfirmed for Bottlerocket, China and GovCloud.
   *
   * @default - any image that the account can use
   */
  readonly amiOwners?: string[];

  /**
   * The SSM parameters that `amiSelectorTerms.ssmParameter` may name, from Karpenter 1.4.
   *
   * @default - only AWS's public parameters
   */
  readonly amiParameters?: IParameterRef[];

  /**
   * The customer keys that encrypt nodes' volumes.
   *
   * Include the account's default EBS key and the key of an encrypted image, if those are customer keys. A key of another account
   * also needs the role's `volumeKeyPolicyStatements` in its own policy.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * The snapshots that `blockDeviceMappings` may name. An image's own snapshots need no entry.
   *
   * @default - none
   */
  readonly snapshotIds?: string[];

  /**
   * More such snapshots, by their tags, so that a rebuilt snapshot needs no deployment.
   *
   * One must have all the tags of one entry, and the value `*` stands for any. Another account's tags are not shared with yours.
   *
   * @default - none
   */
  readonly snapshotTags?: Record<string, string>[];

  /**
   * The capacity reservations that nodes may launch into, from Karpenter 1.3. The `NodePool` must allow the capacity type `reserved`.
   *
   * @default - none
   */
  readonly capacityReservationIds?: string[];

  /**
   * More such reservations, by the `tags` of `capacityReservationSelectorTerms`.
   *
   * One must have all the tags of one entry, and the value `*` stands for any. Another account's tags are not shared with yours.
   *
   * @default - none
   */
  readonly capacityReservationTags?: Record<string, string>[];

  /**
   * The placement groups that nodes may join, from Karpenter 1.11.
   *
   * @default - none
   */
  readonly placementGroupNames?: string[];

  /**
   * Whether it may read the cluster's zonal shift, for the chart's `settings.enableZonalShift`, from Karpenter 1.12.
   *
   * With that setting, Karpenter crashes at its start unless the cluster's own `zonalShiftConfig` is enabled. A role's `helmValues` leaves
   * the setting to you. `KarpenterIam` adds it, unless it can see that the cluster has zonal shift off.
   *
   * @default false
   */
  readonly zonalShift?: boolean;
}

/** What Karpenter's controller may do. */
export interface KarpenterOptions extends KarpenterFeatures {
  /** The name of the EKS cluster. It may be a deploy-time value, but only a literal keeps the policies visible to `cdk diff`. */
  readonly clusterName: string;

  /**
   * The roles of the nodes that it launches, and the only roles that it can pass.
   *
   * Import a role that has a path by its literal ARN, because `Role.fromRoleName()` loses the path.
   */
  readonly nodeRoles: IRoleRef[];
}
