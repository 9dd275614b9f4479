import { Releases } from './releases';
import { allOf, Conditions, requestTag, resourceTag } from '../../permissions/conditions';
import { Environment } from '../../permissions/environment';
import { clusterTag, OWNED } from '../../permissions/tags';

export const EKS_CLUSTER_NAME_TAG = 'eks:eks-cluster-name';

/** Validation dry runs send this tag with an empty value, so only its presence may be tested. */
const NODE_POOL_TAG = 'karpenter.sh/nodepool';

/** The cluster that a Karpenter role serves. */
export interface KarpenterCluster {
  readonly env: Environment;
  readonly name: string;
  readonly releases: Releases;
}

/** The call tags what it creates as this cluster's Karpenter does. */
export function tagsAsOurs({ name }: KarpenterCluster): Conditions {
  return allOf(requestTag(clusterTag(name), OWNED), requestTag(EKS_CLUSTER_NAME_TAG, name), requestTag(NODE_POOL_TAG));
}

/**
 * This cluster's Karpenter made the resource. The cluster tag alone would match managed node groups too, and the EKS name tag would
 * miss nodes from before v1.0.
 */
export function madeByUs({ name }: KarpenterCluster): Conditions {
  return allOf(resourceTag(clusterTag(name), OWNED), resourceTag(NODE_POOL_TAG));
}
