import { cut, getAtt, importValue, IS_NOT_PROD, IS_PROD, join, ref, resource, when, WITH_ENV } from './functions';
import { stackOf } from './stacks';
import { clausesOf, NOTHING_ASSUMED } from '../../src/template/cases';
import { Linker } from '../../src/template/linker';
import { Stack } from '../../src/template/stack';

const IAM = 'arn:aws:iam::111122223333:';
const exported = (Name: unknown, Value: unknown) => ({ Value, Export: { Name } });

const producer = stackOf('S', {
  ...WITH_ENV,
  Mappings: { M: { dev: { r: '*' }, prod: { r: 'a' } } },
  Resources: {
    Named: resource('AWS::IAM::Role', { RoleName: 'nodes', Path: '/k8s/' }),
    Role: resource('AWS::IAM::Role'),
    Bucket: resource('AWS::S3::Bucket'),
    Queue: resource('AWS::SQS::Queue', { QueueName: join('q-', ref('AWS::Region')) }),
    Issuer: resource('AWS::IAM::OIDCProvider'),
    Writer: resource('Custom::CrossRegionExportWriter', { WriterProps: { exports: { '/cdk/exports/U/Name': ref('Named') } } }),
    Inner: resource('AWS::CloudFormation::Stack', { Parameters: { Given: getAtt('Named'), List: 'a, b', Looked: '/name' } }),
  },
  Outputs: {
    Arn: exported('S:Role', getAtt('Role')),
    Both: exported('S:Both', { 'Fn::Join': ['||', ['a', '*']] }),
    Chosen: exported('S:Chosen', when('IsProd', 'a', '*')),
    ByStackName: exported({ 'Fn::Sub': '${AWS::StackName}-Name' }, ref('Named')),
  },
});
const nested = stackOf('S/Inner', {
  Parameters: {
    Given: { Type: 'String' },
    List: { Type: 'CommaDelimitedList' },
    Left: { Type: 'String', Default: '*' },
    Looked: { Type: 'AWS::SSM::Parameter::Value<String>' },
  },
  Resources: { Key: resource('AWS::KMS::Key') },
  Outputs: { Key: { Value: getAtt('Key') } },
}, { parent: { stack: producer, logicalId: 'Inner' } });
const consumer = stackOf('T', {});
const elsewhere = (more: Partial<Stack>) => stackOf('U', {}, more);

function link(from: Stack, value: unknown, stacks = [producer, nested, consumer]) {
  const linker = new Linker([...new Set([...stacks, from])]);
  return linker.cases(from, NOTHING_ASSUMED, (scope) => scope.resolve(value)).map((found) => [found.value, ...clausesOf(found.assumed)]);
}

test.each<[string, Stack, unknown, unknown]>([
  ['a named role\'s name', producer, ref('Named'), 'nodes'],
  ['a named role\'s ARN', producer, getAtt('Named'), `${IAM}role/k8s/nodes`],
  ['the ARN of a role with no name', producer, getAtt('Role'), `${IAM}role/<S/Role>`],
  ['a bucket\'s objects', producer, { 'Fn::Sub': '${Bucket.Arn}/*' }, 'arn:aws:s3:::<S/Bucket>/*'],
  ['a name that is built from others', producer, getAtt('Queue'), 'arn:aws:sqs:us-west-2:111122223333:q-us-west-2'],
  ['an attribute that no name tells', producer, getAtt('Role', 'RoleId'), '<S/Role.RoleId>'],
  ['a parameter', producer, ref('Env'), '<S/Env>'],
  ['the issuer in a provider\'s ARN', producer, cut(1, ':oidc-provider/', ref('Issuer')), '<part of S/Issuer>'],
  ['a nested stack\'s output', producer, getAtt('Inner', 'Outputs.Key'), 'arn:aws:kms:us-west-2:111122223333:key/<S/Inner/Key>'],
  ['a parameter that the parent passes', nested, ref('Given'), `${IAM}role/k8s/nodes`],
  ['a list that the parent passes', nested, ref('List'), ['a', 'b']],
  ['a parameter that the parent leaves at its default', nested, ref('Left'), '*'],
  ['a parameter that names another in SSM', nested, ref('Looked'), '<S/Inner/Looked>'],
  ['an import', consumer, importValue('S:Role'), `${IAM}role/<S/Role>`],
  ['an imported list', consumer, { 'Fn::Split': ['||', importValue('S:Both')] }, ['a', '*']],
  ['an export that is named after its stack', consumer, importValue('S-Name'), 'nodes'],
  ['the name that the CDK cuts from an ARN', consumer, cut(1, '/', cut(5, ':', importValue('S:Role'))), '<S/Role>'],
  ['an output by its stack\'s name', consumer, { 'Fn::GetStackOutput': { StackName: 'S', OutputName: 'Arn' } }, `${IAM}role/<S/Role>`],
  ['a reference that synthesis has not yet exported', consumer, ref('Named'), 'nodes'],
  ['an import from another stage in the account', elsewhere({ stage: 'Prod' }), importValue('S-Name'), 'nodes'],
  ['a value that the CDK carries to another region', elsewhere({ region: 'eu-west-1' }), getAtt('Reader', '/cdk/exports/U/Name'), 'nodes'],
  ['an import in another account', elsewhere({ account: '999999999999' }), importValue('S-Name'), '<Import:S-Name>'],
  ['an import in another region', elsewhere({ region: 'eu-west-1' }), importValue('S-Name'), '<Import:S-Name>'],
  ['an import in a stage with no account', elsewhere({ stage: 'Prod', account: undefined }), importValue('S-Name'), '<Import:S-Name>'],
  ['a region that the stack does not know', elsewhere({ region: undefined }), join(ref('AWS::Region'), ref('AWS::Partition')), '<AWS::Region>aws'],
  ['branches that are equal', producer, when('IsProd', 'a', 'a'), 'a'],
])('%s', (_, from, value, expected) => {
  expect(link(from, value)).toEqual([[expected]]);
});

test('a choice in another stack comes with its condition', () => {
  expect(link(consumer, importValue('S:Chosen'))).toEqual([['a', IS_PROD], ['*', IS_NOT_PROD]]);
});

test('a condition has one truth throughout a value', () => {
  expect(link(producer, join(when('IsProd', 'a', 'b'), when('IsNotProd', 'c', 'd')))).toEqual([['ad', IS_PROD], ['bc', IS_NOT_PROD]]);
});

test('each entry of a mapping comes with its key', () => {
  expect(link(producer, { 'Fn::FindInMap': ['M', ref('Env'), 'r'] })).toEqual([['*', '<S/Env> is "dev"'], ['a', IS_PROD]]);
});

test('two pieces of one unknown value differ', () => {
  expect(link(producer, cut(0, '/', ref('Env')))).not.toEqual(link(producer, cut(1, '/', ref('Env'))));
});

test('constructs with odd IDs keep placeholders of their own, and print as references', () => {
  const stack = stackOf('S', { Resources: { A: resource('AWS::S3::Bucket'), B: resource('AWS::S3::Bucket'), C: resource('AWS::S3::Bucket') } }, {
    paths: new Map([['A', 'S/a*/Resource'], ['B', 'S/a?/Resource'], ['C', 'S/Logs/Resource']]),
  });
  const linker = new Linker([stack]);
  expect(linker.text(stack, ref('A'))).toMatch(/^<S\/a_#\w+>$/);
  expect(linker.text(stack, ref('A'))).not.toBe(linker.text(stack, ref('B')));
  expect(linker.print(linker.text(stack, join(getAtt('C'), '/*')))).toBe('<S/Logs.Arn>/*');
});

test('references that form a cycle or multiply end as unknown', () => {
  const stack = stackOf('S', { Resources: { A: resource('AWS::IAM::Role', { RoleName: join(...Array(9).fill(ref('A'))) }) } });
  const nestedCuts = Array.from({ length: 40 }).reduce((inner) => cut(1, '/', inner), ref('P'));
  expect(link(stack, ref('A'), [])).toEqual([[expect.stringContaining('<Cases.')]]);
  expect(link(stack, nestedCuts, [])).toEqual([[expect.stringMatching(/^<[^<>]+>$/)]]);
});
