// The objects that ask for load balancers, and their annotations.
import { Field, KubernetesObject } from './field';

export const INGRESSES = 'ingresses.networking.k8s.io';
export const SERVICES = 'services';
export const BINDINGS = 'targetgroupbindings.elbv2.k8s.aws';

export function albAnnotation(object: KubernetesObject, name: string): Field {
  return object.at('metadata', 'annotations', `alb.ingress.kubernetes.io/${name}`);
}

export function serviceAnnotation(service: KubernetesObject, name: string): string | undefined {
  return service.annotation(`service.beta.kubernetes.io/aws-load-balancer-${name}`);
}
