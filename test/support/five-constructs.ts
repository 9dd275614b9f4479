import { Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { provider, vpc } from './world';
import { ControllerManagerRole, Identity, ImageRegistryUser, KarpenterIrsaRole, MachineApiRole, WorkerInstanceRole } from '../../src';

/** The five main constructs for one cluster, wired as in the README. `shared` goes to each of them. */
export function fiveConstructs(scope: Construct, clusterName: string, oidcProvider?: iam.IOIDCProviderRef, shared = {}) {
  const stack = Stack.of(scope);
  oidcProvider ??= provider(stack);
  const worker = new WorkerInstanceRole(scope, 'Worker', shared);
  const controlPlane = new ControllerManagerRole(scope, 'ControlPlane', { clusterName, vpc: vpc(stack), ...shared });
  const registry = new ImageRegistryUser(scope, 'Registry', { infrastructureId: clusterName, accessKey: { serial: 1 }, ...shared });
  const machineApi = new MachineApiRole(scope, 'MachineApi', {
    infrastructureId: clusterName, identity: Identity.irsa(oidcProvider), nodeRoles: [worker.role, controlPlane.role], ...shared,
  });
  const karpenter = new KarpenterIrsaRole(scope, 'Karpenter', { clusterName, version: '1.14.1', oidcProvider, nodeRoles: [worker.role], ...shared });
  return { worker, controlPlane, registry, machineApi, karpenter };
}
