import * as path from 'node:path';
import { Stage, Validations } from 'aws-cdk-lib';
import { folder } from './folder';
import { clusterIam } from './world';
import { CredentialsRequestRole, CredentialsRequestUser, Identity, OpenShiftOperator, OpenShiftReleaseCheck } from '../../src';
import { deployedPolicies, Deployment } from '../support/deploy';
import { findings } from '../support/packs';
import { allows } from '../support/simulate';
import { ISSUER, newStack, provider } from '../support/world';

const READ = { effect: 'Allow', action: ['s3:Get*'], resource: 'arn:aws:s3:::logs/*', policyCondition: { Bool: { 'aws:SecureTransport': true } } };
const EXCEPT = { effect: 'Deny', action: ['s3:GetObject'], resource: 'arn:aws:s3:::logs/audit/*' };

function request(spec: object = {}, statementEntries: object[] = [READ, EXCEPT], name = 'logging') {
  return JSON.stringify({
    kind: 'CredentialsRequest',
    metadata: { name },
    spec: {
      secretRef: { namespace: 'openshift-logging', name: 'aws' },
      serviceAccountNames: ['loki', 'ruler'],
      providerSpec: { kind: 'AWSProviderSpec', statementEntries },
      ...spec,
    },
  });
}

const fileOf = (...documents: string[]) => path.join(folder({ 'request.yaml': documents.join('\n---\n') }), 'request.yaml');

function roleFor(file: string, props = {}, stack = newStack()) {
  return new CredentialsRequestRole(stack, 'Subject', { file, identity: Identity.irsa(provider(stack)), roleName: 'loki', ...props });
}

test('a role and a user hold the statements as written, denials and conditions included', async () => {
  const file = fileOf(request());
  const policies = deployedPolicies(roleFor(file));
  const reads = (key: string, tls: string) => allows(policies, { action: 's3:GetObject', resource: `arn:aws:s3:::logs/${key}`, context: { 'aws:SecureTransport': tls } });
  expect([await reads('app/1', 'true'), await reads('app/1', 'false'), await reads('audit/1', 'true')]).toEqual([true, false, false]);

  const user = new CredentialsRequestUser(newStack(), 'Subject', { file, accessKey: { serial: 1 } });
  expect(deployedPolicies(user)).toEqual(policies);
  expect(user.secretCommand).toContain('"metadata":{"name":"aws","namespace":"openshift-logging"}');
});

test('the role trusts the request\'s accounts, and its Secret names the request\'s token', () => {
  const stack = newStack();
  const subject = roleFor(fileOf(request({}, [READ], 'other'), request({ cloudTokenPath: '/var/run/secrets/storage/token' })), { requestName: 'logging' }, stack);
  const deployment = new Deployment(stack);
  expect(deployment.resourceOf(subject.role).properties.AssumeRolePolicyDocument.Statement[0].Condition.StringEquals).toEqual({
    [`${ISSUER}:sub`]: ['system:serviceaccount:openshift-logging:loki', 'system:serviceaccount:openshift-logging:ruler'],
    [`${ISSUER}:aud`]: 'openshift',
  });
  expect(subject.secretFileName).toBe('openshift-logging-aws-credentials.yaml');
  expect(JSON.parse(deployment.valueOf(subject.secretManifest)).stringData.credentials).toMatch(/role\/loki\nweb_identity_token_file = \/var\/run\/secrets\/storage\/token$/);
});

test('its wildcards are findings until the user acknowledges them', () => {
  const file = fileOf(request());
  const rules = (subject: CredentialsRequestRole) => findings(subject).map((finding) => finding.replace(/\[.*| at .*/, ''));
  expect(rules(roleFor(file))).toEqual(expect.arrayContaining(['AwsSolutions-IAM5', 'Tfsec-aws-iam-no-policy-wildcards']));
  const accepted = roleFor(file);
  Validations.of(accepted.policy).acknowledge({ id: 'Tfsec-aws-iam-no-policy-wildcards', reason: 'The bucket is Loki\'s alone.' });
  expect(rules(accepted)).not.toContain('Tfsec-aws-iam-no-policy-wildcards');
});

test('the release check takes it for an answer, but not to a newer request', () => {
  const synthesize = (release: string) => () => {
    const stack = newStack();
    roleFor(fileOf(request()), {}, stack);
    new OpenShiftReleaseCheck(stack, 'Check', { directory: path.dirname(fileOf(release)) });
    Stage.of(stack)!.synth();
  };
  expect(synthesize(request())).not.toThrow();
  expect(synthesize(request({}, [{ ...READ, action: ['s3:PutObject'] }]))).toThrow('asks for s3:PutObject');
});

test('the release check asks no identity of an operator that is off', () => {
  const registry = request({ secretRef: { namespace: 'openshift-image-registry', name: 'installer-cloud-credentials' } }, [READ], 'openshift-image-registry');
  const stack = newStack();
  clusterIam(stack, { disabledOperators: Object.values(OpenShiftOperator), releaseCheck: { directory: path.dirname(fileOf(registry)) } });
  expect(() => Stage.of(stack)!.synth()).not.toThrow();
});

test.each<[string, string[]]>([
  ['It holds no CredentialsRequest for AWS', [request({ providerSpec: { kind: 'GCPProviderSpec' } })]],
  ['It holds "logging", "other", and requestName is missing', [request(), request({}, [READ], 'other')]],
  ['spec.secretRef.name is "a\'; rm x"', [request({ secretRef: { namespace: 'a', name: 'a\'; rm x' } })]],
  ['spec.cloudTokenPath is "/a\\nb"', [request({ cloudTokenPath: '/a\nb' })]],
  ['serviceAccountNames[0] is "*"', [request({ serviceAccountNames: ['*'] })]],
  ['has no usual service account', [request({ serviceAccountNames: undefined })]],
  ['must be a list of one statement or more', [request({}, [])]],
  ['[0].resource is missing', [request({}, [{ ...READ, resource: undefined }])]],
  ['[0].resource is "arn:{{resolve:ssm:x}}"', [request({}, [{ ...READ, resource: 'arn:{{resolve:ssm:x}}' }])]],
  ['[0].action is "GetObject"', [request({}, [{ ...READ, action: ['GetObject'] }])]],
  ['[0].condition is an object, and must be left out', [request({}, [{ ...EXCEPT, condition: READ.policyCondition }])]],
  ['[0].policyCondition is an object', [request({}, [{ ...READ, policyCondition: { StringEquals: { key: { Ref: 'X' } } } }])]],
  ['file makes a policy of', [request({}, Array(100).fill(READ))]],
])('refuses: %s', (message, documents) => {
  expect(() => roleFor(fileOf(...documents))).toThrow(message);
});
