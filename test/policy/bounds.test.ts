import { ACCOUNT, allow, deny, read, when } from './support';
import { findAction } from '../../src/policy/actions/action-table';
import { isWithheld, reachesEvery } from '../../src/policy/bounds';
import { pinsCaller } from '../../src/policy/callers';
import { evaluate } from '../../src/policy/evaluate';
import { findManagedPolicy, managedPolicyArns } from '../../src/policy/managed/managed-policies';

const STOP = 'ec2:StopInstances';
const TEAM = 'aws:ResourceTag/team';
const instances = (place: string, id = '*') => `arn:aws:ec2:${place}:instance/${id}`;
const onlyIf = ['<Env> is "prod"'];

/** Whether the first statement reaches every resource of its action's first type. */
function reaches(written: any[], { action: name = STOP, boundary }: { action?: string; boundary?: any } = {}) {
  const [statements, action] = [read(...written), findAction(name)!];
  const type = action.resourceTypes.find(({ isRequired }) => isRequired) ?? action.resourceTypes.at(-1)!;
  return reachesEvery({ statements, boundary, home: { partition: 'aws', account: ACCOUNT } }, { allow: statements[0], action, type });
}

describe('a write reaches every resource', () => {
  test.each([
    '*', 'arn:aws:ec2', instances('*:*'), instances(`us-west-2:${ACCOUNT}`, 'i-*'), instances('*:*', 'i-0*'), instances('*:*', `i-${'?'.repeat(17)}`), instances('*:*', '?*'),
    'arn:aws:ec2:*:*:*/i-*',
  ])('on %s', (entry) => {
    expect(reaches([allow(STOP, entry)])).toBe(true);
  });

  test.each([
    ['elasticfilesystem:DeleteFileSystem', 'arn:aws:elasticfilesystem:*:*:file-system/fs-*'],
    ['route53:DeleteHostedZone', 'arn:aws:route53:::hostedzone/Z*'],
    ['cloudfront:DeleteDistribution', 'arn:aws:cloudfront::*:distribution/E*'],
    ['elasticmapreduce:TerminateJobFlows', 'arn:aws:elasticmapreduce:*:*:cluster/j-*'],
  ])('with %s on %s', (action, entry) => {
    expect(reaches([allow(action, entry)], { action })).toBe(true);
  });

  test.each([
    [STOP, instances('*:*', 'i-0123456789abcdef0')],
    [STOP, instances('*:*', '<App/Instance>')],
    ['ec2:DeletePlacementGroup', 'arn:aws:ec2:*:*:placement-group/alpha-*'],
    ['secretsmanager:DeleteSecret', 'arn:aws:secretsmanager:*:*:secret:alpha-??????'],
    ['autoscaling:SetDesiredCapacity', 'arn:aws:autoscaling:*:*:autoScalingGroup:*:autoScalingGroupName/alpha'],
    ['s3:PutObject', 'arn:aws:s3:::alpha/*'],
  ])('but not with %s on %s', (action, entry) => {
    expect(reaches([allow(action, entry)], { action })).toBe(false);
  });

  test.each<[boolean | undefined, any]>([
    [true, when('StringEquals', 'ec2:RootDeviceType', 'ebs')],
    [true, when('StringEquals', 'ec2:InstanceType', 't3.micro')],
    [true, when('StringEquals', 'ec2:MetadataHttpEndpoint', 'enabled')],
    [true, when('StringEquals', 'ec2:AvailabilityZoneId', 'usw2-az1')],
    [true, when('StringEquals', 'ec2:Owner', ACCOUNT)],
    [true, when('StringEquals', 'aws:RequestedRegion', 'us-west-2')],
    [true, when('Bool', 'ec2:EbsOptimized', 'true')],
    [true, when('StringLike', 'ec2:InstanceID', 'i-*')],
    [true, when('StringLike', 'ec2:InstanceID', 'i-0123456789abcdef0', '*')],
    [true, when('StringEquals', 'ec2:InstanceID', '${ec2:InstanceID}')],
    [true, when('Null', 'ec2:InstanceID', 'false')],
    [true, when('ArnLike', 'ec2:InstanceProfile', 'arn:aws:iam::*:instance-profile/*')],
    [true, when('StringLike', 'kms:ViaService', '*.amazonaws.com')],
    [true, when('StringLike', 'aws:ResourceTag/Name', '*')],
    [false, when('StringLike', 'aws:ResourceTag/Name', 'alpha-*')],
    [true, when('StringEquals', 'ec2:Owner', 'self')],
    [true, when('StringLike', 'ec2:Vpc', '*vpc*')],
    [true, when('StringLike', 'sns:Endpoint', '*@*')],
    [true, when('StringLike', 'cloudformation:TemplateUrl', 'https://*')],
    [false, when('StringLike', 'sns:Endpoint', '*@example.com')],
    [false, when('StringLike', 'ec2:Vpc', '*vpc/vpc-0123456789abcdef0')],
    [true, when('StringEqualsIfExists', TEAM, 'ops')],
    [true, when('StringNotEquals', TEAM, 'ops')],
    [true, when('ForAllValues:StringEquals', TEAM, 'ops')],
    [false, when('StringEquals', TEAM, 'ops')],
    [false, when('Null', TEAM, 'false')],
    [false, when('StringEquals', 'ec2:InstanceID', 'i-0123456789abcdef0')],
    [false, when('ArnLike', 'ec2:InstanceProfile', 'arn:aws:iam::*:instance-profile/alpha-*')],
    [false, when('StringLike', 'kms:ViaService', 'ec2.*.amazonaws.com')],
    [undefined, when('StringEquals', '<Key>', 'ops')],
    [undefined, '<Conditions>'],
  ])('is %s under %j', (truth, condition) => {
    expect(reaches([allow(STOP, '*', condition)])).toBe(truth);
  });

  test.each<[boolean, any]>([
    [false, deny('ec2:*')],
    [false, deny(STOP, instances(`*:${ACCOUNT}`))],
    [false, deny(STOP, 'arn:*:ec2:*:*:*')],
    [false, deny(STOP, '*', when('StringNotEquals', TEAM, 'ops'))],
    [false, deny(STOP, '*', when('Null', TEAM, 'true'))],
    [false, { Effect: 'Deny', Action: STOP, NotResource: instances('*:*', 'i-0123456789abcdef0') }],
    [true, deny(STOP, instances('eu-west-1:*'))],
    [true, deny(STOP, instances('*:444455556666'))],
    [true, deny(STOP, 'arn:aws-cn:ec2:*:*:*')],
    [true, deny(STOP, '<Protected>')],
    [true, deny(STOP, '*', when('StringEquals', TEAM, 'ops'))],
    [true, deny(STOP, '*', when('ForAnyValue:StringNotEquals', TEAM, 'ops'))],
    [true, deny(STOP, '*', when('StringNotEquals', 'ec2:MetadataHttpTokens', 'required'))],
    [true, deny(STOP, '*', when('StringNotLike', 'ec2:InstanceID', 'i-*'))],
    [true, deny(STOP, '*', '<Conditions>')],
    [true, { ...deny('*'), onlyIf }],
    [true, { Effect: 'Deny', Action: STOP, NotResource: instances('us-west-2:*') }],
  ])('is %s beside %j', (truth, statement) => {
    expect(reaches([allow(STOP), statement])).toBe(truth);
  });

  test('unless a Deny has the same region, or exists whenever it does', () => {
    expect(reaches([allow(STOP, instances('<AWS::Region>:*')), deny(STOP, instances('<AWS::Region>:*'))])).toBe(false);
    expect(reaches([{ ...allow(STOP), onlyIf }, { ...deny(STOP), onlyIf }])).toBe(false);
  });

  test('in other accounts too, where it is to assume a role', () => {
    const own = (action: string) => reaches([allow(action), deny(action, `arn:aws:iam::${ACCOUNT}:role/*`)], { action });
    expect([own('sts:AssumeRole'), own('iam:PassRole')]).toEqual([true, false]);
  });

  test('through NotResource, unless that leaves the type out', () => {
    expect([instances('*:*', 'i-1'), instances('*:*')].map((NotResource) => reaches([{ Effect: 'Allow', Action: STOP, NotResource }]))).toEqual([true, false]);
  });

  test.each<[boolean, any[], object?]>([
    [false, [allow('s3:*')]],
    [false, [allow('*', '*', when('StringEquals', TEAM, 'ops'))]],
    [false, [allow('*'), deny('ec2:*')]],
    [true, [allow('ec2:*')]],
    [true, [{ Effect: 'Allow', NotAction: 'iam:*', Resource: '*' }]],
    [true, [allow('s3:*')], { onlyIf }],
    [true, [], { unread: ['fence'] }],
  ])('is %s inside the boundary %j %j', (truth, statements, more = {}) => {
    expect(reaches([allow(STOP)], { boundary: { statements: read(...statements), ...more } })).toBe(truth);
  });
});

test('an action is withheld only on what a Deny or the boundary surely takes', () => {
  const role = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;
  const statements = read(deny('iam:*', role('admin-*')));
  expect(['admin-a', 'admin-*', 'a*', 'app'].map((name) => isWithheld({ statements }, 'iam:PassRole', role(name)))).toEqual([true, true, false, false]);
  expect(isWithheld({ statements: [], boundary: { statements: read(allow('s3:*')) } }, 'iam:PassRole', '*')).toBe(true);
});

describe('a caller is pinned', () => {
  const anyone = (Condition?: any, Effect = 'Allow') => ({ Effect, Action: 'sts:AssumeRole', Principal: '*', Condition });

  test.each<[boolean, string, string, string]>([
    [true, 'StringEquals', 'aws:PrincipalAccount', ACCOUNT],
    [true, 'StringEquals', 'aws:PrincipalAccount', '${aws:ResourceAccount}'],
    [true, 'StringEquals', 'aws:PrincipalOrgID', '<OrgId>'],
    [true, 'ForAnyValue:StringLike', 'aws:PrincipalOrgPaths', 'o-abc/*'],
    [true, 'ArnLike', 'aws:PrincipalArn', `arn:aws:iam::${ACCOUNT}:role/deploy-*`],
    [true, 'ArnLike', 'aws:SourceArn', 'arn:aws:s3:::logs'],
    [true, 'StringLike', 'aws:userid', 'AROAEXAMPLE:*'],
    [false, 'ArnLike', 'aws:PrincipalArn', 'arn:aws:iam::*:role/deploy'],
    [false, 'StringLike', 'aws:PrincipalArn', '*deploy'],
    [false, 'ArnLike', 'aws:SourceArn', 'arn:aws:s3:::logs-*'],
    [false, 'StringLike', 'aws:PrincipalAccount', '1111*'],
    [false, 'StringLike', 'aws:PrincipalOrgID', 'o-*'],
    [false, 'StringLike', 'aws:userid', '*:ann'],
    [false, 'StringEquals', 'aws:PrincipalAccount', '${aws:PrincipalAccount}'],
    [false, 'StringEqualsIfExists', 'aws:PrincipalOrgID', 'o-abc'],
    [false, 'ForAllValues:StringLike', 'aws:PrincipalOrgPaths', 'o-abc/*'],
    [false, 'StringNotEquals', 'aws:PrincipalAccount', ACCOUNT],
    [false, 'Null', 'aws:PrincipalOrgID', 'false'],
    [false, 'StringEquals', 'aws:PrincipalTag/team', 'ops'],
    [false, 'StringEquals', 'aws:ResourceAccount', ACCOUNT],
    [false, 'StringEquals', 'sts:ExternalId', 'secret'],
    [false, 'IpAddress', 'aws:SourceIp', '192.0.2.0/24'],
  ])('%s by %s %s %s', (truth, operator, key, value) => {
    expect(pinsCaller(read(anyone(when(operator, key, value)))[0])).toBe(truth);
  });

  test('by a Deny of everyone else', () => {
    const pinned = (key: string) => pinsCaller(read(anyone())[0], read(anyone(when('StringNotEquals', key, 'o-abc'), 'Deny')));
    expect([pinned('aws:PrincipalOrgID'), pinned('aws:PrincipalTag/org')]).toEqual([true, false]);
  });
});

describe('an AWS managed policy', () => {
  const arnOf = (name: string, partition = 'aws') => `arn:${partition}:iam::aws:policy/${name}`;

  test.each([
    ['AdministratorAccess', 'iam:CreateUser', 'allow'],
    ['PowerUserAccess', 'iam:CreateUser', 'implicit-deny'],
    ['PowerUserAccess', 'ec2:TerminateInstances', 'allow'],
    ['AWSDenyAll', 's3:GetObject', 'explicit-deny'],
    ['AmazonEKS_CNI_Policy', 'ec2:AttachNetworkInterface', 'allow'],
    ['service-role/AWSLambdaBasicExecutionRole', 'logs:PutLogEvents', 'allow'],
    ['service-role/AmazonEBSCSIDriverPolicy', 'ec2:DeleteVolume', 'unknown'],
  ])('%s on %s is %s', (name, action, verdict) => {
    expect(evaluate({ statements: findManagedPolicy(arnOf(name))! }, { action }).verdict).toBe(verdict);
  });

  test('names the ARNs of its own partition', () => {
    expect(findManagedPolicy(arnOf('AmazonEKS_CNI_Policy', 'aws-cn'))!.flatMap(({ resources }) => resources)).toContain('arn:aws-cn:ec2:*:*:network-interface/*');
  });

  test('is unknown if the table lacks it, or if it is the account\'s own', () => {
    expect([arnOf('NoSuchPolicy'), arnOf('constructor'), `arn:aws:iam::${ACCOUNT}:policy/AdministratorAccess`].map(findManagedPolicy)).toEqual([undefined, undefined, undefined]);
  });

  test('has actions and resources in each statement', () => {
    const statements = managedPolicyArns().flatMap((arn) => findManagedPolicy(arn)!);
    expect(statements.filter((s) => s.actions.length + s.notActions.length === 0 || s.resources.length + s.notResources.length === 0)).toEqual([]);
  });
});
