import { equals, IS_NOT_PROD, IS_PROD, not, ref, resource, WITH_ENV } from './functions';
import { stackOf } from './stacks';
import { clausesOf } from '../../src/template/cases';
import { Linker } from '../../src/template/linker';
import { Stack } from '../../src/template/stack';

const [TRUE, FALSE, PROD] = [equals('a', 'a'), equals('a', 'b'), { Condition: 'IsProd' }];

function existenceUnder(expression: unknown, conditions: object = {}, more: Partial<Stack> = {}) {
  const json = { ...WITH_ENV, Conditions: { ...WITH_ENV.Conditions, ...conditions, C: expression }, Resources: { R: resource('T', {}, { Condition: 'C' }) } };
  const stack = stackOf('S', json, more);
  const assumed = new Linker([stack]).existence(stack, 'R');
  return assumed ? clausesOf(assumed) : 'never';
}

test.each<[string, unknown, unknown]>([
  ['equal literals', equals(true, 'true'), []],
  ['different literals', FALSE, 'never'],
  ['the stack\'s own region', equals(ref('AWS::Region'), 'us-west-2'), []],
  ['another account', equals(ref('AWS::AccountId'), '999999999999'), 'never'],
  ['the stack\'s name, which a deployment may change', equals(ref('AWS::StackName'), 'S'), ['<S/AWS::StackName> is "S"']],
  ['a parameter', PROD, [IS_PROD]],
  ['a parameter on the right', equals('prod', ref('Env')), [IS_PROD]],
  ['a negation', not(PROD), [IS_NOT_PROD]],
  ['two negations', not({ Condition: 'IsNotProd' }), [IS_PROD]],
  ['And with a true operand', { 'Fn::And': [TRUE, PROD] }, [IS_PROD]],
  ['And with a false operand', { 'Fn::And': [PROD, FALSE] }, 'never'],
  ['Or with a true operand', { 'Fn::Or': [PROD, TRUE] }, []],
  ['Or of open operands, in any order', { 'Fn::Or': [PROD, equals(ref('Env'), 'dev')] }, [`(<S/Env> is "dev" or ${IS_PROD})`]],
  ['a condition that is not defined', { Condition: 'Missing' }, ['Missing holds']],
  ['a condition that is defined by itself', not({ Condition: 'C' }), ['not (C holds)']],
])('a resource under %s', (_, expression, expected) => {
  expect(existenceUnder(expression)).toEqual(expected);
});

test('a stack without a region leaves a condition on it open', () => {
  expect(existenceUnder(equals(ref('AWS::Region'), 'us-west-2'), {}, { region: undefined })).toEqual(['<AWS::Region> is "us-west-2"']);
});

test('conditions that double at each step stay short', () => {
  const doubling = Array.from({ length: 60 }, (_, n) => [`D${n + 1}`, { 'Fn::Or': [{ Condition: `D${n}` }, not({ Condition: `D${n}` })] }]);
  expect(existenceUnder({ Condition: 'D60' }, { D0: PROD, ...Object.fromEntries(doubling) })[0].length).toBeLessThan(500);
});

test('a nested stack\'s condition holds for all that is in it', () => {
  const parent = stackOf('S', { ...WITH_ENV, Resources: { Inner: resource('AWS::CloudFormation::Stack', {}, { Condition: 'IsProd' }) } });
  const nested = stackOf('S/Inner', { Resources: { R: resource('T') } }, { parent: { stack: parent, logicalId: 'Inner' } });
  expect(clausesOf(new Linker([parent, nested]).existence(nested, 'R')!)).toEqual([IS_PROD]);
});
