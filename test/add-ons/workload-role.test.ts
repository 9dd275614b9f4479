import { CfnJson, Fn, Lazy, Stack, Stage, Validations } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { warningsOf } from './warnings';
import { Identity, Permission, StatementOptions, WorkloadRole } from '../../src';
import { describeContract } from '../support/component-contract';
import { deployedPolicies, statementsOf } from '../support/deploy';
import { explainedStatements } from '../support/explained';
import { findings } from '../support/packs';
import { ACCOUNT, deployTime, key, KEY_ARN, newStack, provider, REGION, role } from '../support/world';

const reason = 'The controller needs it.';
const risk = 'It is harmless, says its author.';
const OWNER = { tagKey: 'owner', tagValues: ['alpha'], reason };
const INSTANCES = `arn:aws:ec2:${REGION}:${ACCOUNT}:instance/*`;

function workload(permissions: (stack: Stack) => unknown, props: object = {}, stack = newStack()) {
  return new WorkloadRole(stack, 'Subject', { identity: Identity.ec2(), permissions: permissions(stack) as Permission[], ...props });
}

function plain(actions: string | string[], resource: string, more: Partial<StatementOptions> = {}) {
  return Permission.statement({ actions: [actions].flat(), resources: [resource], reason, ...more });
}

function statementsFor(permission: (stack: Stack) => Permission) {
  return statementsOf(deployedPolicies(workload((stack) => [permission(stack)])));
}

function rulesFor(subject: WorkloadRole) {
  return [...new Set(findings(subject).map((finding) => finding.replace(/\[.*| at .*/s, '')))];
}

// A user could have written Velero's role: the same cases hold it to the same contract.
describeContract({
  title: 'WorkloadRole as Velero',
  construct: WorkloadRole,
  cases: ['velero'],
  features: {},
  props: (stack, name) => {
    const ours = { tagKey: `kubernetes.io/cluster/${name}`, tagValues: ['owned'], reason };
    const bucket = `arn:${stack.partition}:s3:::backups`;
    return {
      identity: Identity.irsa(provider(stack)),
      namespace: 'velero',
      serviceAccountNames: ['velero-server'],
      permissions: [
        plain('s3:ListBucket', bucket, { conditions: { StringLike: { 's3:prefix': [`${name}/*`] } } }),
        plain(['s3:AbortMultipartUpload', 's3:DeleteObject', 's3:GetObject', 's3:PutObject', 's3:PutObjectTagging'], `${bucket}/${name}/*`),
        Permission.readInRegion({ actions: ['ec2:DescribeSnapshots', 'ec2:DescribeVolumes'], reason }),
        Permission.createTagged({ actions: ['ec2:CreateSnapshot'], resourceTypes: ['snapshot'], ...ours }),
        Permission.changeTagged({ actions: ['ec2:CreateSnapshot'], resourceTypes: ['volume'], ...ours }),
        Permission.createTagged({ actions: ['ec2:CreateVolume'], resourceTypes: ['volume'], ...ours }),
        Permission.changeTagged({ actions: ['ec2:CreateVolume'], resourceTypes: ['snapshot'], ...ours }),
        plain('ec2:DeleteSnapshot', `arn:${stack.partition}:ec2:${stack.region}::snapshot/*`, {
          conditions: { StringEquals: { [`aws:ResourceTag/${ours.tagKey}`]: ['owned'] }, StringLike: { 'aws:ResourceTag/velero.io/backup': ['*'] } },
        }),
      ],
    };
  },
});

describe('the factories', () => {
  test('passRoles names the roles and the services', () => {
    expect(statementsFor((stack) => Permission.passRoles({ roles: [role(stack, 'job')], services: ['batch.amazonaws.com'], reason }))).toEqual([{
      actions: ['iam:PassRole'],
      resources: [`arn:aws:iam::${ACCOUNT}:role/job`],
      conditions: { StringEquals: { 'iam:PassedToService': 'batch.amazonaws.com' } },
    }]);
  });

  test('useKeys goes through the service in each key\'s own region, and takes grants only for AWS', () => {
    const far = `arn:aws:kms:eu-west-1:${ACCOUNT}:key/far`;
    const via = (region: string) => ({ StringEquals: { 'kms:ViaService': `ec2.${region}.amazonaws.com` } });
    const forAws = { Bool: { 'kms:GrantIsForAWSResource': 'true' } };
    expect(statementsFor((stack) => Permission.useKeys({
      keys: [key(stack), kms.Key.fromKeyArn(stack, 'Far', far)], services: ['ec2'], actions: ['kms:decrypt', 'kms:CreateGrant'], reason,
    }))).toEqual([
      { actions: ['kms:Decrypt'], resources: [KEY_ARN], conditions: via(REGION) },
      { actions: ['kms:Decrypt'], resources: [far], conditions: via('eu-west-1') },
      { actions: ['kms:CreateGrant'], resources: [KEY_ARN], conditions: { ...via(REGION), ...forAws } },
      { actions: ['kms:CreateGrant'], resources: [far], conditions: { ...via('eu-west-1'), ...forAws } },
    ]);
  });

  test.each([
    ['ec2:CreateVolume', 'volume', 'ec2:CreateTags'],
    ['elasticloadbalancing:CreateTargetGroup', 'targetgroup', 'elasticloadbalancing:AddTags'],
    ['ecs:CreateCluster', 'cluster', 'ecs:TagResource'],
    ['elasticfilesystem:CreateAccessPoint', 'file-system', 'elasticfilesystem:TagResource'],
  ])('createTagged lets %s tag only as part of the call', (action, type, tagging) => {
    const [service, call] = action.split(':');
    const [creation, tags] = statementsFor(() => Permission.createTagged({ actions: [action], resourceTypes: [type], ...OWNER }));
    expect(creation).toMatchObject({ actions: [action], conditions: { StringEquals: { 'aws:RequestTag/owner': 'alpha' } } });
    expect(tags).toEqual({
      actions: [tagging],
      resources: creation.resources,
      conditions: { StringEquals: { 'aws:RequestTag/owner': 'alpha', [`${service}:CreateAction`]: call } },
    });
  });

  test('one permission serves stacks in different regions', () => {
    const stop = Permission.changeTagged({ actions: ['ec2:StopInstances'], resourceTypes: ['instance'], ...OWNER });
    const resources = [REGION, 'cn-north-1'].map((region) => (
      statementsOf(deployedPolicies(workload(() => [stop], {}, newStack({ env: { account: ACCOUNT, region } }))))[0].resources
    ));
    expect(resources).toEqual([[INSTANCES], [`arn:aws-cn:ec2:cn-north-1:${ACCOUNT}:instance/*`]]);
  });
});

describe('wildcards', () => {
  const TFSEC = 'Tfsec-aws-iam-no-policy-wildcards';
  const IAM5 = 'AwsSolutions-IAM5';
  const UNBOUNDED = 'LeastPrivilege-UnboundedWrite';
  const terminate = (conditions: StatementOptions['conditions']) => plain('ec2:TerminateInstances', INSTANCES, { conditions, risk });

  test('the construct acknowledges those that are unscopable or bounded', () => {
    const subject = workload((stack) => [
      Permission.readInRegion({ actions: ['ec2:DescribeInstances'], reason }),
      terminate({ StringEquals: { 'aws:ResourceTag/owner': [deployTime(stack, 'Owner', 'alpha')] } }),
      plain('s3:GetObject', s3.Bucket.fromBucketName(stack, 'Bucket', deployTime(stack, 'Name', 'data')).arnForObjects('*')),
      plain('sqs:SendMessage', `arn:aws:sqs:${REGION}:${ACCOUNT}:jobs`),
    ]);
    expect(explainedStatements(subject).map(({ rationale }) => rationale.wildcard)).toEqual(['unscopable', 'bounded', 'bounded', undefined]);
    expect(findings(subject)).toEqual([]);
  });

  test.each<[string, Permission, string[]]>([
    ['an administrator with a stated risk', plain('*', '*', { risk }), [IAM5, TFSEC, UNBOUNDED, 'LeastPrivilege-PrivilegeEscalation', 'LeastPrivilege-PassRole']],
    ['passing any role to one service', plain('iam:PassRole', '*', { conditions: { StringEquals: { 'iam:PassedToService': ['ec2.amazonaws.com'] } } }), ['LeastPrivilege-PassRole']],
    ['making any role an administrator', plain('iam:AttachRolePolicy', '*', {
      conditions: { ArnEquals: { 'iam:PolicyARN': ['arn:aws:iam::aws:policy/AdministratorAccess'] } },
    }), [IAM5, TFSEC]],
    ['a pattern of actions on one resource', plain('s3:*', 'arn:aws:s3:::data'), [IAM5, TFSEC]],
    ['a read of every secret', Permission.readInRegion({ actions: ['secretsmanager:GetSecretValue'], reason, risk }), [IAM5, TFSEC]],
    ['a write among unscopable reads', plain(['ec2:DescribeInstances', 'ec2:TerminateInstances'], '*'), [IAM5, TFSEC, UNBOUNDED]],
    ['an action that nothing is known of', plain('newservice:Destroy', '*'), [IAM5, TFSEC]],
    ['no condition', terminate({}), [IAM5, TFSEC, UNBOUNDED]],
    ['the region alone', terminate({ StringEquals: { 'aws:RequestedRegion': [REGION] } }), [IAM5, TFSEC, UNBOUNDED]],
    ['a tag that may be absent', terminate({ StringEqualsIfExists: { 'aws:ResourceTag/owner': ['alpha'] } }), [IAM5, TFSEC, UNBOUNDED]],
    ['a negated tag', terminate({ StringNotEquals: { 'aws:ResourceTag/owner': ['beta'] } }), [IAM5, TFSEC, UNBOUNDED]],
    ['any VPC', terminate({ ArnLike: { 'ec2:Vpc': ['*'] } }), [IAM5, TFSEC, UNBOUNDED]],
    ['the prefix that every ID has', plain('ec2:TerminateInstances', INSTANCES.replace('*', 'i-*')), [IAM5, TFSEC, UNBOUNDED]],
  ])('the packs still report %s, beside a bounded statement', (_, permission, rules) => {
    const subject = workload(() => [plain('s3:GetObject', 'arn:aws:s3:::data/*'), permission]);
    expect(rulesFor(subject)).toEqual(expect.arrayContaining(rules));
  });

  test('the packs report a tag that the role can write anywhere', () => {
    const subject = workload(() => [
      Permission.changeTagged({ actions: ['ec2:TerminateInstances'], resourceTypes: ['instance'], ...OWNER }),
      plain('ec2:CreateTags', INSTANCES, { risk }),
    ]);
    expect(rulesFor(subject)).toContain('LeastPrivilege-DefeatableTagGuard');
  });

  test('an unbounded statement keeps its reason and its risk, and its author can acknowledge it', () => {
    const subject = workload(() => [plain('s3:GetBucketTagging', '*', { risk }), plain('sqs:GetQueueAttributes', '*')]);
    expect(explainedStatements(subject).map(({ policyId, rationale }) => [policyId, rationale.reason, rationale.wildcard, rationale.risk])).toEqual([
      ['UnboundedPolicy', reason, 'residual', risk],
      ['UnboundedPolicy', reason, undefined, undefined],
    ]);
    Validations.of(subject).acknowledge({ id: TFSEC, reason: risk }, { id: `${IAM5}[Resource::*]`, reason: risk });
    expect(findings(subject)).toEqual([]);
  });

  test.each<[string, string, RegExp]>([
    ['is a wildcard', Lazy.string({ produce: () => '*' }), /permissions\[0\].resources\[0\] is "\*"/],
    ['holds a wildcard', Fn.join('', ['arn:aws:s3:::', Lazy.string({ produce: () => '*' })]), /permissions\[0\].resources\[0\] is "arn:aws:s3:::\*"/],
    ['names nothing before a wildcard', `${Lazy.string({ produce: () => 'arn:aws:s3:::' })}*`, /only seemed to bound it/],
  ])('synthesis fails if a lazy value %s', (_, resource, message) => {
    expect(() => Stage.of(workload(() => [plain('s3:DeleteObject', resource)]))!.synth()).toThrow(message);
  });
});

describe('hidden dependencies', () => {
  const createVolume = Permission.createTagged({ actions: ['ec2:CreateVolume'], resourceTypes: ['volume'], ...OWNER });

  test('reads and service-linked roles are added', () => {
    const subject = workload(() => [plain('autoscaling:createautoscalinggroup', 'arn:aws:autoscaling:*:*:autoScalingGroup:*:autoScalingGroupName/a-*'),
      plain('elasticloadbalancing:RegisterTargets', `arn:aws:elasticloadbalancing:${REGION}:${ACCOUNT}:targetgroup/web/1`)]);
    expect(explainedStatements(subject).filter(({ rationale }) => rationale.neededBy).map(({ actions }) => actions[0]))
      .toEqual(['iam:CreateServiceLinkedRole', 'ec2:DescribeInstances']);
  });

  test.each<[Permission, string]>([
    [plain('iam:AddRoleToInstanceProfile', `arn:aws:iam::${ACCOUNT}:instance-profile/a`), 'also needs iam:PassRole, or it gets AccessDenied'],
    [createVolume, 'hiddenDependency:ec2:CreateVolume:customer-key]'],
    [Permission.createTagged({ actions: ['logs:CreateLogGroup'], resourceTypes: ['log-group'], ...OWNER }), 'may also need logs:TagLogGroup or logs:TagResource'],
    [Permission.createTagged({ actions: ['ec2:CreateSnapshot'], resourceTypes: ['snapshot'], ...OWNER }), 'is also authorized on its volume'],
  ])('one that cannot be added gives a warning (%#)', (permission, text) => {
    expect(warningsOf(workload(() => [permission]))).toEqual([expect.stringContaining(text)]);
  });

  test('one that another permission grants gives none', () => {
    const actions = ['CreateGrant', 'Decrypt', 'DescribeKey', 'GenerateDataKeyWithoutPlaintext', 'ReEncryptFrom', 'ReEncryptTo'].map((name) => `kms:${name}`);
    expect(warningsOf(workload((stack) => [createVolume, Permission.useKeys({ keys: [key(stack)], services: ['ec2'], actions, reason })]))).toEqual([]);
  });
});

describe('identities', () => {
  const read = () => [Permission.readInRegion({ actions: ['ec2:DescribeInstances'], reason })];
  const pods = { namespace: 'ops', serviceAccountNames: ['reaper'] };

  test('the service accounts come from the props or from the identity', () => {
    const [first, second] = [newStack(), newStack()];
    expect(workload(read, { identity: Identity.irsa(provider(first)), ...pods }, first)).toMatchObject(pods);
    expect(workload(read, { identity: Identity.irsa(provider(second), pods) }, second)).toMatchObject(pods);
  });

  test('a second construct adds its policies to the first one\'s role', () => {
    const stack = newStack();
    const first = workload(read, { identity: Identity.assumedBy(new iam.AccountRootPrincipal()) }, stack);
    new WorkloadRole(stack, 'More', { identity: Identity.existingRole(first.role), permissions: [plain('s3:GetObject', 'arn:aws:s3:::data/*')] });
    expect(statementsOf(deployedPolicies(first)).map(({ actions }) => actions)).toEqual([['ec2:DescribeInstances'], ['s3:GetObject']]);
  });

  test.each<[object, string]>([
    [{ namespace: 'ops' }, 'serviceAccountNames is missing'],
    [{ serviceAccountNames: ['reaper'] }, 'namespace is missing'],
    [{ ...pods, serviceAccountNames: [] }, 'serviceAccountNames is empty'],
    [{ ...pods, serviceAccountNames: ['*'] }, 'serviceAccountNames[0] is "*"'],
  ])('refuses %j', (props, message) => {
    expect(() => workload(read, props)).toThrow(`Test/Subject: ${message}`);
  });
});

describe('bad input', () => {
  const change = (options: object) => Permission.changeTagged({ actions: ['ec2:StopInstances'], resourceTypes: ['instance'], ...OWNER, ...options });
  const create = (actions: string[], ...resourceTypes: string[]) => Permission.createTagged({ actions, resourceTypes, ...OWNER });
  const read = (...actions: string[]) => Permission.readInRegion({ actions, reason });
  const keys = (stack: Stack, options: object) => Permission.useKeys({ keys: [key(stack)], services: ['s3'], actions: ['kms:Decrypt'], reason, ...options });
  const conditional = (conditions: any) => plain('s3:GetObject', '*', { conditions });

  test.each<[string, (stack: Stack) => unknown]>([
    [' is an object. Give what a factory of Permission returns', () => new iam.PolicyStatement()],
    [' is missing', () => Permission.statement(undefined as any)],
    ['.reason is " "', () => change({ reason: ' ' })],
    ['.reason is missing', () => change({ reason: undefined })],
    ['.risk is ""', () => change({ risk: '' })],
    ['.actions is empty', () => read()],
    ['.actions is "ec2:StopInstances", which is not a list', () => change({ actions: 'ec2:StopInstances' })],
    ['.actions[0] is "ec2:*"', () => read('ec2:*')],
    ['.actions[0] is "ec2:DescribeInstance", which is no IAM action', () => read('ec2:DescribeInstance')],
    ['.actions[0] is known only at deploy time', (stack) => plain(deployTime(stack, 'Action', '*'), '*')],
    ['.actions has ec2:TerminateInstances, which is no read', () => read('ec2:TerminateInstances')],
    ['.actions has route53:ListHostedZones, whose service answers in a region of its own', () => read('route53:ListHostedZones')],
    ['.actions has ec2:CreateTags, which could put the tag on any resource', () => create(['ec2:CreateTags'], 'instance')],
    ['.actions mixes the services ec2 and ecs', () => create(['ec2:CreateVolume', 'ecs:CreateCluster'], 'volume', 'cluster')],
    ['.resourceTypes has volume, on which ec2:CreateSnapshot never has aws:RequestTag/*', () => create(['ec2:CreateSnapshot'], 'volume')],
    ['.resourceTypes has no type of ec2:StopInstances. Choose from instance.', () => change({ resourceTypes: ['volume'] })],
    ['.resourceTypes has "volume", which none of the actions has', () => change({ resourceTypes: ['instance', 'volume'] })],
    ['.resourceTypes has no type of ec2:DescribeInstances. AWS cannot scope it', () => change({ actions: ['ec2:DescribeInstances'] })],
    ['.resourceTypes[0] is "*"', () => change({ resourceTypes: ['*'] })],
    ['.tagKey is "*"', () => change({ tagKey: '*' })],
    ['.tagKey is ""', () => change({ tagKey: '' })],
    ['.tagValues is empty', () => change({ tagValues: [] })],
    ['.tagValues[0] is "*"', () => change({ tagValues: ['*'] })],
    ['.tagValues[0] is "${aws:ResourceTag/owner}"', () => change({ tagValues: ['${aws:ResourceTag/owner}'] })],
    ['.roles is empty', () => Permission.passRoles({ roles: [], services: ['ec2.amazonaws.com'], reason })],
    ['.roles[0] is "arn:<deploy-time value>:iam::111122223333:role/*"', (stack) => Permission.passRoles({ roles: [role(stack, '*')], services: ['ec2.amazonaws.com'], reason })],
    ['.services[0] is "ec2"', (stack) => Permission.passRoles({ roles: [role(stack, 'job')], services: ['ec2'], reason })],
    ['.keys is empty', (stack) => keys(stack, { keys: [] })],
    ['.keys[0] is the alias', (stack) => keys(stack, { keys: [kms.Alias.fromAliasName(stack, 'Alias', 'alias/data')] })],
    ['.services[0] is "s3.amazonaws.com"', (stack) => keys(stack, { services: ['s3.amazonaws.com'] })],
    ['.actions has s3:GetObject, which uses no key', (stack) => keys(stack, { actions: ['s3:GetObject'] })],
    ['.resources is empty', () => plain('s3:GetObject', '*', { resources: [] })],
    ['.resources[0] is "data/*"', () => plain('s3:GetObject', 'data/*')],
    ['.conditions has "StringEqual", which is no condition operator', () => conditional({ StringEqual: { 'aws:ResourceTag/a': ['b'] } })],
    ['.conditions.StringEquals is empty', () => conditional({ StringEquals: {} })],
    ['.conditions.StringEquals is "owner"', () => conditional({ StringEquals: { owner: ['alpha'] } })],
    ['.conditions.StringLike is "aws:ResourceTag/*"', () => conditional({ StringLike: { 'aws:ResourceTag/*': ['*'] } })],
    ['.conditions.StringEquals["aws:ResourceTag/a"] is empty', () => conditional({ StringEquals: { 'aws:ResourceTag/a': [] } })],
    ['.conditions.StringEquals is an object, and not a plain map', (stack) => conditional({ StringEquals: new CfnJson(stack, 'Json', { value: {} }) })],
  ])('permissions[0]%s', (message, permission) => {
    expect(() => workload((stack) => [permission(stack)])).toThrow(`Test/Subject: permissions[0]${message}`);
  });

  test('a misspelt option, which would leave the statement wider, is an error', () => {
    expect(() => workload(() => [change({ tagValues: undefined, tagValue: 'alpha' })])).toThrow('permissions[0] has an unknown option. "tagValue" is not a prop');
  });

  test.each<[unknown, string]>([
    [[], 'is empty'],
    [undefined, 'is undefined, which is not a list'],
    [Array.from({ length: 80 }, (_, index) => plain('s3:GetObject', `arn:aws:s3:::bucket-${index}/*`)), 'makes Policy up to'],
  ])('permissions (%#)', (permissions, message) => {
    expect(() => workload(() => permissions)).toThrow(`Test/Subject: permissions ${message}`);
  });
});
