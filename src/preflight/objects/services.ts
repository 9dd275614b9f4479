import { calls, create, elbArn, ownedBy } from './calls';
import { Controller, Scene } from './controller';
import { KubernetesObject } from './field';
import { ELB } from './inventory-index';
import { serviceAnnotation, SERVICES } from './load-balancer-objects';
import { balancerNames, manageBalancer, REGISTER_TARGETS } from './load-balancers';
import { openTargetSecurityGroups, POD_GROUPS } from './target-security-groups';
import { NeededRequest } from '../need';

const SERVICE_TAG = 'kubernetes.io/service-name';

/** Whether the load balancer controller serves a Service, and not the cloud controller manager. */
export function isForLoadBalancerController(service: KubernetesObject, ownClass = 'service.k8s.aws/nlb'): boolean {
  const [loadBalancerClass, type] = [service.text('spec', 'loadBalancerClass'), serviceAnnotation(service, 'type')];
  return loadBalancerClass === undefined
    ? type === 'nlb-ip' || (type === 'external' && serviceAnnotation(service, 'nlb-target-type') !== undefined)
    : loadBalancerClass === ownClass;
}

export const cloudController: Controller = {
  constructs: ['ControllerManagerRole'],
  consults: [POD_GROUPS],
  readers: {
    [SERVICES]: (service, scene) => (service.text('spec', 'type') === 'LoadBalancer' && !service.at('spec', 'loadBalancerClass').isSet
      && !['external', 'nlb-ip'].includes(serviceAnnotation(service, 'type') ?? '') ? serve(service, scene) : undefined),
  },
};

function serve(service: KubernetesObject, scene: Scene): NeededRequest[] {
  const name = `${service.namespace ?? 'default'}/${service.name}`;
  const balancers = balancerNames(service);
  const arn = elbArn(scene, `loadbalancer/${serviceAnnotation(service, 'type') === 'nlb' ? 'net/' : ''}*`);
  return [
    ...create(scene, `${ELB}:CreateLoadBalancer`, [arn], (cluster) => ({ ...ownedBy(cluster), [SERVICE_TAG]: name })),
    ...balancers.flatMap((balancer) => manageBalancer(scene, balancer)),
    ...balancers.flatMap((balancer) => scene.inventory.targetGroupsOf(balancer)).flatMap(({ id }) => calls(ELB, REGISTER_TARGETS, id)),
    ...openTargetSecurityGroups(scene),
  ];
}
