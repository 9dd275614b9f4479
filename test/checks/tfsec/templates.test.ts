import { tfsecPack } from '../../../src/checks/tfsec/pack';
import { allow, deny, documentOf, sometimes, when } from '../statements';
import { findingsIn, findingsInApp, placesOf, resource } from '../templates';

const PACK = tfsecPack();
const NOTHING = { Ref: 'AWS::NoValue' };
const fails = (rule: string, R: object) => placesOf(rule, findingsIn({ R }, PACK)).length > 0;

describe('under Fn::If', () => {
  const INGRESS = 'aws-ec2-no-public-ingress-sgr';
  const ROTATION = 'aws-kms-auto-rotate-keys';
  const is = (name: string, value: string) => ({ 'Fn::Equals': [{ Ref: name }, value] });
  const group = (...SecurityGroupIngress: unknown[]) => resource('EC2::SecurityGroup', { SecurityGroupIngress });
  const key = (EnableKeyRotation: unknown, condition?: string) => resource('KMS::Key', { EnableKeyRotation }, condition);
  const optionalRules = (CidrIp: string) => Array.from({ length: 40 }, (_, n) => sometimes({ CidrIp }, NOTHING, `C${n}`));
  const places = (rule: string, Resources: object, env?: object) => placesOf(rule, findingsInApp({
    S: {
      Parameters: { Env: { AllowedValues: ['dev', 'prod'] } },
      Conditions: {
        IsProd: is('Env', 'prod'),
        IsDev: is('Env', 'dev'),
        NotProd: { 'Fn::Not': [{ Condition: 'IsProd' }] },
        Never: { 'Fn::And': [{ Condition: 'IsProd' }, { Condition: 'IsDev' }] },
        InChina: { 'Fn::Or': [is('AWS::Region', 'cn-north-1'), is('AWS::Partition', 'aws-cn')] },
        Loop: { 'Fn::Not': [{ Condition: 'Loop' }] },
      },
      Resources,
    },
  }, PACK, env));

  test.each<[string, string, object, string[]]>([
    ['a fault in both branches is an error', INGRESS, group({ CidrIp: sometimes('0.0.0.0/0', '0.0.0.0/1') }), ['R']],
    ['an optional entry is a warning', INGRESS, group(sometimes({ CidrIp: '0.0.0.0/0' })), ['R?']],
    ['so is an optional list', INGRESS, resource('EC2::SecurityGroup', { SecurityGroupIngress: sometimes([], [{ CidrIpv6: '::/0' }]) }), ['R?']],
    ['a branch inside a function', INGRESS, group({ CidrIp: { 'Fn::Join': ['/', [sometimes('10.0.0.0', '0.0.0.0'), '8']] } }), ['R?']],
    ['a nested branch', INGRESS, group({ CidrIp: sometimes('10.0.0.0/8', sometimes({ Ref: 'Cidr' }, '0.0.0.0/0', 'Other')) }), ['R?']],
    ['a protection that may be left out', ROTATION, key(sometimes(true)), ['R?']],
    ['one among many conditions', INGRESS, group(...optionalRules('10.0.0.0/8'), sometimes(NOTHING, { CidrIp: '0.0.0.0/0' })), ['R?']],
    ['sound branches', INGRESS, group({ CidrIp: sometimes('10.0.0.0/8', { Ref: 'Cidr' }) }), []],
    ['a branch in which the resource is not created', ROTATION, key(sometimes(false, true, 'NotProd'), 'IsProd'), []],
    ['a branch that no deployment takes', ROTATION, key(sometimes(false, true, 'Never')), []],
    ['a branch for a value that is not allowed', ROTATION, key(sometimes(true, sometimes(true, false, 'IsDev'), 'IsProd')), []],
    ['branches that go together', 'aws-sqs-enable-queue-encryption', resource('SQS::Queue', {
      KmsMasterKeyId: sometimes('key', NOTHING, 'IsProd'), SqsManagedSseEnabled: sometimes(true, NOTHING, 'NotProd'),
    }), []],
    ['a condition that refers to itself', ROTATION, key(sometimes(true, 'true', 'Loop')), []],
  ])('%s', (_, rule, R, expected) => expect(places(rule, { R })).toEqual(expected));

  test.each([[{}, []], [{ region: 'us-east-1' }, []], [{ region: 'cn-north-1' }, ['R']]])('the environment %j settles a condition', (env, expected) => {
    expect(places(ROTATION, { R: key(sometimes(false, true, 'InChina')) }, env)).toEqual(expected);
  });

  test('the message says when, or that not every combination was tried', () => {
    const messageOf = (R: object) => findingsIn({ R }, PACK).find(({ rule }) => [INGRESS, ROTATION].includes(rule.name))?.message;
    expect(messageOf(key(sometimes(true)))).toContain('when Flag is false.');
    expect(messageOf(group(...optionalRules('10.0.0.0/8')))).toContain('too many conditions');
  });

  test('a flow log counts in any stack, but only where it is created', () => {
    const RULE = 'aws-ec2-require-vpc-flow-logs-for-all-vpcs';
    const log = (ResourceId: object, condition?: string) => resource('EC2::FlowLog', { ResourceId }, condition);
    expect(places(RULE, { V: resource('EC2::VPC'), Log: log({ Ref: 'V' }, 'IsProd') })).toEqual(['V?']);
    expect(placesOf(RULE, findingsInApp({
      A: { Resources: { V: resource('EC2::VPC') }, Outputs: { Id: { Value: { Ref: 'V' }, Export: { Name: 'vpc' } } } },
      B: { Resources: { Log: log({ 'Fn::ImportValue': 'vpc' }) } },
    }, PACK))).toEqual([]);
  });
});

test.each([
  ...['2016-08', '2015-05', 'FS-2018-06', 'FS-1-1-2019-08', 'TLS-1-1-2017-01', 'TLS13-1-0-2021-06', 'TLS13-1-1-FIPS-2023-04', 'TLS13-1-0-PQ-2025-09']
    .map((name) => [name, true]),
  ...['FS-1-2-Res-2020-10', 'TLS-1-2-2017-01', 'TLS13-1-2-2021-06', 'TLS13-1-3-PQ-2025-09'].map((name) => [name, false]),
])('ELBSecurityPolicy-%s is outdated: %s', (name, expected) => {
  expect(fails('aws-elb-use-secure-tls-policy', resource('ElasticLoadBalancingV2::Listener', { SslPolicy: `ELBSecurityPolicy-${name}` }))).toBe(expected);
});

test.each([
  ...['login --prompt-for-password=false\n', 'use_password: "True"', 'lock_password=0 x', 'set password=%SECRET%', 'password=$1'].map((text) => [text, false]),
  ...['PASSWORD=\nexit', '--ask-password=never', '?usePassword=true&a=b', '--password=file:///run/secret'].map((text) => [text, false]),
  ...['password=falsehood', 'password: "0pen"', 'ask-password=no\npassword=hunter2', 'password=no-way', 'password="no way"'].map((text) => [text, true]),
])('%j holds a password: %s', (UserData, expected) => {
  expect(fails('aws-ec2-no-secrets-in-user-data', resource('EC2::Instance', { UserData }))).toBe(expected);
});

test.each([['true', false], ['arn:aws:secretsmanager:us-east-1:111122223333:secret:a', false], ['hunter2', true]])('a container\'s SECRET=%s is plain: %s', (Value, expected) => {
  const task = resource('ECS::TaskDefinition', { ContainerDefinitions: [{ Environment: [{ Name: 'SECRET', Value }] }] });
  expect(fails('aws-ecs-no-plaintext-secrets', task)).toBe(expected);
});

test.each<[string, object, string[]]>([
  ['lets S3 write logs', { ...allow('s3:PutObject'), Principal: { Service: 'logging.s3.amazonaws.com' } }, []],
  ['refuses that', { ...deny('s3:PutObject'), Principal: { Service: 'logging.s3.amazonaws.com' } }, ['B']],
  ['lets another service write', { ...allow('s3:PutObject'), Principal: { Service: 'ses.amazonaws.com' } }, ['B']],
])('a bucket whose policy %s', (_, statement, expected) => {
  const findings = findingsInApp({
    A: { Resources: { B: resource('S3::Bucket', { BucketName: 'logs' }) } },
    B: { Resources: { P: resource('S3::BucketPolicy', { Bucket: 'logs', PolicyDocument: documentOf(statement) }) } },
  }, PACK);
  expect(['aws-s3-enable-bucket-logging', 'aws-s3-encryption-customer-key'].map((rule) => placesOf(rule, findings))).toEqual([expected, expected]);
});

test('a bucket that only sends logs is not excused by a policy that would let them in', () => {
  const PolicyDocument = documentOf({ ...allow('s3:PutObject'), Principal: { Service: 'logging.s3.amazonaws.com' } });
  const bucket = (name: string, DestinationBucketName: string) => ({
    [name]: resource('S3::Bucket', { BucketName: name, LoggingConfiguration: { DestinationBucketName } }),
    [`${name}Policy`]: resource('S3::BucketPolicy', { Bucket: name, PolicyDocument }),
  });
  expect(placesOf('aws-s3-encryption-customer-key', findingsIn({ ...bucket('data', 'logs'), ...bucket('logs', 'archive') }, PACK))).toEqual(['data']);
});

test('a policy from another stack gives a group its MFA condition, and is itself the finding where it goes to a user', () => {
  const PolicyDocument = documentOf(deny('*', '*', when('BoolIfExists', 'aws:MultiFactorAuthPresent', false)));
  const findings = findingsInApp({
    A: { Resources: { G: resource('IAM::Group', { GroupName: 'g' }), U: resource('IAM::User', { UserName: 'u' }) } },
    B: { Resources: { P: resource('IAM::Policy', { Groups: ['g'], Users: ['u'], PolicyDocument }) } },
  }, PACK);
  expect(findings.map(({ rule, resource: { logicalId } }) => `${logicalId} ${rule.name}`)).toEqual(['P aws-iam-no-user-attached-policies']);
});
