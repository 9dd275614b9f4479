import { Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { clusterAutoscalerPermissions } from './permissions';
import { ClusterAutoscalerRoleProps } from './props';
import { IHelmChartRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';

/** The role of the Cluster Autoscaler. It grows and shrinks the Auto Scaling groups of one cluster. */
export class ClusterAutoscalerRole extends ServiceAccountRole implements IHelmChartRole {
  /** Values for the `cluster-autoscaler` chart. They make it discover this cluster's groups. */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: ClusterAutoscalerRoleProps) {
    super(scope, id, {
      construct: 'ClusterAutoscalerRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: clusterAutoscalerPermissions(context, props),
        workload: { namespace: 'kube-system', serviceAccountNames: ['cluster-autoscaler'] },
      }),
    });
    this.helmValues = {
      autoDiscovery: { clusterName: props.clusterName },
      awsRegion: Stack.of(this).region,
      rbac: this._serviceAccountValues(),
    };
  }
}
