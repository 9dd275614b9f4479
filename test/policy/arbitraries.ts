// Policies and requests from a vocabulary so small that they often meet.
import fc from 'fast-check';
import { ACCOUNT } from './support';

const oneOf = <T>(...values: T[]) => fc.constantFrom(...values);
const someOf = <T>(values: T[]) => fc.uniqueArray(oneOf(...values), { minLength: 1, maxLength: 2 });

const instance = (id: string, region = 'us-west-2') => `arn:aws:ec2:${region}:${ACCOUNT}:instance/${id}`;
const role = (name: string, account = ACCOUNT) => `arn:aws:iam::${account}:role/${name}`;

const CALLS = [
  ...['ec2:StopInstances', 'ec2:StartInstances'].flatMap((action) => [instance('i-a'), instance('i-ab'), instance('i-a', 'eu-west-1')].map((resource) => ({ action, resource }))),
  ...['s3:GetObject', 's3:PutObject'].flatMap((action) => ['b/a/x', 'b/ab/x', 'c/a'].map((key) => ({ action, resource: `arn:aws:s3:::${key}` }))),
];
const ACTIONS = ['*', '*', 'ec2:*', 's3:*', 'EC2:stop*', 'ec2:St??Instances', 'ec2:StartInstances', 's3:*Object', 's3:GetObject'];
const RESOURCES = [
  '*', '*', instance('*'), instance('i-a'), instance('i-?'), instance('i-a*', '*'), instance('*', 'eu-*'), 'arn:aws:ec2:*:*:*', 'arn:*:s3:::*', 'arn:aws:s3:::b/*',
  'arn:aws:s3:::B/*', 'arn:aws:s3:::*/x', 'arn:aws:s3:::b/${aws:PrincipalTag/team}/*', 'arn:aws:s3:::b/${aws:PrincipalTag/team, \'a\'}/*',
];

const TEXT = ['StringEquals', 'StringNotEquals', 'StringLike', 'StringNotLike', 'StringEqualsIgnoreCase', 'StringNotEqualsIgnoreCase'];
const ORDER = ['Equals', 'NotEquals', 'LessThan', 'LessThanEquals', 'GreaterThan', 'GreaterThanEquals'];
const WORDS = ['a', 'A', 'ab', 'b'];
const DATES = ['2026-01-01T00:00:00Z', '2026-06-01T12:00:00Z', '2027-01-01T00:00:00Z'];

/** For each key: its operators, the values of policies, and those of requests. */
const KEYS: Record<string, [string[], string[], string[]]> = {
  'aws:PrincipalTag/team': [TEXT, [...WORDS, 'a*', '?', '*'], WORDS],
  'aws:PrincipalTag/owner': [TEXT, [...WORDS, '${aws:PrincipalTag/team}', '${aws:PrincipalTag/team}*', 'a${*}'], [...WORDS, 'a*']],
  'aws:CalledVia': [TEXT, [...WORDS, 'a*', '*'], WORDS],
  'aws:SourceArn': [['ArnLike', 'ArnEquals', 'ArnNotLike', 'ArnNotEquals', 'StringLike'], [role('a'), role('a*'), role('a', '*'), 'arn:*:*:*:*:*'], [role('a'), role('ab'), role('a', '444455556666')]],
  'aws:MultiFactorAuthAge': [ORDER.map((name) => `Numeric${name}`), ['1', '10', '9'], ['1', '9', '10', '11']],
  'aws:TokenIssueTime': [ORDER.map((name) => `Date${name}`), DATES, DATES],
  'aws:SourceIp': [['IpAddress', 'NotIpAddress'], ['10.0.0.0/8', '10.1.0.0/16', '10.1.2.3/32', '0.0.0.0/0', '2001:db8::/32'], ['10.1.2.3', '10.2.0.1', '192.0.2.1', '2001:db8::1', '2001:db9::1']],
  'aws:SecureTransport': [['Bool'], ['true', 'false'], ['true', 'false']],
};
const MULTI_VALUED = 'aws:CalledVia';

export function conditionOn(key: string) {
  const [operators, values] = KEYS[key];
  const prefix = key === MULTI_VALUED ? oneOf('ForAllValues:', 'ForAnyValue:') : oneOf('', '', '', 'ForAllValues:', 'ForAnyValue:');
  return fc.oneof(
    { weight: 6, arbitrary: fc.tuple(fc.tuple(prefix, oneOf(...operators), oneOf('', '', 'IfExists')).map((parts) => parts.join('')), someOf(values)) },
    { weight: 1, arbitrary: fc.tuple(fc.constant('Null'), oneOf(['true'], ['false'])) },
  ).map(([operator, listed]) => ({ operator, key, values: [...listed] }));
}

export const condition = fc.oneof(...Object.keys(KEYS).map(conditionOn));

export const statement = (effect = oneOf('Allow', 'Allow', 'Allow', 'Deny')) => fc.tuple(
  effect, oneOf('Action', 'Action', 'Action', 'NotAction'), someOf(ACTIONS), oneOf('Resource', 'Resource', 'Resource', 'NotResource'), someOf(RESOURCES),
  fc.array(condition, { maxLength: 2 }),
).map(([Effect, actionElement, actions, resourceElement, resources, conditions]): any => ({
  Effect,
  [actionElement]: actions,
  [resourceElement]: resources,
  ...conditions.length > 0 && { Condition: Object.fromEntries(conditions.map(({ operator, key, values }) => [operator, { [key]: values }])) },
}));

export const context = fc.record(
  Object.fromEntries(Object.entries(KEYS).map(([key, [, , values]]) => [key, key === MULTI_VALUED ? someOf(values) : oneOf(...values)])),
  { requiredKeys: [], noNullPrototype: true },
) as fc.Arbitrary<Record<string, string | string[]>>;

export const request = fc.tuple(oneOf(...CALLS), context).map(([call, keys]) => ({ ...call, context: keys, absentKeys: ['*'] }));

/** The same cases on every run. `PROPERTY_RUNS=100` multiplies them. */
export const seeded = (numRuns: number) => ({ seed: 20261225, numRuns: numRuns * Number(process.env.PROPERTY_RUNS ?? 1) });
