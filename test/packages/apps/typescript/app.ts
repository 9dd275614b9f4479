// The five main constructs, and a role of the user's own. The apps in the other languages must give the same template.
import { App, Stack, Validations } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { AwsSolutionsChecks } from 'cdk-nag';
import {
  ControllerManagerRole, Identity, ImageRegistryUser, KarpenterIrsaRole, LeastPrivilegeChecks, MachineApiRole, Permission, TfsecChecks,
  WorkerInstanceRole, WorkloadRole,
} from 'cdk-k8s-least-privilege';

const app = new App({ analyticsReporting: false });
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app));
const stack = new Stack(app, 'Iam');

const provider = new iam.OidcProviderNative(stack, 'Provider', { url: 'https://oidc.example.com' });
const worker = new WorkerInstanceRole(stack, 'Worker');
const controlPlane = new ControllerManagerRole(stack, 'ControlPlane', { clusterName: 'prod-x7k2p' });
new ImageRegistryUser(stack, 'Registry', { infrastructureId: 'prod-x7k2p', accessKey: { serial: 1 } });
new MachineApiRole(stack, 'MachineApi', {
  infrastructureId: 'prod-x7k2p',
  identity: Identity.irsa(provider),
  nodeRoles: [worker.role, controlPlane.role],
});
new KarpenterIrsaRole(stack, 'Karpenter', { clusterName: 'prod', version: '1.14.1', oidcProvider: provider, nodeRoles: [worker.role] });
new WorkloadRole(stack, 'Reaper', {
  identity: Identity.irsa(provider),
  namespace: 'ops',
  serviceAccountNames: ['reaper'],
  permissions: [
    Permission.readInRegion({ actions: ['ec2:DescribeVolumes'], reason: 'Find volumes.' }),
    Permission.statement({
      actions: ['sns:Publish'],
      resources: ['arn:aws:sns:us-west-2:111122223333:alerts'],
      conditions: { Bool: { 'aws:SecureTransport': ['true'] } },
      reason: 'Report them.',
    }),
  ],
});

app.synth();

// cdk-nag's own packs do not work as plugins on the lowest aws-cdk-lib.
const { violations } = new AwsSolutionsChecks().validateScope(app);
if (violations.length > 0) {
  throw new Error(JSON.stringify(violations));
}
