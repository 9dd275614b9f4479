import { App, Aws, CfnMapping, CfnParameter, Fn, NestedStack, Stack, Stage, Validations } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { NagPack } from 'cdk-nag';
import { Construct } from 'constructs';
import { TfsecChecks, TfsecChecksProps, TfsecSeverity } from '../../../src/checks';
import { allow, deny, documentOf, newStack, pathsIn, raw, rulesIn } from '../support';

const WILDCARDS = 'aws-iam-no-policy-wildcards';
const QUEUE_ENCRYPTION = 'aws-sqs-enable-queue-encryption';

const check = (scope: Construct, props?: TfsecChecksProps) => new TfsecChecks(undefined, props).validateScope(scope);
const encryptedQueue = (scope: Construct) => new sqs.Queue(scope, 'Queue', { encryption: sqs.QueueEncryption.SQS_MANAGED });
const stripEncryption = (queue: sqs.Queue) => (queue.node.defaultChild as sqs.CfnQueue).addPropertyDeletionOverride('SqsManagedSseEnabled');

describe('as a plugin', () => {
  test('is a NagPack that lets a sound app synthesize', () => {
    const app = new App();
    const pack = new TfsecChecks(app);
    Validations.of(app).addPlugins(pack);
    encryptedQueue(new Stack(app, 'Stack'));
    expect(pack).toBeInstanceOf(NagPack);
    expect(app.synth().stacks).toHaveLength(1);
  });

  test.each<[string, (app: App) => Construct]>([
    ['a stack', (app) => new Stack(app, 'Stack')],
    ['a nested stack', (app) => new NestedStack(new NestedStack(new Stack(app, 'Stack'), 'Outer'), 'Inner')],
    ['a nested stack in a stage', (app) => new NestedStack(new Stack(new Stage(app, 'Prod'), 'Stack'), 'Nested')],
  ])('fails synthesis for an override in %s', (_, scopeIn) => {
    const app = new App();
    Validations.of(app).addPlugins(new TfsecChecks(app));
    const queue = encryptedQueue(scopeIn(app));
    stripEncryption(queue);
    expect(pathsIn(check(app))).toEqual([`${queue.node.path}/Resource`]);
    expect(() => app.synth()).toThrow(new RegExp(`Tfsec-${QUEUE_ENCRYPTION}`));
  });

  test.each([`Tfsec-${QUEUE_ENCRYPTION}`, `Tfsec::Tfsec-${QUEUE_ENCRYPTION}`])('takes the acknowledgement %s', (id) => {
    const app = new App();
    Validations.of(app).addPlugins(new TfsecChecks(app));
    Validations.of(new sqs.Queue(new Stack(app, 'Stack'), 'Queue')).acknowledge({ id, reason: 'SQS encrypts by default.' });
    expect(app.synth().stacks).toHaveLength(1);
  });
});

describe('validateScope', () => {
  test('judges the app as it is now, not the template of an earlier synthesis', () => {
    const stack = newStack();
    const queue = encryptedQueue(stack);
    const pack = new TfsecChecks();
    Stage.of(stack)!.synth();
    expect(pack.validateScope(stack).success).toBe(true);
    stripEncryption(queue);
    expect(rulesIn(pack.validateScope(stack))).toEqual([QUEUE_ENCRYPTION]);
  });

  test('reports only what is under the scope, and groups the resources of a rule', () => {
    const stack = newStack();
    const inside = new Construct(stack, 'Inside');
    [new sqs.Queue(inside, 'A'), new sqs.Queue(inside, 'B'), new sqs.Queue(stack, 'Outside')];
    expect(check(inside).violations).toHaveLength(1);
    expect(pathsIn(check(inside))).toEqual(['Stack/Inside/A/Resource', 'Stack/Inside/B/Resource']);
  });

  test('gives the fix, the severity and the AVD ID', () => {
    expect(check(new sqs.Queue(newStack(), 'Queue')).violations[0].description).toMatch(/QueueEncryption\.SQS_MANAGED.*HIGH, AVD-AWS-0096/);
  });
});

describe('choosing rules', () => {
  const bucketRules = (props: TfsecChecksProps) => rulesIn(check(new s3.Bucket(newStack(), 'Bucket'), props));
  const without = (...ids: string[]) => bucketRules({}).filter((id) => !ids.includes(id));

  test('by severity', () => {
    expect(bucketRules({})).toHaveLength(9);
    expect(bucketRules({ minimumSeverity: TfsecSeverity.MEDIUM })).toEqual(without('aws-s3-specify-public-access-block'));
    expect(bucketRules({ minimumSeverity: TfsecSeverity.CRITICAL })).toEqual([]);
  });

  test('by long ID and AVD ID', () => {
    expect(bucketRules({ exclude: ['aws-s3-enable-versioning', 'AVD-AWS-0089', 'avd-aws-0086'] }))
      .toEqual(without('aws-s3-enable-versioning', 'aws-s3-enable-bucket-logging', 'aws-s3-block-public-acls'));
  });

  test('refuses an unknown ID or severity', () => {
    expect(() => bucketRules({ exclude: ['AVD-AWS-0089', 'aws-s3-versions'] })).toThrow(/exclude\[1\] is "aws-s3-versions"/);
    expect(() => bucketRules({ minimumSeverity: 'high' as TfsecSeverity })).toThrow(/minimumSeverity is "high"/);
  });
});

describe('a deploy-time value', () => {
  test.each<[string, (stack: Stack) => unknown]>([
    ['a parameter', (stack) => new CfnParameter(stack, 'Given', { default: 'false' }).valueAsString],
    ['a dynamic reference', () => '{{resolve:ssm:/keys/rotate}}'],
    ['an import', () => Fn.importValue('Rotate')],
  ])('is not a violation: %s', (_, valueIn) => {
    const stack = newStack();
    const value = valueIn(stack);
    raw(stack, 'Key', 'AWS::KMS::Key', { EnableKeyRotation: value });
    raw(stack, 'Function', 'AWS::Lambda::Function', { TracingConfig: value });
    raw(stack, 'Graph', 'AWS::Neptune::DBCluster', { EnableCloudwatchLogsExports: [value], StorageEncrypted: value, KmsKeyId: value });
    expect(rulesIn(check(stack))).toEqual([]);
  });

  test('is a violation where the template settles it', () => {
    const stack = newStack();
    const settings = new CfnMapping(stack, 'Settings', { mapping: { keys: { rotate: 'false' } }, lazy: false });
    raw(stack, 'Mapped', 'AWS::KMS::Key', { EnableKeyRotation: settings.findInMap('keys', 'rotate') });
    raw(stack, 'Removed', 'AWS::KMS::Key', { EnableKeyRotation: Aws.NO_VALUE });
    expect(pathsIn(check(stack))).toEqual(['Stack/Mapped', 'Stack/Removed']);
  });
});

describe(WILDCARDS, () => {
  function findingsFor(PolicyDocument: unknown) {
    return check(raw(newStack(), 'Policy', 'AWS::IAM::ManagedPolicy', { PolicyDocument })).violations.map(({ ruleName }) => /\[(.*)#/.exec(ruleName)![1]);
  }
  const text = JSON.stringify(documentOf(allow('sqs:SendMessage', 'arn:${AWS::Partition}:sqs:*:1:jobs')));

  test.each<[string, unknown, string[]]>([
    ['a wildcard action', documentOf(allow('sqs:Get*', 'arn:aws:sqs:r:1:jobs')), ['Action::sqs:Get*']],
    ['a tag-bound wildcard', documentOf(allow('ec2:StopInstances', '*', { StringEquals: { 'aws:ResourceTag/a': 'b' } })), ['Resource::*']],
    ['a wildcard principal', documentOf({ ...allow('sqs:SendMessage', 'arn:aws:sqs:r:1:jobs'), Principal: '*' }), ['Principal::*']],
    ['actions that AWS cannot scope', documentOf(allow(['ec2:DescribeInstances', 'xray:puttracesegments', 'cloudwatch:PutMetricData'])), []],
    ['one action that AWS can scope', documentOf(allow(['ec2:DescribeInstances', 'ec2:DeletePlacementGroup'])), ['Resource::*']],
    ['objects in any partition', documentOf(allow('s3:GetObject', ['arn:aws-cn:s3:::b/*', { 'Fn::Sub': '${Bucket.Arn}/*' }])), []],
    ['what is under a table', documentOf(allow('dynamodb:Query', { 'Fn::Sub': '${Table.Arn}/index/*' })), ['Resource::<Table.Arn>/index/*']],
    ['a Deny', documentOf(deny('*')), []],
    ['a single statement', { Statement: allow('sqs:SendMessage') }, ['Resource::*']],
    ['a parameter', documentOf(allow('sqs:SendMessage', { Ref: 'Queue' })), []],
    ['one branch', documentOf(allow('sqs:SendMessage', { 'Fn::If': ['IsProd', { Ref: 'Queue' }, '*'] })), ['Resource::*']],
    ['an optional statement', documentOf({ 'Fn::If': ['IsProd', { Ref: 'AWS::NoValue' }, allow('sqs:SendMessage')] }), ['Resource::*']],
    ['a selection', documentOf(allow('sqs:SendMessage', { 'Fn::Select': [{ Ref: 'Index' }, ['arn:aws:sqs:r:1:jobs', '*']] })), ['Resource::*']],
    ['a split list', documentOf(allow('sqs:SendMessage', { 'Fn::Split': [',', { 'Fn::Sub': '${Queue},*' }] })), ['Resource::*']],
    ['text with Fn::Sub', { 'Fn::Sub': text }, ['Resource::arn:<AWS::Partition>:sqs:*:1:jobs']],
    ['text with Fn::Join', { 'Fn::Join': ['', text.split('${AWS::Partition}').flatMap((part) => [{ Ref: 'P' }, part]).slice(1)] }, ['Resource::arn:<P>:sqs:*:1:jobs']],
    ['text that is not JSON', '{"Statement": [', ['Malformed']],
  ])('%s', (_, document, expected) => {
    expect(findingsFor(document)).toEqual(expected);
  });

  test('an acknowledged finding does not cover a later statement on the same resource', () => {
    const role = new iam.Role(newStack(), 'Role', { assumedBy: new iam.AccountRootPrincipal() });
    role.addToPolicy(new iam.PolicyStatement({ actions: ['sqs:SendMessage'], resources: ['*'] }));
    Validations.of(role).acknowledge({ id: check(role).violations[0].ruleName, reason: 'It sends to any queue.' });
    expect(rulesIn(check(role))).toEqual([]);
    role.addToPolicy(new iam.PolicyStatement({ actions: ['iam:PassRole'], resources: ['*'] }));
    expect(rulesIn(check(role))).toEqual([WILDCARDS]);
  });
});
