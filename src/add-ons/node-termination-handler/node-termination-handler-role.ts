import { Construct } from 'constructs';
import { terminationHandlerPermissions } from './permissions';
import { NodeTerminationHandlerRoleProps } from './props';
import { IHelmChartRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';

/**
 * The role of the AWS Node Termination Handler in queue mode. It reads one queue, and completes the lifecycle hooks of one cluster's
 * groups.
 */
export class NodeTerminationHandlerRole extends ServiceAccountRole implements IHelmChartRole {
  /** Values for the `aws-node-termination-handler` chart. They turn on queue mode. */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: NodeTerminationHandlerRoleProps) {
    super(scope, id, {
      construct: 'NodeTerminationHandlerRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: terminationHandlerPermissions(context, props),
        workload: { namespace: 'kube-system', serviceAccountNames: ['aws-node-termination-handler'] },
      }),
    });
    this.helmValues = { enableSqsTerminationDraining: true, queueURL: props.queue.queueRef.queueUrl, ...this._serviceAccountValues() };
  }
}
