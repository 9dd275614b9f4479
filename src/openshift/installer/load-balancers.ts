import { Plan, toCreate, toDestroy } from './plan';
import { elb } from '../../permissions/actions';
import { Statement } from '../../permissions/statement';

/** The API's two load balancers. */
export function createLoadBalancers(plan: Plan): Statement[] {
  const { env, cluster } = plan;
  const targetGroups = [env.elb('targetgroup/*')];
  return toCreate(plan, [
    cluster.named({
      actions: elb('AddTags', 'CreateListener', 'CreateLoadBalancer', 'ModifyLoadBalancerAttributes', 'SetSecurityGroups'),
      resources: [...ofTheApi(plan, 'loadbalancer'), ...ofTheApi(plan, 'listener')],
      reason: 'The API gets an internal load balancer, and an external one if the cluster is public.',
    }),
    // Cluster API's target groups have generated names, so only the tag tells them apart.
    ...cluster.created({ actions: elb('CreateTargetGroup'), resources: targetGroups, reason: 'Each of the API\'s ports gets a target group.' }),
    ...cluster.owned({
      actions: elb('AddTags', 'DeregisterTargets', 'ModifyTargetGroup', 'ModifyTargetGroupAttributes', 'RegisterTargets'),
      resources: targetGroups,
      reason: 'Control-plane machines join the API\'s target groups, and the bootstrap machine leaves them.',
    }),
  ]);
}

export function deleteLoadBalancers(plan: Plan): Statement[] {
  const { env, cluster } = plan;
  return toDestroy(plan, [
    ...cluster.owned({
      actions: elb('DeleteListener', 'DeleteLoadBalancer', 'DeleteTargetGroup'),
      resources: ['listener/*', 'loadbalancer/*', 'targetgroup/*'].map((resource) => env.elb(resource)),
      reason: 'The load balancers of the API and of every Service go with the cluster.',
    }),
    cluster.named({
      actions: elb('DeleteListener'),
      resources: ofTheApi(plan, 'listener'),
      reason: 'A listener that went with its load balancer has no tag left, and the installer retries until it is told "not found".',
    }),
  ]);
}

function ofTheApi({ env, cluster }: Plan, type: 'loadbalancer' | 'listener'): string[] {
  return ['int', 'ext'].map((side) => env.elb(`${type}/net/${cluster.id}-${side}/*`));
}
