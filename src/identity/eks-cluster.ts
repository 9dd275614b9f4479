import { aws_eks, Reference, Token, Tokenization } from 'aws-cdk-lib';
import type { IOIDCProviderRef } from 'aws-cdk-lib/aws-iam';

/** The resource behind a cluster, if the cluster is one of this app. */
export function clusterResourceOf(cluster: aws_eks.IClusterRef): aws_eks.CfnCluster | undefined {
  const resource = cluster.node?.defaultChild ?? cluster;
  return aws_eks.CfnCluster.isCfnCluster(resource) ? resource : undefined;
}

/** A cluster of this app hides its name behind a reference, but its resource still has the name that it was given. */
export function declaredNameOf(cluster: aws_eks.IClusterRef): string {
  return clusterResourceOf(cluster)?.name ?? cluster.clusterRef.clusterName;
}

/** The cluster of this app to whose name a deploy-time value refers. */
export function clusterNamedBy(name: string): aws_eks.CfnCluster | undefined {
  const token = Tokenization.reverse(name, { failConcat: false });
  return Reference.isReference(token) && aws_eks.CfnCluster.isCfnCluster(token.target) ? token.target : undefined;
}

/** The cluster that made a provider for its own issuer. */
export function clusterOfProvider(provider: IOIDCProviderRef): aws_eks.IClusterRef | undefined {
  const owner = provider.node?.scope;
  return owner && 'clusterRef' in owner ? owner as aws_eks.IClusterRef : undefined;
}

/** Whether synthesis can tell that two names are not one cluster's. */
export function namesDiffer(first: string, second: string): boolean {
  return first !== second && !Token.isUnresolved(first) && !Token.isUnresolved(second);
}
