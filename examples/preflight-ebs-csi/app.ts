// A new role for an EBS CSI driver that runs today as the role `ebs-csi-stock`. The folder `input` has that role's calls, the cluster's
// storage class, and an inventory of its nodes. The first run finds that the new role lacks the storage class's key, and the second passes:
//
//   npx cdk synth
//   npx cdk-k8s-least-privilege preflight --replaces ebs-csi-stock=StorageIam/EbsCsi input
//   npx cdk synth -c volumeKey=arn:aws:kms:us-west-2:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
//   npx cdk-k8s-least-privilege preflight --replaces ebs-csi-stock=StorageIam/EbsCsi input
import { App, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { StorageIamStack } from './stack';
import { LeastPrivilegeChecks, TfsecChecks } from 'cdk-k8s-least-privilege';

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new StorageIamStack(app, 'StorageIam', { env: { account: '111122223333', region: 'us-west-2' } });
