import { Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { loadBalancerControllerPermissions } from './permissions';
import { LoadBalancerControllerRoleProps } from './props';
import { IHelmChartRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';

/** The role of the AWS Load Balancer Controller, v2.8.2 or later. It changes only what it made for one cluster. */
export class LoadBalancerControllerRole extends ServiceAccountRole implements IHelmChartRole {
  /** Values for the `aws-load-balancer-controller` chart. The role's scope depends on `clusterName` and `ListenerRulesTagging`. */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: LoadBalancerControllerRoleProps) {
    super(scope, id, {
      construct: 'LoadBalancerControllerRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: loadBalancerControllerPermissions(context, props),
        workload: { namespace: 'kube-system', serviceAccountNames: ['aws-load-balancer-controller'] },
      }),
    });
    this.helmValues = {
      clusterName: props.clusterName,
      region: Stack.of(this).region,
      ...props.vpc && { vpcId: props.vpc.vpcRef.vpcId },
      ...this._serviceAccountValues(),
      controllerConfig: { featureGates: { ListenerRulesTagging: true } },
    };
  }
}
