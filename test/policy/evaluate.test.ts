import { ACCOUNT, allow, deny, read, when } from './support';
import { holds } from '../../src/policy/conditions';
import { describeMissing, evaluate } from '../../src/policy/evaluate';
import { Request } from '../../src/policy/request';
import { asWritten, hasPlaceholder, literal, UNKNOWN, withoutVariables } from '../../src/policy/text';

const STOP = 'ec2:StopInstances';
const instance = (id: string) => `arn:aws:ec2:us-west-2:${ACCOUNT}:instance/${id}`;
const TEAM = 'aws:ResourceTag/team';
const ours = allow(STOP, '*', when('StringEquals', TEAM, 'ops'));
const decide = (statements: any[], request: Partial<Request> = {}, more = {}) => (
  evaluate({ statements: read(...statements), ...more }, { action: STOP, resource: instance('i-1'), ...request })
);

describe('a resource', () => {
  const QUEUE = `arn:aws:sqs:us-west-2:${ACCOUNT}:jobs`;

  test.each<[string, string | undefined, string]>([
    ['arn:aws:sqs', QUEUE, 'allow'],
    ['arn:aws:sqs:*', QUEUE, 'allow'],
    ['arn:aws:sns', QUEUE, 'implicit-deny'],
    ['arn:aws:sqs:*:*:Jobs', QUEUE, 'implicit-deny'],
    ['arn:aws:sqs:*:*:*', '*', 'implicit-deny'],
    ['arn:aws:ec2:*:instance/*', instance('i-1'), 'allow'],
    ['arn:aws:logs:*:*:/app/*', `arn:aws:logs:us-west-2:${ACCOUNT}:log-group:/app/a`, 'unknown'],
    [instance('i-*'), instance('*'), 'implicit-deny'],
    ['*', undefined, 'allow'],
    [instance('*'), undefined, 'unknown'],
    [instance('*'), instance(UNKNOWN), 'allow'],
    [instance('i-1'), instance(UNKNOWN), 'unknown'],
    [instance('j*'), instance(`i-${UNKNOWN}`), 'implicit-deny'],
    ['arn:aws:ec2:*:*:volume/*', instance(UNKNOWN), 'implicit-deny'],
    [instance(UNKNOWN), instance(UNKNOWN), 'unknown'],
    ['arn:aws:sqs:<AWS::Region>:*:jobs', QUEUE, 'unknown'],
    ['arn:aws:sqs:<AWS::Region>:*:mail', QUEUE, 'implicit-deny'],
    ['<App/Queue.Arn>', QUEUE, 'unknown'],
    ['<App/Bucket.Arn>/*', '<App/Bucket.Arn>/a', 'allow'],
    [literal('arn:aws:s3:::b/<name>'), 'arn:aws:s3:::b/x', 'implicit-deny'],
    [literal('arn:aws:s3:::b/<name>'), literal('arn:aws:s3:::b/<name>'), 'allow'],
    ['arn:aws:s3:::b/${aws:username}/*', 'arn:aws:s3:::b/ann/x', 'allow'],
    ['arn:aws:s3:::b/${aws:username}/*', 'arn:aws:s3:::b/bob/x', 'implicit-deny'],
    ['arn:aws:s3:::b/${aws:userid}/*', 'arn:aws:s3:::b/ann/x', 'unknown'],
    ['arn:aws:s3:::b/${aws:PrincipalTag/star}', 'arn:aws:s3:::b/x', 'implicit-deny'],
    ['arn:aws:s3:::b/${aws:PrincipalTag/none}*', 'arn:aws:s3:::b/x', 'implicit-deny'],
    ['arn:aws:s3:::b/${aws:PrincipalTag/none, \'x\'}', 'arn:aws:s3:::b/x', 'allow'],
    [withoutVariables('arn:aws:s3:::b/${aws:username}'), 'arn:aws:s3:::b/ann', 'implicit-deny'],
    [withoutVariables('arn:aws:s3:::b/${aws:username}'), 'arn:aws:s3:::b/${aws:username}', 'allow'],
  ])('%s on %s is %s', (entry, resource, verdict) => {
    const context = { 'aws:UserName': 'ann', 'aws:PrincipalTag/star': '*' };
    expect(decide([allow(STOP, entry)], { resource, context, absentKeys: ['aws:PrincipalTag/*'] }).verdict).toBe(verdict);
  });

  test('with a variable that has no value is left out by no NotResource', () => {
    expect(decide([allow('*'), { Effect: 'Deny', Action: '*', NotResource: instance('${aws:username}') }], { absentKeys: ['*'] }).verdict).toBe('explicit-deny');
  });
});

test.each<[string, string[], string[] | undefined, boolean | undefined]>([
  ['StringEquals', ['a'], undefined, undefined],
  ['StringEquals', ['a'], [UNKNOWN], undefined],
  ['StringEquals', ['a*'], ['ab'], false],
  ['StringEquals', ['a${*}'], ['a*'], true],
  ['StringEquals', ['<Name>'], ['a'], undefined],
  ['StringEquals', ['x-<Name>'], ['a'], false],
  ['StringEquals', ['a'], ['a', 'b'], undefined],
  ['StringEquals', ['c'], ['a', 'b'], false],
  ['StringNotEquals', ['${aws:username}'], ['a'], true],
  ['StringLike', ['*'], [UNKNOWN], true],
  ['StringLike', ['*'], [''], true],
  ['StringLike', ['*'], undefined, undefined],
  ['StringLikeIfExists', ['*'], undefined, true],
  ['ForAllValues:StringEquals', ['a'], ['a', UNKNOWN], undefined],
  ['ForAllValues:StringEquals', ['a'], ['b', UNKNOWN], false],
  ['ForAnyValue:StringEquals', ['a'], ['a', UNKNOWN], true],
  ['ForAnyValue:StringNotEquals', ['a'], [], false],
  ['ForAnyValue:StringEqualsIfExists', ['a'], [], undefined],
  ['Null', ['false'], [UNKNOWN], true],
  ['Null', ['TRUE'], [], true],
  ['ArnLike', ['arn:aws:iam::*:role/a'], ['role/a'], false],
  ['ArnLike', ['arn:aws:iam::*'], [`arn:aws:iam::${ACCOUNT}:role/a`], undefined],
  ['ArnEquals', ['<App/Role.Arn>'], ['<App/Role.Arn>'], true],
  ['NumericLessThan', ['1.5'], ['1.25'], true],
  ['NumericLessThan', ['<Size>'], ['1'], undefined],
  ['NumericEquals', ['1'], ['one'], undefined],
  ['DateLessThan', ['2026-01-01T00:00:00+01:00'], ['2025-12-31T23:30:00'], false],
  ['DateEquals', ['2026-01-01'], ['1767225600'], true],
  ['IpAddress', ['0.0.0.0/0'], ['192.0.2.1'], true],
  ['IpAddress', ['0.0.0.0/0'], ['2001:db8::1'], false],
  ['IpAddress', ['192.0.2.1'], ['192.0.2.1'], true],
  ['IpAddress', ['192.0.2.0/33'], ['192.0.2.1'], undefined],
  ['NotIpAddress', ['::ffff:192.0.2.0/120'], ['0:0:0:0:0:ffff:c000:2ff'], false],
  ['BinaryEquals', ['QQ=='], ['qq=='], false],
  ['bool', ['True'], ['true'], true],
  ['StringStartsWith', ['a'], ['a'], undefined],
])('%s %j for %j is %s', (operator, values, actual, truth) => {
  expect(holds({ operator, key: 'k', values }, actual, () => [])).toBe(truth);
});

describe('a key', () => {
  const cluster = allow(STOP, '*', when('StringEquals', 'aws:ResourceTag/cluster/<Name>', 'owned'));

  test.each<[string, any, Partial<Request>, string]>([
    ['of which nothing is said', ours, {}, 'unknown'],
    ['in another case', ours, { context: { 'AWS:resourcetag/Team': 'ops' } }, 'allow'],
    ['with no values', ours, { context: { [TEAM]: [] } }, 'implicit-deny'],
    ['among those that are absent', ours, { absentKeys: ['aws:ResourceTag/*'] }, 'implicit-deny'],
    ['that is excepted from them', ours, { absentKeys: ['*'], unknownKeys: ['*:ResourceTag/*'] }, 'unknown'],
    ['named like a member of every object', allow(STOP, '*', when('Null', 'constructor', 'true')), { context: {}, absentKeys: ['*'] }, 'allow'],
    ['with an unknown part that may be a known key', cluster, { context: { 'aws:ResourceTag/cluster/a': 'owned' }, absentKeys: ['*'] }, 'unknown'],
    ['with an unknown part that cannot', cluster, { context: { [TEAM]: 'owned' }, absentKeys: ['*'] }, 'implicit-deny'],
    ['with a part that is filled in', cluster, { context: { 'aws:ResourceTag/cluster/a': 'owned' }, placeholders: { '<Name>': 'a' } }, 'allow'],
    ['with the same unknown part', cluster, { context: { 'aws:ResourceTag/cluster/<Name>': 'owned' } }, 'allow'],
  ])('%s', (_, statement, request, verdict) => {
    expect(decide([statement], request).verdict).toBe(verdict);
  });
});

describe('doubt counts against the policy', () => {
  const onlyIf = ['<Env> is "prod"'];
  const existence = [{ kind: 'existence', name: onlyIf[0] }];

  test.each<[string, any[], object, string, object[]]>([
    ['an Allow that may exist', [{ ...allow('*'), onlyIf }], {}, 'unknown', existence],
    ['beside one that does', [{ ...allow('*'), onlyIf }, allow(STOP)], {}, 'allow', []],
    ['a Deny that may exist', [allow('*'), { ...deny('*'), onlyIf }], {}, 'unknown', existence],
    ['with no Allow', [{ ...deny('*'), onlyIf }], {}, 'implicit-deny', []],
    ['a boundary that may exist', [allow('*')], { boundary: { statements: [], onlyIf } }, 'unknown', existence],
    ['and would allow', [allow('*')], { boundary: { statements: read(allow('*')), onlyIf } }, 'allow', []],
    ['a boundary that was not read', [allow('*')], { boundary: { statements: [], unread: ['fence'] } }, 'unknown', [{ kind: 'policy', name: 'fence' }]],
    ['a policy that was not read', [allow('*')], { unread: ['extra'] }, 'unknown', [{ kind: 'policy', name: 'extra' }]],
    ['beside a Deny', [deny('*')], { unread: ['extra'] }, 'explicit-deny', []],
    ['a tag that is not known', [ours], {}, 'unknown', [{ kind: 'key', name: TEAM }]],
    ['a deploy-time action', [allow('ec2:<Verb>')], {}, 'unknown', [{ kind: 'placeholder', name: '<Verb>' }]],
    ['a deploy-time resource', [allow(STOP, '<Target>')], {}, 'unknown', [{ kind: 'placeholder', name: '<Target>' }]],
    ['a variable', [allow(STOP, instance('${aws:userid}'))], {}, 'unknown', [{ kind: 'key', name: 'aws:userid' }]],
    ['deploy-time conditions', [allow(STOP, '*', '<Conditions>')], {}, 'unknown', [{ kind: 'placeholder', name: 'the Condition of a statement' }]],
  ])('%s', (_, statements, more, verdict, missing) => {
    expect(decide(statements, {}, more)).toMatchObject({ verdict, missing });
  });

  test('what is missing reads as a phrase', () => {
    expect(decide([ours, allow(STOP, instance('i-1'))], { resource: undefined }).missing.map(describeMissing)).toEqual([`the value of ${TEAM}`, 'the exact resource']);
  });
});

test('a decision gives the statements that made it', () => {
  const [[wide, other, refusal], [fence]] = [read(allow('ec2:*'), allow('s3:*'), deny('ec2:Terminate*')), read(allow('ec2:Stop*'))];
  const by = (action: string) => evaluate({ statements: [wide, other, refusal], boundary: { statements: [fence] } }, { action });
  expect(by(STOP).deciding).toEqual([wide, fence]);
  expect(by('ec2:TerminateInstances')).toMatchObject({ verdict: 'explicit-deny', isByBoundary: false, deciding: [refusal] });
  expect(by('ec2:StartInstances')).toMatchObject({ verdict: 'implicit-deny', isByBoundary: true, deciding: [] });
});

test('a refusal gives the Allows that came nearest, and what failed', () => {
  const { nearMisses } = decide([allow(STOP, instance('i-2')), allow('s3:*'), ours], { context: { [TEAM]: 'dev' } });
  expect(nearMisses).toMatchObject([{ resource: true, conditions: [{ condition: { key: TEAM }, holds: false, actual: ['dev'] }] }, { resource: false }]);
});

test.each<[object, string, string, string]>([
  [{ Principal: '*' }, 'Service', 'ec2.amazonaws.com', 'allow'],
  [{ Principal: { AWS: ACCOUNT } }, 'AWS', `arn:aws:iam::${ACCOUNT}:role/a`, 'allow'],
  [{ Principal: { AWS: `arn:aws:iam::${ACCOUNT}:root` } }, 'AWS', 'arn:aws:iam::444455556666:role/a', 'implicit-deny'],
  [{ Principal: { AWS: `arn:aws:iam::${ACCOUNT}:role/a` } }, 'AWS', `arn:aws:sts::${ACCOUNT}:assumed-role/a/session`, 'allow'],
  [{ Principal: { AWS: `arn:aws:iam::${ACCOUNT}:role/team/a` } }, 'AWS', `arn:aws:sts::${ACCOUNT}:assumed-role/b/session`, 'implicit-deny'],
  [{ Principal: { AWS: '<App/Role.Arn>' } }, 'AWS', `arn:aws:iam::${ACCOUNT}:role/a`, 'unknown'],
  [{ Principal: { Service: 'ec2.amazonaws.com' } }, 'Federated', 'ec2.amazonaws.com', 'implicit-deny'],
  [{ NotPrincipal: { Service: 'ec2.amazonaws.com' } }, 'Service', 'ec2.amazonaws.com', 'implicit-deny'],
])('%j for %s %s is %s', (element, type, id, verdict) => {
  expect(decide([{ Effect: 'Allow', Action: STOP, ...element }], { principal: { type, id } }).verdict).toBe(verdict);
});

test('a user\'s text stays text, also when it is joined to more', () => {
  const text = literal('a<b') + literal('c> <d>');
  expect([hasPlaceholder(text), asWritten(text)]).toEqual([false, 'a<bc> <d>']);
});
