import { App, CfnJson, Fn, Stack, Validations } from 'aws-cdk-lib';
import * as dynamodb from 'aws-cdk-lib/aws-dynamodb';
import * as ecr from 'aws-cdk-lib/aws-ecr';
import * as events from 'aws-cdk-lib/aws-events';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kinesis from 'aws-cdk-lib/aws-kinesis';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import * as sources from 'aws-cdk-lib/aws-lambda-event-sources';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Topic } from 'aws-cdk-lib/aws-sns';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { StringParameter } from 'aws-cdk-lib/aws-ssm';
import * as states from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import * as fc from 'fast-check';
import { Identity, LeastPrivilegeChecks, OpenShiftInstallerRole, Permission, TfsecChecks, WorkloadRole } from '../../../src';
import { allow, documentOf, newStack, pathsIn, raw, rulesIn } from '../support';

const check = (scope: Construct) => new LeastPrivilegeChecks().validateScope(scope);
const statement = (action: string, resource = '*', conditions?: Record<string, unknown>) => (
  new iam.PolicyStatement({ actions: [action], resources: [resource], conditions })
);
const newRole = (scope: Construct, id = 'Role', props: Partial<iam.RoleProps> = {}) => (
  new iam.Role(scope, id, { assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com'), ...props })
);
const managedPolicy = (PolicyDocument: unknown) => raw(newStack(), 'Policy', 'AWS::IAM::ManagedPolicy', { PolicyDocument });

test('a stock app, with grants on its own and on imported resources in two stacks, synthesizes', () => {
  const app = new App();
  Validations.of(app).addPlugins(new LeastPrivilegeChecks(app));
  const [data, stack] = [new Stack(app, 'Data'), new Stack(app, 'Stack')];
  const handler = new lambda.Function(stack, 'Function', {
    runtime: lambda.Runtime.NODEJS_LATEST, handler: 'index.handler', code: lambda.Code.fromInline('0'), tracing: lambda.Tracing.ACTIVE,
  });
  const table = new dynamodb.Table(stack, 'Table', {
    partitionKey: { name: 'id', type: dynamodb.AttributeType.STRING }, stream: dynamodb.StreamViewType.NEW_IMAGE,
  });
  const buckets = [new s3.Bucket(stack, 'Bucket', { encryption: s3.BucketEncryption.KMS }), new s3.Bucket(data, 'Bucket'), s3.Bucket.fromBucketName(stack, 'Old', 'old')];
  buckets.forEach((bucket) => [bucket.grantReadWrite(handler), bucket.grantPut(handler), bucket.grantDelete(handler)]);
  [table, dynamodb.Table.fromTableName(stack, 'OldTable', 'old')].forEach((each) => each.grantReadWriteData(handler));
  [new kinesis.Stream(stack, 'Stream'), kinesis.Stream.fromStreamArn(stack, 'OldStream', 'arn:aws:kinesis:us-east-1:111122223333:stream/old')]
    .forEach((stream) => stream.grantReadWrite(handler));
  [new LogGroup(stack, 'Logs'), LogGroup.fromLogGroupName(stack, 'OldLogs', 'old')].forEach((logs) => [logs.grantWrite(handler), logs.grantRead(handler)]);
  [new Secret(stack, 'Secret'), Secret.fromSecretNameV2(stack, 'OldSecret', 'old')].forEach((secret) => secret.grantRead(handler));
  handler.addEventSource(new sources.SqsEventSource(new sqs.Queue(stack, 'Queue', { encryption: sqs.QueueEncryption.KMS })));
  handler.addEventSource(new sources.DynamoEventSource(table, { startingPosition: lambda.StartingPosition.LATEST }));
  new Topic(stack, 'Topic').grantPublish(handler);
  new events.EventBus(stack, 'Bus').grantPutEventsTo(handler);
  new StringParameter(stack, 'Parameter', { stringValue: 'a' }).grantRead(handler);
  ecr.Repository.fromRepositoryName(stack, 'Images', 'images').grantPullPush(handler);
  const machine = new states.StateMachine(stack, 'Machine', {
    definitionBody: states.DefinitionBody.fromChainable(new states.Pass(stack, 'Pass')),
    logs: { destination: new LogGroup(stack, 'MachineLogs') },
    tracingEnabled: true,
  });
  [machine, states.StateMachine.fromStateMachineName(stack, 'OldMachine', 'old')]
    .forEach((each) => [each.grantStartExecution(handler), each.grantRead(handler), each.grantTaskResponse(handler)]);
  handler.addEventSource(new sources.ManagedKafkaEventSource({
    clusterArn: 'arn:aws:kafka:us-east-1:111122223333:cluster/a/b', topic: 'a', startingPosition: lambda.StartingPosition.LATEST,
  }));
  handler.grantInvoke(newRole(stack));
  expect(check(app).violations.map(({ description }) => description)).toEqual([]);
  expect(app.synth().stacks).toHaveLength(2);
});

describe('acknowledging', () => {
  test('one finding leaves the others, and a statement that is added later', () => {
    const role = newRole(newStack());
    role.addToPolicy(new iam.PolicyStatement({ actions: ['ec2:StopInstances', 'ec2:StartInstances'], resources: ['*'] }));
    const [first, second] = check(role).violations;
    Validations.of(role).acknowledge({ id: first.ruleName, reason: 'Reviewed.' });
    expect(check(role).violations).toEqual([second]);
    role.addToPolicy(statement('ec2:StopInstances', 'arn:aws:ec2:*:*:instance/*'));
    expect(check(role).violations).toHaveLength(2);
  });

  test.each([
    ['one finding', (ruleName: string) => ruleName, 1],
    ['a whole rule', (ruleName: string) => ruleName.split('[')[0], 0],
  ])('%s in the form that the CDK CLI prints holds in unit tests and in synthesis', (_, shorten, left) => {
    const app = new App();
    Validations.of(app).addPlugins(new LeastPrivilegeChecks(app));
    const role = newRole(new Stack(app, 'Stack'));
    role.addToPolicy(statement('ec2:StopInstances'));
    Validations.of(role).acknowledge({ id: `LeastPrivilege::${shorten(check(app).violations[0].ruleName)}`, reason: 'Reviewed.' });
    expect(check(app).violations).toEqual([]);
    expect(app.synth().stacks).toHaveLength(1);
    role.addToPolicy(statement('ec2:StartInstances'));
    expect(check(app).violations).toHaveLength(left);
  });

  test('works with the ID that the message gives, whatever the statement holds', () => {
    const app = new App();
    Validations.of(app).addPlugins(new LeastPrivilegeChecks(app));
    const role = newRole(new Stack(app, 'Stack'));
    role.addToPolicy(statement('s3:HeadBucket'));
    role.addToPolicy(statement('ec2:DescribeInstances', '*', { StringEquals: { 'aws:ResourceTag/a b]::(': 'c' } }));
    const [unknown, oddKey] = check(app).violations;
    const [, id] = /as of \d{4}-\d\d-\d\d.* acknowledge (\S+)\.$/.exec(unknown.description)!;
    Validations.of(role).acknowledge({ id, reason: 'New.' }, { id: oddKey.ruleName, reason: 'Reviewed.' });
    expect(app.synth().stacks).toHaveLength(1);
  });
});

describe('this library\'s own acknowledgements', () => {
  test('cover the tag guards that a stated risk defeats, and not those that the user\'s tagging defeats', () => {
    const stack = newStack();
    const installer = new OpenShiftInstallerRole(stack, 'Installer', {
      identity: Identity.ec2(),
      infrastructureId: 'prod-x7k2p',
      clusterDomain: 'prod.example.com',
      nodeRoles: [iam.Role.fromRoleName(stack, 'Node', 'node')],
      instanceProfiles: [iam.InstanceProfile.fromInstanceProfileName(stack, 'Profile', 'node')],
      copyImage: true,
    });
    expect(rulesIn(check(stack))).toEqual([]);
    installer.role.addToPrincipalPolicy(statement('ec2:CreateTags', 'arn:aws:ec2:*:*:snapshot/*'));
    expect(rulesIn(check(stack))).toContain('DefeatableTagGuard');
  });

  test('do not cover a wildcard that a condition puts into an input', () => {
    const stack = newStack();
    const resources = [Fn.conditionIf('Flag', '*', 'arn:aws:sqs:us-east-1:111122223333:jobs').toString()];
    const permissions = [Permission.statement({ actions: ['sqs:DeleteQueue'], resources, reason: 'It cleans up.' })];
    new WorkloadRole(stack, 'Workload', { identity: Identity.ec2(), permissions });
    expect(rulesIn(new TfsecChecks().validateScope(stack))).toEqual(['aws-iam-no-policy-wildcards']);
  });
});

describe('a principal', () => {
  const guarded = () => statement('ec2:TerminateInstances', '*', { StringEquals: { 'aws:ResourceTag/cluster': 'prod' } });
  const addToProfile = () => statement('iam:AddRoleToInstanceProfile', 'arn:aws:iam::111122223333:instance-profile/a');

  test('is judged on all its policies together', () => {
    const stack = newStack();
    const tagging = new iam.ManagedPolicy(stack, 'Tagging', { statements: [statement('ec2:CreateTags')] });
    newRole(stack, 'Apart').addToPolicy(guarded());
    newRole(stack, 'Together', { managedPolicies: [tagging] }).addToPolicy(guarded());
    const group = new iam.Group(stack, 'Group');
    group.addToPolicy(guarded());
    tagging.attachToUser(new iam.User(stack, 'User', { groups: [group] }));
    expect(pathsIn(check(stack))).toEqual(['Stack/Tagging/Resource', 'Stack/Together/DefaultPolicy/Resource', 'Stack/Group/DefaultPolicy/Resource']);
  });

  test('may get a dependency from an AWS managed policy, or from one that cannot be read', () => {
    const roleWith = (name: string) => {
      const role = newRole(newStack(), 'Role', { managedPolicies: [iam.ManagedPolicy.fromAwsManagedPolicyName(name)] });
      role.addToPolicy(addToProfile());
      return role;
    };
    expect(rulesIn(check(roleWith('NotInTheTable')))).toEqual([]);
    expect(rulesIn(check(roleWith('IAMFullAccess')))).toEqual(['Administrator']);
    expect(check(roleWith('AmazonEKSClusterPolicy')).violations).toMatchObject([{ ruleName: expect.stringContaining('MissingDependency'), severity: 'warning' }]);
    expect(rulesIn(check(roleWith('service-role/AWSLambdaBasicExecutionRole')))).toEqual(['MissingDependency']);
  });

  test('gets nothing from its permissions boundary', () => {
    const stack = newStack();
    const boundary = new iam.ManagedPolicy(stack, 'Boundary', { statements: [statement('*')] });
    const role = newRole(stack, 'Role', { permissionsBoundary: boundary });
    expect(rulesIn(check(stack))).toEqual([]);
    boundary.attachToRole(role);
    expect(rulesIn(check(stack))).toContain('PassRole');
  });
});

test.each([['sub', []], ['aud', ['UnpinnedTrust']]])('reads the claim %s in a trust condition that CfnJson makes', (claim, expected) => {
  const stack = newStack();
  const provider = new iam.OidcProviderNative(stack, 'Provider', { url: 'https://example.com' });
  const conditions = new CfnJson(stack, 'Conditions', { value: { [`${provider.oidcProviderIssuer}:${claim}`]: 'system:serviceaccount:a:b' } });
  const role = newRole(stack, 'Role', { assumedBy: new iam.WebIdentityPrincipal(provider.oidcProviderArn, { StringEquals: conditions }) });
  expect(rulesIn(check(role))).toEqual(expected);
});

describe('size', () => {
  function documentOfSize(size: number) {
    const withName = (name: string) => documentOf(allow('s3:GetObject', `arn:aws:s3:::b/${name}`));
    return withName('a'.repeat(size - JSON.stringify(withName('')).length));
  }

  test.each([[6144, []], [6145, ['PolicySize']]])('of a managed policy, %i characters and white space', (size, expected) => {
    expect(rulesIn(check(managedPolicy(documentOfSize(size))))).toEqual(expected);
    expect(rulesIn(check(managedPolicy(JSON.stringify(documentOfSize(size), undefined, 4))))).toEqual(expected);
  });

  test.each([['Users', 2048], ['Groups', 5120], ['Roles', 10240]])('of the inline policies of %s, together', (holders, limit) => {
    const rulesAt = (total: number) => {
      const stack = newStack();
      [1000, total - 1000].forEach((size, n) => raw(stack, `Policy${n}`, 'AWS::IAM::Policy', { [holders]: ['a'], PolicyDocument: documentOfSize(size) }));
      return rulesIn(check(stack));
    };
    expect([rulesAt(limit), rulesAt(limit + 1)]).toEqual([[], ['PolicySize']]);
  });
});

describe('a malformed document', () => {
  const SEEDED = { seed: 3, numRuns: 200 };
  const sound = allow('s3:GetObject', 'arn:aws:s3:::b/*');
  const notText = fc.oneof(fc.integer(), fc.boolean(), fc.constant({ a: 1 }));
  const word = fc.stringMatching(/^[a-z ]{1,8}$/);
  const brokenStatement = fc.oneof(
    word,
    fc.integer(),
    fc.constantFrom('Effect', 'Action', 'Resource').map((element) => ({ ...sound, [element]: undefined })),
    fc.tuple(fc.constantFrom('Effect', 'Action', 'Resource', 'Condition', 'Principal'), fc.oneof(word, notText))
      .map(([element, value]) => ({ ...sound, [element]: value })),
    word.map((element) => ({ ...sound, [element]: 'a' })),
    word.map((operator) => ({ ...sound, Condition: { [`x${operator}`]: { 'aws:userid': 'a' } } })),
    fc.constant({ ...sound, NotAction: 's3:PutObject' }),
  );
  const text = JSON.stringify(documentOf(sound));
  const brokenDocument = fc.oneof(
    brokenStatement.map((broken) => documentOf(sound, broken)),
    brokenStatement.map((broken) => JSON.stringify(documentOf(broken))),
    fc.nat(text.length - 1).map((length) => text.slice(0, length)),
    fc.constantFrom<unknown>({}, [], documentOf(), { Statement: null }, { ...documentOf(sound), Version: '2012-10-18' }, 7, undefined),
  );

  test('gives a finding that says so', () => {
    fc.assert(fc.property(brokenDocument, (document) => {
      expect(check(managedPolicy(document)).violations.map(({ description }) => description)).toContainEqual(expect.stringContaining('is malformed'));
    }), SEEDED);
  });

  test('never makes either pack throw', () => {
    const names = fc.constantFrom(
      'Statement', 'Effect', 'Action', 'NotAction', 'Resource', 'Principal', 'Federated', 'Condition', 'StringEquals', 'Null', 'constructor',
      'Ref', 'Fn::If', 'Fn::Join', 'Fn::Sub', 'Fn::Split', 'Fn::Select', 'Fn::GetAtt', 'Fn::FindInMap', 'Fn::ImportValue', 'Fn::Base64',
    );
    const leaves = fc.constantFrom<unknown>('Allow', 'sqs:*', 'iam:PassRole', 'arn:', 'arn:aws:sqs:*', '', '${a}', '<a>', 0, -1, true, null);
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof({ maxDepth: 4 }, leaves, fc.array(tie('json'), { maxLength: 3 }), fc.dictionary(names, tie('json'), { maxKeys: 1 })),
    }));
    const statements = fc.record({ Effect: fc.oneof(fc.constant('Allow'), json), Action: json, Resource: json, Principal: json, Condition: json });
    fc.assert(fc.property(fc.oneof(json, statements.map((each) => documentOf(each))), (document) => {
      // As text, the document reaches the template without the CDK evaluating its functions.
      const role = raw(newStack(), 'Role', 'AWS::IAM::Role', {});
      role.addPropertyOverride('AssumeRolePolicyDocument', JSON.stringify(document));
      role.addPropertyOverride('Policies', [{ PolicyDocument: JSON.stringify(document) }]);
      expect(() => [check(role), new TfsecChecks().validateScope(role)]).not.toThrow();
    }), { ...SEEDED, numRuns: 500 });
  });
});
