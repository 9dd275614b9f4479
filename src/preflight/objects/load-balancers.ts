import { calls, doubted, elbArn, undecided } from './calls';
import { Scene } from './controller';
import { KubernetesObject } from './field';
import { ELB, Listed } from './inventory-index';
import { shellCommand } from '../../private/shell';
import { NeededRequest, UNTOLD } from '../need';

export const REGISTER_TARGETS = ['RegisterTargets', 'DeregisterTargets'];

/** The names of the load balancers in the status of an Ingress or a Service. A host name is `[internal-]NAME-ID.…`. */
export function balancerNames(object: KubernetesObject): string[] {
  return object.items('status', 'loadBalancer', 'ingress')
    .flatMap((entry) => /^(?:dualstack\.)?(?:internal-)?([^.]+)-\w+\..*elb\..*amazonaws\./.exec(entry.text('hostname') ?? '')?.[1] ?? []);
}

/** Keeps an existing load balancer, with its listeners and rules, in step with its object. */
export function manageBalancer({ inventory }: Scene, name: string): NeededRequest[] {
  const [balancers, listeners, rules] = ['loadbalancer', 'listener', 'listener-rule'].map((type) => inventory.named(type, name));
  if (balancers.length === 0) {
    return undecided(`${ELB}:ModifyLoadBalancerAttributes`, { what: `the load balancer ${name}`, command: 'aws elbv2 describe-load-balancers; aws elb describe-load-balancers' });
  }
  const unseen = listeners.length > 0 ? [] : balancers.filter(({ id }) => /:loadbalancer\/\w+\/.*\//.test(id));
  return [
    ...balancers.flatMap(({ id }) => calls(ELB, ['ModifyLoadBalancerAttributes'], id)),
    ...listeners.flatMap(({ id }) => calls(ELB, ['ModifyListener'], id)),
    ...unseen.flatMap(({ id }) => undecided(`${ELB}:ModifyListener`, {
      what: `the listeners of ${name}`, command: shellCommand('aws', 'elbv2', 'describe-listeners', '--load-balancer-arn', id),
    })),
    ...rules.filter((rule) => rule.name !== 'default').flatMap(manageRule),
  ];
}

/** A listener's default rule has no tags, and is changed through the listener. */
function manageRule({ id: arn, name, tags = {} }: Listed): NeededRequest[] {
  const doubt = { what: 'whether this is the listener\'s default rule', command: shellCommand('aws', 'elbv2', 'describe-rules', '--rule-arns', arn) };
  return doubted(calls(ELB, ['ModifyRule'], arn), name === undefined && Object.keys(tags).length === 0 ? doubt : undefined);
}

/** Puts a machine behind a load balancer that is given by name. */
export function joinBalancer(scene: Scene, name: string, isClassic: boolean): NeededRequest[] {
  if (isClassic) {
    return calls(ELB, ['RegisterInstancesWithLoadBalancer'], elbArn(scene, `loadbalancer/${name}`));
  }
  const groups = scene.inventory.targetGroupsOf(name);
  const missing = { what: `the target groups of the load balancer ${name}`, command: 'aws elbv2 describe-target-groups' };
  return groups.length > 0
    ? groups.flatMap(({ id }) => calls(ELB, REGISTER_TARGETS, id))
    : calls(ELB, ['RegisterTargets'], elbArn(scene, `targetgroup/${UNTOLD}`), { missing });
}
