// IAM for an OpenShift cluster whose operators use static keys.
// docs/openshift.md goes through both deployments.
import { App, Stack, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { LeastPrivilegeChecks, OpenShiftClusterIam, OperatorCredentials, TfsecChecks } from 'cdk-k8s-least-privilege';

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

const stack = new Stack(app, 'OpenShiftStaticKeys', { env: { account: '111122223333', region: 'us-west-2' } });
const credentialsRequests: string | undefined = app.node.tryGetContext('credentialsRequests');

new OpenShiftClusterIam(stack, 'Cluster', {
  clusterDomain: 'prod.example.com',
  // Remove the sample ID from cdk.json for step one, and put your own there for step two.
  infrastructureId: app.node.tryGetContext('infrastructureId'),
  // Raise the serial number to rotate every operator's key.
  credentials: OperatorCredentials.accessKeys({ serial: 1 }),
  namePrefix: 'prod',
  machineApi: { spot: true },
  releaseCheck: credentialsRequests === undefined ? undefined : { directory: credentialsRequests },
});
