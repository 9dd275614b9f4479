import { Plan, toCreate, toDestroy } from './plan';
import { elb } from '../../permissions/actions';
import { Statement } from '../../permissions/statement';

/** The API's two load balancers, and at the end those of the cluster's Services. */
export function loadBalancers(plan: Plan): Statement[] {
  const { env, cluster } = plan;
  const targetGroups = [env.elb('targetgroup/*')];
  return [
    ...toCreate(plan, [
      cluster.named({
        actions: elb('AddTags', 'CreateListener', 'CreateLoadBalancer', 'ModifyLoadBalancerAttributes', 'SetSecurityGroups'),
        resources: ['loadbalancer', 'listener'].flatMap((type) => ['int', 'ext'].map((side) => env.elb(`${type}/net/${cluster.id}-${side}/*`))),
        reason: 'The API gets an internal load balancer, and an external one if the cluster is public.',
      }),
      // Cluster API's target groups have generated names, so only the tag tells them apart.
      ...cluster.created({ actions: elb('CreateTargetGroup'), resources: targetGroups, reason: 'Each of the API\'s ports gets a target group.' }),
      ...cluster.owned({
        actions: elb('AddTags', 'DeregisterTargets', 'ModifyTargetGroup', 'ModifyTargetGroupAttributes', 'RegisterTargets'),
        resources: targetGroups,
        reason: 'Control-plane machines join the API\'s target groups, and the bootstrap machine leaves them.',
      }),
    ]),
    ...toDestroy(plan, cluster.owned({
      actions: elb('DeleteListener', 'DeleteLoadBalancer', 'DeleteTargetGroup'),
      resources: [env.elb('listener/*'), env.elb('loadbalancer/*'), ...targetGroups],
      reason: 'The load balancers of the API and of every Service go with the cluster.',
    })),
  ];
}
