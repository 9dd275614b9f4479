/** The tag that Kubernetes controllers put on a cluster's resources, with the value `owned` or `shared`. */
export function clusterTag(clusterName: string): string {
  return `kubernetes.io/cluster/${clusterName}`;
}

/** Cluster API's own ownership tag. Most of what it creates has this one and not `clusterTag`. */
export function clusterApiTag(clusterName: string): string {
  return `sigs.k8s.io/cluster-api-provider-aws/cluster/${clusterName}`;
}

/** What a resource is for, according to Cluster API: `node`, `control-plane` and so on. */
export const CLUSTER_API_ROLE_TAG = 'sigs.k8s.io/cluster-api-provider-aws/role';

/** The resource lives and dies with the cluster. */
export const OWNED = 'owned';

/** The cluster uses the resource, and must not delete it. */
export const SHARED = 'shared';
