import { ACCOUNT, allow, read, when } from './support';
import { covers, StatementSet } from '../../src/policy/compare';

const GET = 's3:GetObject';
const [A, B] = ['arn:aws:s3:::a/*', 'arn:aws:s3:::b/*'];
const TEAM = 'aws:PrincipalTag/team';
const given = (operator: string, ...values: string[]) => allow(GET, A, when(operator, TEAM, ...values));
const on = (key: string, operator: string, ...values: string[]) => allow(GET, A, when(operator, key, ...values));
const trusting = (Principal: any) => ({ Effect: 'Allow', Action: 'sts:AssumeRole', Principal });
const bothWays = (first: any, second: any) => [[first, second], [second, first]]
  .map(([outer, inner]) => covers(read(...[outer].flat()), read(...[inner].flat())));
const [instance, template] = ['instance', 'launch-template'].map((type) => `arn:aws:ec2:*:*:${type}/*`);

test.each<[string, any, any]>([
  ['order and case', allow([GET, 's3:PutObject'], [A, B]), allow(['S3:putobject', GET], [B, A])],
  ['grouping', allow([GET, 's3:PutObject'], [A, B]), [allow('s3:PutObject', [A, B]), allow(GET, A), allow(GET, B)]],
  ['grouping of condition values', given('StringEquals', 'x', 'y'), [given('StringEquals', 'y'), given('StringEquals', 'x')]],
  ['a statement that another covers', allow('s3:Get*'), [allow('s3:Get*'), given('StringEquals', 'x')]],
  ['pairs that grant nothing', allow(['ec2:StopInstances', 'ec2:DeleteLaunchTemplate'], [instance, template]), [allow('ec2:StopInstances', instance), allow('ec2:DeleteLaunchTemplate', template)]],
  ['a wildcard for each part of an ARN\'s form', ...['*', '*/*'].map((end) => allow('elasticloadbalancing:RegisterTargets', `arn:aws:elasticloadbalancing:*:*:targetgroup/${end}`)) as [any, any]],
  ['EC2\'s own key for a tag', ...['ec2', 'aws'].map((prefix) => allow('ec2:Stop*', '*', when('StringEquals', `${prefix}:ResourceTag/a`, 'x'))) as [any, any]],
  ['a short ARN', allow('sqs:*', 'arn:aws:sqs'), allow('sqs:*', 'arn:aws:sqs:*:*:*')],
  ['a wildcard for the partition', allow(GET, 'arn:*:s3:::a/*'), allow(GET, 'arn:<AWS::Partition>:s3:::a/*')],
  ['the order of wildcards', allow(GET, 'arn:aws:s3:::a/*?'), allow(GET, 'arn:aws:s3:::a/?*')],
  ['StringLike without a wildcard', given('StringLike', 'x'), given('StringEquals', 'x')],
  ['ArnEquals for ArnLike', on('aws:SourceArn', 'ArnEquals', A), on('aws:SourceArn', 'ArnLike', A)],
  ['two tests of presence', given('StringLike', '*'), given('Null', 'false')],
  ['IfExists on a negation', given('StringNotEquals', 'x'), given('StringNotEqualsIfExists', 'x')],
  ['an account\'s ID and its root', trusting({ AWS: ACCOUNT }), trusting({ AWS: `arn:aws:iam::${ACCOUNT}:root` })],
  ['two spellings of anyone', trusting('*'), trusting({ AWS: '*' })],
])('%s is no difference', (_, first, second) => {
  expect(bothWays(first, second)).toEqual([true, true]);
});

test.each<[string, any, any]>([
  ['a wildcard action', allow('s3:Get*', A), allow(GET, A)],
  ['a * for a ?', allow(GET, A), allow(GET, 'arn:aws:s3:::a/?')],
  ['a * for a variable', allow(GET, A), allow(GET, 'arn:aws:s3:::a/${aws:username}')],
  ['a * for a deploy-time name', allow(GET, 'arn:aws:s3:::*'), allow(GET, 'arn:aws:s3:::<App/Bucket>/*')],
  ['a * after a deploy-time ARN', allow(GET, '<App/Bucket.Arn>/*'), allow(GET, '<App/Bucket.Arn>/logs/*')],
  ['NotAction', { Effect: 'Allow', NotAction: 'iam:*', Resource: A }, allow(GET, A)],
  ['a shorter NotResource', { Effect: 'Allow', Action: GET, NotResource: A }, { Effect: 'Allow', Action: GET, NotResource: [A, B] }],
  ['no condition', allow(GET, A), given('StringEquals', 'x')],
  ['a value more', given('StringEquals', 'x', 'y'), given('StringEquals', 'x')],
  ['a pattern', given('StringLike', 'x*'), given('StringEquals', 'x')],
  ['a wildcard that was a character', given('StringLike', 'x*'), given('StringEquals', 'x*')],
  ['any case', given('StringEqualsIgnoreCase', 'X'), given('StringEquals', 'x')],
  ['an excluded value less', given('StringNotEquals', 'x'), given('StringNotLike', 'x*')],
  ['an exclusion for a value', given('StringNotEquals', 'x'), given('StringEquals', 'y')],
  ['presence for a value', given('Null', 'false'), given('StringEquals', 'x')],
  ['IfExists', given('StringEqualsIfExists', 'x'), given('StringEquals', 'x')],
  ['IfExists for absence', given('StringEqualsIfExists', 'x'), given('Null', 'true')],
  ['ForAllValues on a single value', given('ForAllValues:StringEquals', 'x'), given('StringEquals', 'x')],
  ['one list for two', on('aws:TagKeys', 'ForAllValues:StringEquals', 'x', 'y'), ['x', 'y'].map((key) => on('aws:TagKeys', 'ForAllValues:StringEquals', key))],
  ['any value for all', on('aws:TagKeys', 'ForAnyValue:StringEquals', 'x'), allow(GET, A, { ...when('ForAllValues:StringEquals', 'aws:TagKeys', 'x'), ...when('Null', 'aws:TagKeys', 'false') })],
  ['a higher limit', on('s3:max-keys', 'NumericLessThan', '100'), on('s3:max-keys', 'NumericLessThanEquals', '99')],
  ['a limit that is included', on('s3:max-keys', 'NumericLessThanEquals', '9'), on('s3:max-keys', 'NumericLessThan', '9')],
  ['a later date', on('aws:CurrentTime', 'DateLessThan', '2027-01-01T00:00:00Z'), on('aws:CurrentTime', 'DateLessThan', '2026-01-01T00:00:00Z')],
  ['a larger block', on('aws:SourceIp', 'IpAddress', '10.0.0.0/8'), on('aws:SourceIp', 'IpAddress', '10.1.0.0/16')],
  ['a smaller excluded block', on('aws:SourceIp', 'NotIpAddress', '10.1.0.0/16'), on('aws:SourceIp', 'NotIpAddress', '10.0.0.0/8')],
  ['an account for its role', trusting({ AWS: ACCOUNT }), trusting({ AWS: `arn:aws:iam::${ACCOUNT}:role/a` })],
  ['an account\'s callers for one role', { ...trusting('*'), Condition: when('StringEquals', 'aws:PrincipalAccount', ACCOUNT) }, trusting({ AWS: `arn:aws:iam::${ACCOUNT}:role/a` })],
  ['a pattern of roles for one', { ...trusting({ AWS: ACCOUNT }), Condition: when('ArnLike', 'aws:PrincipalArn', 'arn:aws:iam::*:role/a*') }, trusting({ AWS: `arn:aws:iam::${ACCOUNT}:role/a` })],
  ['anyone', trusting('*'), trusting({ Service: 'ec2.amazonaws.com' })],
  ['always for sometimes', allow(GET, A), { ...allow(GET, A), onlyIf: ['<Env> is "dev"'] }],
  ['no conditions for deploy-time ones', allow(GET, A), allow(GET, A, '<Conditions>')],
])('%s is wider', (_, wide, narrow) => {
  expect(bothWays(wide, narrow)).toEqual([true, false]);
});

test.each<[string, any, any]>([
  ['two deploy-time values', allow(GET, '<App/A.Arn>/*'), allow(GET, '<App/B.Arn>/*')],
  ['two variables', allow(GET, 'arn:aws:s3:::a/${aws:username}'), allow(GET, 'arn:aws:s3:::a/${aws:userid}')],
  ['all of a list and any of it', on('aws:TagKeys', 'ForAllValues:StringEquals', 'x'), on('aws:TagKeys', 'ForAnyValue:StringEquals', 'x')],
  ['opposite limits', on('s3:max-keys', 'NumericLessThan', '9'), on('s3:max-keys', 'NumericGreaterThan', '1')],
  ['a tag\'s key of another service and the global one', on('ec2:ResourceTag/a', 'StringEquals', 'x'), on('aws:ResourceTag/a', 'StringEquals', 'x')],
  ['two accounts', trusting({ AWS: ACCOUNT }), trusting({ AWS: '444455556666' })],
])('of %s neither covers the other', (_, first, second) => {
  expect(bothWays(first, second)).toEqual([false, false]);
});

test('what lies beyond a set is given in parts', () => {
  const [statement] = read(allow([GET, 's3:PutObject'], [A, B]));
  const parts = new StatementSet(read(allow(GET), allow('s3:*', A))).beyond(statement);
  expect(parts).toMatchObject([{ actions: ['s3:PutObject'], resources: [B] }]);
});
