import { allow, appOf, deny, document, inline, role } from './templates';
import { readTemplates } from '../../src/app-model/from-templates';
import { evaluate } from '../../src/policy/evaluate';
import { equals, getAtt, IS_NOT_PROD, IS_PROD, join, ref, resource, when } from '../template/functions';

const Bucket = resource('AWS::S3::Bucket', { BucketName: 'b' });
const holder = (PolicyDocument: unknown) => appOf({ S: { Bucket, R: role({ Policies: [{ PolicyDocument }] }) } }).principals[0];
const brief = (PolicyDocument: unknown) => holder(PolicyDocument).statements.map(({ effect, actions, notActions, resources, onlyIf }) => (
  [`${effect} ${actions.join() || `not ${notActions}`} on ${resources}`, ...onlyIf]
));

test.each<[string, unknown, unknown[]]>([
  ['a statement under a condition', document(when('IsProd', deny('a:A'))), [['Deny a:A on *', IS_PROD]]],
  ['a document under a condition', when('IsProd', document(allow('a:A')), document(allow('a:B'))), [['Allow a:A on *', IS_PROD], ['Allow a:B on *', IS_NOT_PROD]]],
  ['one action under a condition', document(deny(['a:A', when('IsProd', 'a:B')])), [['Deny a:A on *'], ['Deny a:B on *', IS_PROD]]],
  [
    'an action and a resource under one condition',
    document(allow(when('IsProd', 'a:A', 'a:B'), when('IsNotProd', 'x', 'y'))),
    [['Allow a:A on y', IS_PROD], ['Allow a:B on x', IS_NOT_PROD]],
  ],
  [
    'an exclusion under a condition',
    document({ Effect: 'Allow', NotAction: ['a:A', when('IsProd', 'a:B')], Resource: '*' }),
    [['Allow not a:A,a:B on *', IS_PROD], ['Allow not a:A on *', IS_NOT_PROD]],
  ],
  ['an effect under a condition', document({ ...allow('a:A'), Effect: when('IsProd', 'Deny', 'Allow') }), [['Deny a:A on *', IS_PROD], ['Allow a:A on *', IS_NOT_PROD]]],
  ['conditions in a parameter', document(allow('a:A', '*', { Condition: { Bool: ref('Env') } })), [['Allow a:A on *', 'the conditions in <S/Env> hold']]],
  ['a single statement', { Statement: allow('a:A', getAtt('Bucket')) }, [['Allow a:A on arn:aws:s3:::b']]],
  ['JSON text', join('{"Statement":[{"Effect":"Allow","Action":"a:A","Resource":"', getAtt('Bucket'), '"}]}'), [['Allow a:A on arn:aws:s3:::b']]],
])('%s', (_, PolicyDocument, expected) => {
  expect(brief(PolicyDocument)).toEqual(expected);
  const { statements } = holder(PolicyDocument);
  expect(statements.filter(({ policy, written }) => !policy.written.statements.includes(written))).toEqual([]);
});

test('a statement keeps the spelling of its own template beside the linked one', () => {
  const [statement] = holder(document(allow('s3:GetObject', join(getAtt('Bucket'), '/', ref('AWS::Region'))))).statements;
  expect([statement.resources, statement.written.resources]).toEqual([['arn:aws:s3:::b/us-west-2'], ['<Bucket.Arn>/<AWS::Region>']]);
});

test.each<[string, unknown]>([
  ['a document', ref('Env')],
  ['a list of statements', { Statement: ref('Env') }],
  ['a statement', document(ref('Env'))],
  ['text that is no JSON', '{"Statement":'],
  ['an object that is no document', { statement: [allow('*')] }],
])('%s that cannot be read leaves every request unknown', (_, PolicyDocument) => {
  expect(evaluate(holder(PolicyDocument).permissions, { action: 's3:GetObject', resource: 'arn:aws:s3:::b/k' }).verdict).toBe('unknown');
});

describe('under many conditions', () => {
  const numbers = Array.from({ length: 30 }, (_, n) => n);
  const read = (statement: object) => readTemplates({
    S: {
      Parameters: { P: { Type: 'String' } },
      Conditions: Object.fromEntries(numbers.map((n) => [`C${n}`, equals(ref('P'), `${n}`)])),
      Resources: { R: role(inline(statement)) },
    },
  }).principals[0];
  const chosen = numbers.map((n) => when(`C${n}`, `a:A${n}`));

  test('each entry of a list is read by itself', () => {
    expect(read(allow(chosen)).statements.map(({ actions, onlyIf }) => [actions, onlyIf])).toEqual(numbers.map((n) => [[`a:A${n}`], [`<S/P> is "${n}"`]]));
  });

  test('exclusions, which cannot be, are unread', () => {
    expect(read({ Effect: 'Allow', NotAction: chosen, Resource: '*' })).toMatchObject({ statements: [], hasUnreadPolicies: true });
  });
});

test.each<[string, unknown, string, string]>([
  ['looks like a placeholder', document(allow('s3:GetObject', 'arn:aws:s3:::<Bucket>/*')), 'arn:aws:s3:::b/k', 'implicit-deny'],
  ['looks like a variable in an old document', { Statement: [allow('s3:GetObject', 'arn:aws:s3:::b/${aws:username}')] }, 'arn:aws:s3:::b/me', 'implicit-deny'],
  ['is a variable', document(allow('s3:GetObject', 'arn:aws:s3:::b/${aws:username}')), 'arn:aws:s3:::b/me', 'allow'],
])('text that %s', (_, PolicyDocument, arn, verdict) => {
  expect(evaluate(holder(PolicyDocument).permissions, { action: 's3:GetObject', resource: arn, context: { 'aws:username': 'me' } }).verdict).toBe(verdict);
});
