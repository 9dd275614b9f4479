import type { IAutoScalingGroupRef } from 'aws-cdk-lib/aws-autoscaling';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `ClusterAutoscalerRole`. */
export interface ClusterAutoscalerRoleProps extends RoleOptions {
  /** The cluster's name. The role scales groups that have `k8s.io/cluster-autoscaler/NAME` or `kubernetes.io/cluster/NAME`, with any value. */
  readonly clusterName: string;

  /** Who may use the role. Its usual service account is `cluster-autoscaler` in `kube-system`. */
  readonly identity: Identity;

  /**
   * Further groups to scale, which have neither tag.
   *
   * @default - only groups with one of the tags
   */
  readonly autoScalingGroups?: IAutoScalingGroupRef[];
}
