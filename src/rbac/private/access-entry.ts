import { aws_eks as eks, Names, Stack } from 'aws-cdk-lib';
import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { Inputs } from '../../permissions/inputs';
import { placeOfArn } from '../../permissions/place';

/** Puts a role in a Kubernetes group. EKS allows one entry per role and cluster, so the releases in a stack share it. */
export function addToAccessEntry(scope: Construct, cluster: eks.IClusterRef, role: IRoleRef, group: string): Construct {
  const stack = Stack.of(scope);
  const inputs = new Inputs(scope);
  inputs.refuseRoleHolder('installer (its role)', role);
  inputs.warnIfForeign('installer (its role)', placeOfArn(role.roleRef.roleArn), []);
  inputs.warnIfForeign('cluster', cluster.env, ['region', 'account']);
  const id = `${Names.uniqueId(cluster)}${Names.uniqueId(role)}AccessEntry`;
  // The L2 takes no groups, and an access policy would not pass the API server's escalation check.
  const entry = stack.node.tryFindChild(id) as eks.CfnAccessEntry | undefined ?? new eks.CfnAccessEntry(stack, id, {
    clusterName: cluster.clusterRef.clusterName,
    principalArn: role.roleRef.roleArn,
  });
  entry.kubernetesGroups = [...new Set([...entry.kubernetesGroups ?? [], group])];
  return entry;
}
