import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { Identity } from '../../identity/identity';
import type { RoleOptions } from '../../identity/options';

/** A workload cluster, as the management cluster reaches it. */
export interface ClusterApiWorkloadCluster {
  /** The name of its `AWSClusterRoleIdentity`, which the cluster's `spec.identityRef` repeats. */
  readonly identityName: string;

  /** The namespace of its `Cluster` object. Every cluster in that namespace can use the identity, so give each its own. */
  readonly namespace: string;

  /**
   * The role of its `ClusterApiControllerRole`.
   *
   * From another stack or account, import it by its literal ARN: its trust already refers to this stack.
   */
  readonly role: IRoleRef;
}

/** Properties of `ClusterApiManagementRole`. */
export interface ClusterApiManagementRoleProps extends RoleOptions {
  /** Who may use the role, such as `Identity.irsa(provider)`. Its usual service account is `capa-controller-manager` in `capa-system`. */
  readonly identity: Identity;

  /**
   * The workload clusters whose roles it may assume.
   *
   * @default - those given to `addWorkloadCluster()`
   */
  readonly workloadClusters?: ClusterApiWorkloadCluster[];

  /**
   * Whether it may look up instance types and images, which the Cluster Autoscaler needs to scale a deployment from zero.
   *
   * From 2.10 the controller makes these two reads under its own identity. Without them it records a warning event and carries on.
   *
   * @default false
   */
  readonly scaleFromZero?: boolean;
}
