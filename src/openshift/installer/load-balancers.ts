import { Plan, toCreate, toDestroy } from './plan';
import { SERVICE_TAG } from '../../kubernetes/controller-manager/load-balancers';
import { elb } from '../../permissions/actions';
import { condition } from '../../permissions/conditions';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { residual } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

/** The name, which is `a` and the start of the Service's UID, and then the load balancer's own ID. */
const SERVICE_BALANCER = `a${'?'.repeat(31)}/${'?'.repeat(16)}`;

/** The API's two load balancers. */
export function createLoadBalancers(plan: Plan): Grant[] {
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

export function deleteLoadBalancers(plan: Plan): Grant[] {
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
    residual({
      actions: elb('DeleteListener'),
      resources: [env.elb(`listener/net/${SERVICE_BALANCER}/*`)],
      conditions: condition('Null', `aws:ResourceTag/${SERVICE_TAG}`, 'true'),
      reason: 'The same holds for the listeners of a Service\'s network load balancer. One that still exists has the Service\'s tag.',
      risk: 'It can delete a listener without that tag, such as one from before Kubernetes 1.23, from any load balancer that is named like a Service\'s.',
      findings: [UNBOUNDED_WRITE],
    }),
  ]);
}

function ofTheApi({ env, cluster }: Plan, type: 'loadbalancer' | 'listener'): string[] {
  return ['int', 'ext'].map((side) => env.elb(`${type}/net/${cluster.id}-${side}/*`));
}
