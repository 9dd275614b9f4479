import { condition, Conditions, requestTag, resourceTag } from '../../permissions/conditions';
import { Environment } from '../../permissions/environment';
import { CLUSTER_API_ROLE_TAG, clusterApiTag, clusterTag, OWNED } from '../../permissions/tags';

/** The workload cluster to which the controller is confined. */
export interface WorkloadCluster {
  readonly env: Environment;
  /** The `Cluster` object's name, which tags the network, the API load balancer, the bastion and the secrets. */
  readonly name: string;
  /** The name in EKS, which tags machines, pools and what Kubernetes creates. Without EKS it is `name`. */
  readonly kubernetesName: string;
}

/** One name, or two if EKS knows the cluster by another. Tag keys hold the name, so each needs statements of its own. */
export function namesOf(cluster: WorkloadCluster): string[] {
  return [...new Set([cluster.name, cluster.kubernetesName])];
}

/** The call puts the controller's ownership tag on what it creates. */
export function tagsAsOwned(name: string): Conditions {
  return requestTag(clusterApiTag(name), OWNED);
}

/** The controller created the resource. */
export function owned(name: string): Conditions {
  return resourceTag(clusterApiTag(name), OWNED);
}

/** All that Cluster API creates, for any cluster, has the role tag. Without it a resource is too new for IAM, is gone, or is not Cluster API's. */
export const UNCLAIMED = condition('Null', `aws:ResourceTag/${CLUSTER_API_ROLE_TAG}`, 'true');

/** The cloud controller manager or EKS created the resource for this cluster. */
export function ownedByKubernetes(name: string): Conditions {
  return resourceTag(clusterTag(name), OWNED);
}

/** The controller sends its whole tag set again, ownership tag included, so no tag key can be banned. */
export const RETAG_RISK = 'It can add any tag to what this cluster owns, even another cluster\'s.';
