import { Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { ImageRegistryUser } from '../../src';
import { actionsOf, deployedPolicies, Deployment } from '../support/deploy';
import { findings } from '../support/packs';
import { newStack } from '../support/world';

function registry(stack: Stack, props = {}) {
  return new ImageRegistryUser(stack, 'Registry', { infrastructureId: 'alpha-x7k2p', ...props });
}

test('has no access key and no password by default', () => {
  const stack = newStack();
  const subject = registry(stack);
  const deployment = new Deployment(stack);
  expect(subject.accessKeySecret).toBeUndefined();
  expect(deployment.resources('AWS::IAM::AccessKey')).toEqual([]);
  expect(deployment.resourceOf(subject.user).properties.LoginProfile).toBeUndefined();
});

test('keeps the secret half of the access key in Secrets Manager, and nowhere else', () => {
  const stack = newStack();
  const subject = registry(stack, { accessKey: { serial: 3 } });
  const deployment = new Deployment(stack);
  const [key] = deployment.resources('AWS::IAM::AccessKey');

  expect(key.properties.Serial).toBe(3);
  expect(JSON.parse(deployment.resourceOf(subject.accessKeySecret!).properties.SecretString)).toEqual({
    aws_access_key_id: key.logicalId,
    aws_secret_access_key: `${key.logicalId}.SecretAccessKey`,
  });
  expect(JSON.stringify(deployment.template).match(/"SecretAccessKey"/g)).toHaveLength(1);
  expect(deployment.template.Outputs).toBeUndefined();
});

test('encrypts the secret with a given key', () => {
  const stack = newStack();
  const encryptionKey = new kms.Key(stack, 'Key', { enableKeyRotation: true });
  const subject = registry(stack, { accessKey: { serial: 1, encryptionKey } });
  const deployment = new Deployment(stack);
  expect(deployment.resourceOf(subject.accessKeySecret!).properties.KmsKeyId).toBe(deployment.valueOf(encryptionKey.keyArn));
  expect(findings(stack)).toEqual([]);
});

test('attaches every policy through its group, later ones too', () => {
  const stack = newStack();
  const subject = registry(stack);
  const queue = sqs.Queue.fromQueueArn(stack, 'Queue', stack.formatArn({ service: 'sqs', resource: 'events' }));
  const statements = (action: string) => [new iam.PolicyStatement({ actions: [action], resources: [queue.queueArn] })];
  queue.grantSendMessages(subject);
  queue.grantPurge(subject.user);
  subject.user.attachInlinePolicy(new iam.Policy(stack, 'Inline', { statements: statements('sqs:ReceiveMessage') }));
  subject.user.addManagedPolicy(iam.ManagedPolicy.fromManagedPolicyName(stack, 'Managed', 'audit'));

  const deployment = new Deployment(stack);
  expect(actionsOf(deployedPolicies(subject))).toEqual(expect.arrayContaining(['sqs:SendMessage', 'sqs:PurgeQueue', 'sqs:ReceiveMessage']));
  expect(deployment.resources('AWS::IAM::Group')[0].properties.ManagedPolicyArns).toHaveLength(1);
  expect(Object.keys(deployment.resourceOf(subject.user).properties)).toEqual(['Groups']);
  expect(JSON.stringify(deployment.template)).not.toContain('"Users"');
  expect(findings(stack)).toEqual([]);
});

test('acknowledges the group MFA rule, and does not game it with a condition', () => {
  const stack = newStack();
  const group = registry(stack).node.findChild('Group').node.defaultChild!;
  expect(JSON.stringify(group.node.metadata.map((entry) => entry.data))).toMatch(/enforce-group-mfa":"[^"]*cannot present an MFA code/);
  expect(JSON.stringify(new Deployment(stack).template)).not.toContain('MultiFactorAuth');
});

test('takes a name and a path', () => {
  const stack = newStack();
  const subject = registry(stack, { userName: 'prod-registry', path: '/openshift/' });
  const deployment = new Deployment(stack);
  expect(deployment.resourceOf(subject.user).properties).toMatchObject({ UserName: 'prod-registry', Path: '/openshift/' });
  expect(deployment.resources('AWS::IAM::Group')[0].properties.Path).toBe('/openshift/');
});
