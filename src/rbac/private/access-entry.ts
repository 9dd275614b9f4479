import { aws_eks as eks, Names, Stack } from 'aws-cdk-lib';
import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';

/** Puts a role in a Kubernetes group. EKS allows one entry per role and cluster, so the releases in a stack share it. */
export function addToAccessEntry(scope: Construct, cluster: eks.IClusterRef, role: IRoleRef, group: string): Construct {
  const stack = Stack.of(scope);
  const id = `${Names.uniqueId(cluster)}${Names.uniqueId(role)}AccessEntry`;
  // The L2 takes no groups, and an access policy would not pass the API server's escalation check.
  const entry = stack.node.tryFindChild(id) as eks.CfnAccessEntry | undefined ?? new eks.CfnAccessEntry(stack, id, {
    clusterName: cluster.clusterRef.clusterName,
    principalArn: role.roleRef.roleArn,
  });
  entry.kubernetesGroups = [...new Set([...entry.kubernetesGroups ?? [], group])];
  return entry;
}
