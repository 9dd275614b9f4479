import { aws_eks, Token } from 'aws-cdk-lib';

/** The resource behind a cluster, if the cluster is one of this app. */
export function clusterResourceOf(cluster: aws_eks.IClusterRef): aws_eks.CfnCluster | undefined {
  const resource = cluster.node?.defaultChild ?? cluster;
  return aws_eks.CfnCluster.isCfnCluster(resource) ? resource : undefined;
}

/** A cluster of this app hides its name behind a reference, but its resource still has the name that it was given. */
export function declaredNameOf(cluster: aws_eks.IClusterRef): string {
  return clusterResourceOf(cluster)?.name ?? cluster.clusterRef.clusterName;
}

/** Whether synthesis can tell that two names are not one cluster's. */
export function namesDiffer(first: string, second: string): boolean {
  return first !== second && !Token.isUnresolved(first) && !Token.isUnresolved(second);
}
