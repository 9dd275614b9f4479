import type { IAutoScalingGroupRef } from 'aws-cdk-lib/aws-autoscaling';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { IQueueRef } from 'aws-cdk-lib/aws-sqs';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `NodeTerminationHandlerRole`. */
export interface NodeTerminationHandlerRoleProps extends RoleOptions {
  /** The `NAME` in the `kubernetes.io/cluster/NAME` tag of the Auto Scaling groups, which may have any value. */
  readonly clusterName: string;

  /** The queue of its events. The handler deletes events that it does not act on, so it cannot share Karpenter's queue. */
  readonly queue: IQueueRef;

  /** Who may use the role. Its usual service account is `aws-node-termination-handler` in `kube-system`. */
  readonly identity: Identity;

  /**
   * Further groups whose hooks it completes, such as one that has the cluster's tag only in its launch template.
   *
   * @default - only groups with the cluster's tag
   */
  readonly autoScalingGroups?: IAutoScalingGroupRef[];

  /**
   * The customer key that encrypts the queue.
   *
   * @default - no use of KMS, which suffices for SQS's own encryption
   */
  readonly encryptionKey?: IKeyRef;
}
