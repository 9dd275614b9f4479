import { calls, doubted, elbArn, undecided } from './calls';
import { Scene } from './controller';
import { KubernetesObject } from './field';
import { shellCommand } from '../../private/shell';
import { Description } from '../facts/resources';
import { NeededRequest, UNTOLD } from '../need';
import { fieldsOf } from '../place';

export const ELB = 'elasticloadbalancing';

export const REGISTER_TARGETS = ['RegisterTargets', 'DeregisterTargets'];

/** A load balancer, listener, rule or target group of the inventories. */
export interface ElbResource extends Description {
  readonly arn: string;
  /** `loadbalancer`, `listener`, `listener-rule` or `targetgroup` */
  readonly type: string;
  /** The name in its ARN, which for a listener or a rule is its load balancer's. */
  readonly arnName: string;
}

export function elbResources(scene: Scene): ElbResource[] {
  return [...scene.facts.resources.inventory()].flatMap(([key, description]) => {
    const arn = key.startsWith('loadbalancer/') ? elbArn(scene, key) : key;
    const { service, resource } = fieldsOf(arn);
    const [type, ...parts] = resource.split('/');
    return service === ELB ? [{ ...description, arn, type, arnName: parts[parts.length > 2 ? 1 : 0] }] : [];
  });
}

/** The names of the load balancers in the status of an Ingress or a Service. A host name is `[internal-]NAME-ID.…`. */
export function balancerNames(object: KubernetesObject): string[] {
  return object.items('status', 'loadBalancer', 'ingress')
    .flatMap((entry) => /^(?:dualstack\.)?(?:internal-)?([^.]+)-\w+\..*elb\..*amazonaws\./.exec(entry.text('hostname') ?? '')?.[1] ?? []);
}

/** Keeps an existing load balancer, with its listeners and rules, in step with its object. */
export function manageBalancer(name: string, inventory: readonly ElbResource[]): NeededRequest[] {
  const parts = inventory.filter(({ arnName }) => arnName.toLowerCase() === name.toLowerCase());
  const ofType = (type: string): ElbResource[] => parts.filter((part) => part.type === type);
  const [balancer] = ofType('loadbalancer');
  if (!balancer) {
    const command = `aws resourcegroupstaggingapi get-resources --resource-type-filters ${ELB}`;
    return undecided(`${ELB}:ModifyLoadBalancerAttributes`, { what: `the tags of the load balancer ${name}`, command });
  }
  const isClassic = fieldsOf(balancer.arn).resource === `loadbalancer/${balancer.arnName}`;
  const listeners = { what: `the listeners of ${name}`, command: shellCommand('aws', 'elbv2', 'describe-listeners', '--load-balancer-arn', balancer.arn) };
  return [
    ...calls(ELB, ['ModifyLoadBalancerAttributes'], balancer.arn),
    ...ofType('listener').flatMap(({ arn }) => calls(ELB, ['ModifyListener'], arn)),
    ...isClassic || ofType('listener').length > 0 ? [] : undecided(`${ELB}:ModifyListener`, listeners),
    ...ofType('listener-rule').filter((rule) => rule.name !== 'default').flatMap(manageRule),
  ];
}

/** A listener's default rule has no tags, and is changed through the listener. */
function manageRule({ arn, name, tags = {} }: ElbResource): NeededRequest[] {
  const doubt = { what: 'whether this is the listener\'s default rule', command: shellCommand('aws', 'elbv2', 'describe-rules', '--rule-arns', arn) };
  return doubted(calls(ELB, ['ModifyRule'], arn), name === undefined && Object.keys(tags).length === 0 ? doubt : undefined);
}

/** Puts a machine behind a load balancer that is given by name. */
export function joinBalancer(scene: Scene, name: string, isClassic: boolean): NeededRequest[] {
  if (isClassic) {
    return calls(ELB, ['RegisterInstancesWithLoadBalancer'], elbArn(scene, `loadbalancer/${name}`));
  }
  const groups = elbResources(scene).filter(({ type, uses }) => type === 'targetgroup' && uses?.some((arn) => arn.split('/').at(-2) === name));
  const missing = { what: `the target groups of the load balancer ${name}`, command: 'aws elbv2 describe-target-groups' };
  return groups.length > 0
    ? groups.flatMap(({ arn }) => calls(ELB, REGISTER_TARGETS, arn))
    : calls(ELB, ['RegisterTargets'], elbArn(scene, `targetgroup/${UNTOLD}`), { missing });
}
