import { Releases } from './releases';
import { condition, Conditions, requestTag } from '../../permissions/conditions';
import { Environment } from '../../permissions/environment';

export const EKS_CLUSTER_NAME_TAG = 'eks:eks-cluster-name';

/** The cluster that a Karpenter role serves. */
export interface KarpenterCluster {
  readonly env: Environment;
  readonly name: string;
  readonly releases: Releases;
}

/** If the call writes the tag, it writes this value. */
export function requestTagIfAny(key: string, value: string): Conditions {
  return condition('StringEqualsIfExists', `aws:RequestTag/${key}`, value);
}

/** The call names our cluster in the EKS name tag, which releases before v1.0 do not write. */
export function tagsEksName({ name, releases }: KarpenterCluster): Conditions {
  return releases.before('1.0') ? requestTagIfAny(EKS_CLUSTER_NAME_TAG, name) : requestTag(EKS_CLUSTER_NAME_TAG, name);
}
