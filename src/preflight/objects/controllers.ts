import { clusterApi } from './cluster-api';
import { Controller } from './controller';
import { ebsCsi } from './ebs-csi';
import { imageRegistry } from './image-registry';
import { ingressOperator } from './ingress-operator';
import { karpenter } from './karpenter';
import { loadBalancerController } from './load-balancer-controller';
import { machineApi } from './machine-api';
import { cloudController } from './services';
import { Principal } from '../../app-model/model';

export const CONTROLLERS: readonly Controller[] = [
  karpenter, ebsCsi, loadBalancerController, cloudController, machineApi, imageRegistry, ingressOperator, clusterApi,
];

/** The controllers that run as an identity. */
export function controllersOf({ constructs }: Principal): Controller[] {
  return CONTROLLERS.filter((controller) => constructs.some(({ type }) => controller.constructs.includes(type)));
}

/** Every resource that a controller's readers look at, but for its own Deployment. */
export function resourcesOf({ readers, consults = [] }: Controller): string[] {
  return [...Object.keys(readers), ...consults];
}
