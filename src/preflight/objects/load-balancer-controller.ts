import { calls, create, doubted, elbArn, existing, undecided } from './calls';
import { Controller, Scene } from './controller';
import { KubernetesObject } from './field';
import { ELB, Listed } from './inventory-index';
import { albAnnotation, BINDINGS, INGRESSES, serviceAnnotation, SERVICES } from './load-balancer-objects';
import { balancerNames, manageBalancer, REGISTER_TARGETS } from './load-balancers';
import { protections } from './protections';
import { isForLoadBalancerController } from './services';
import { CONTROLLER_TAG, openTargetSecurityGroups, POD_GROUPS } from './target-security-groups';
import { shellCommand } from '../../private/shell';
import { unique } from '../../private/words';
import { NeededRequest, UNTOLD } from '../need';

const CLASSES = 'ingressclasses.networking.k8s.io';
const PARAMETERS = 'ingressclassparams.elbv2.k8s.aws';
const NAME = 'aws-load-balancer-controller';

/** Version 1 wrote this in place of `CONTROLLER_TAG`. */
const OLD_CONTROLLER_TAG = 'ingress.k8s.aws/cluster';

export const loadBalancerController: Controller = {
  constructs: ['LoadBalancerControllerRole'],
  deployment: { image: NAME, label: NAME, clusterSetting: 'cluster-name' },
  consults: [CLASSES, PARAMETERS, POD_GROUPS],
  readers: {
    [INGRESSES]: ingress,
    [SERVICES]: service,
    [BINDINGS]: binding,
    'loadbalancerconfigurations.gateway.k8s.aws': () => undecided(`${ELB}:CreateLoadBalancer`, { what: 'what a Gateway needs, which only a trail does' }),
  },
};

function ingress(object: KubernetesObject, scene: Scene): NeededRequest[] | undefined {
  const annotated = object.annotation('kubernetes.io/ingress.class');
  if (annotated !== undefined) {
    return annotated === (scene.settings?.get('ingress-class') || 'alb') ? application(object, [], scene) : undefined;
  }
  const className = object.text('spec', 'ingressClassName');
  const classes = className === undefined
    ? scene.objects.all(CLASSES).filter((each) => each.annotation('ingressclass.kubernetes.io/is-default-class') === 'true')
    : scene.objects.named(CLASSES, className);
  const ours = classes.filter((each) => each.text('spec', 'controller') === 'ingress.k8s.aws/alb');
  if (ours.length > 0) {
    const names = ours.flatMap((each) => each.text('spec', 'parameters', 'name') ?? []);
    const absent = names.filter((name) => scene.objects.named(PARAMETERS, name).length === 0);
    const doubt = absent.length > 0 ? { what: `the IngressClassParams ${absent[0]}`, command: `kubectl get ${PARAMETERS} -o json` } : undefined;
    return [
      ...application(object, names.flatMap((name) => scene.objects.named(PARAMETERS, name)), scene),
      ...doubt ? undecided('wafv2:AssociateWebACL', doubt) : [],
    ];
  }
  return classes.length > 0 ? undefined : withoutItsClass(object, className, scene);
}

/** The controller puts a finalizer on each Ingress that it serves, so one from the cluster tells whose it is. */
function withoutItsClass(object: KubernetesObject, className: string | undefined, scene: Scene): NeededRequest[] | undefined {
  const isServed = object.texts('metadata', 'finalizers').some((finalizer) => /^(group\.)?ingress\.k8s\.aws\//.test(finalizer));
  const isElsewhere = object.at('metadata', 'uid').isSet || (className === undefined && scene.objects.all(CLASSES).length > 0);
  if (!isServed && isElsewhere) {
    return undefined;
  }
  const missing = { what: `the IngressClass of ${object.origin.what}, and its parameters`, command: `kubectl get ${CLASSES},${PARAMETERS} -o json` };
  return [...doubted(application(object, [], scene), isServed || className === 'alb' ? undefined : missing), ...undecided('wafv2:AssociateWebACL', missing)];
}

function application(object: KubernetesObject, parameters: readonly KubernetesObject[], scene: Scene): NeededRequest[] {
  const group = parameters.map((each) => each.text('spec', 'group', 'name')).find(Boolean) ?? albAnnotation(object, 'group.name').text();
  const annotation = (name: string): string | undefined => albAnnotation(object, name).text();
  return [
    ...balancer(object, scene, 'app', ['ingress.k8s.aws/stack', group ?? stackOf(object)]),
    ...openTargets(annotation, scene),
    ...protections(object, parameters, scene),
  ];
}

function service(object: KubernetesObject, scene: Scene): NeededRequest[] | undefined {
  return !isForLoadBalancerController(object, scene.settings?.get('load-balancer-class')) ? undefined : [
    ...balancer(object, scene, 'net', ['service.k8s.aws/stack', stackOf(object)]),
    ...openTargets((name) => serviceAnnotation(object, name), scene),
  ];
}

function stackOf({ namespace = 'default', name }: KubernetesObject): string {
  return `${namespace}/${name}`;
}

/** Creates an object's load balancer, and manages what exists of it: the one in its status, and whatever has its stack's tag. */
function balancer(object: KubernetesObject, scene: Scene, type: 'app' | 'net', [stackTag, stack]: [string, string]): NeededRequest[] {
  const isInCluster = ({ tags = {} }: Listed): boolean =>
    [tags[CONTROLLER_TAG], tags[OLD_CONTROLLER_TAG]].some((name) => name !== undefined && name === scene.cluster);
  const inStack = (wanted: string): Listed[] => scene.inventory.tagged(wanted, stackTag, stack).filter(isInCluster);
  const advice = 'Give the construct the `clusterName` that the controller\'s --cluster-name has.';
  return [
    ...create(scene, `${ELB}:CreateLoadBalancer`, [elbArn(scene, `loadbalancer/${type}/*`)], (cluster) => ({ [CONTROLLER_TAG]: cluster, [stackTag]: stack }), { advice }),
    ...unique([...balancerNames(object), ...inStack('loadbalancer').map(({ arnName }) => arnName!)]).flatMap((name) => manageBalancer(scene, name)),
    ...inStack('targetgroup').flatMap(({ id }) => calls(ELB, REGISTER_TARGETS, id)),
    ...inStack('security-group').flatMap(({ id }) => calls('ec2', ['AuthorizeSecurityGroupIngress'], existing(scene, id))),
  ];
}

/** With security groups of your own, the controller opens the targets' only if it is asked to. It never changes yours. */
function openTargets(annotation: (name: string) => string | undefined, scene: Scene): NeededRequest[] {
  const isLeftToUser = annotation('security-groups') !== undefined && annotation('manage-backend-security-group-rules') !== 'true';
  return isLeftToUser ? [] : openTargetSecurityGroups(scene);
}

function binding(object: KubernetesObject, scene: Scene): NeededRequest[] {
  const spec = object.at('spec');
  const role = spec.text('iamRoleArnToAssume');
  return [
    ...role === undefined ? registerTargets(object, scene) : calls('sts', ['AssumeRole'], role, { advice: 'No prop allows this. Call `grantAssumeRole` on that role.' }),
    ...spec.items('networking', 'ingress').length > 0 ? openTargetSecurityGroups(scene) : [],
  ];
}

function registerTargets(object: KubernetesObject, scene: Scene): NeededRequest[] {
  const name = object.text('spec', 'targetGroupName') ?? '';
  const arn = object.text('spec', 'targetGroupARN') ?? scene.inventory.named('targetgroup', name)[0]?.id;
  const missing = { what: `the target group ${name}`, command: shellCommand('aws', 'elbv2', 'describe-target-groups', `--names=${name}`) };
  return arn === undefined ? calls(ELB, ['RegisterTargets'], elbArn(scene, `targetgroup/${name}/${UNTOLD}`), { missing }) : calls(ELB, REGISTER_TARGETS, arn);
}
