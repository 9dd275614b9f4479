import { cut, getAtt, importValue, join, NO_VALUE, ref, resource, when } from './functions';
import { alternatives, entries, parseJson } from '../../src/template/intrinsics';

const template = {
  Mappings: { Buckets: { dev: { name: 'a' }, prod: { name: 'b' } } },
  Resources: { Json: resource('Custom::AWSCDKCfnJson', { Value: join('{"', ref('Issuer'), ':sub":"me"}') }) },
};
const UNKNOWN_PIECE = expect.stringMatching(/^<Fn::Select\.\w+>$/);

test.each<[string, unknown, unknown[]]>([
  ['a reference', ref('Bucket'), ['<Bucket>']],
  ['an attribute', getAtt('Bucket'), ['<Bucket.Arn>']],
  ['an attribute in one text', { 'Fn::GetAtt': 'Bucket.Arn' }, ['<Bucket.Arn>']],
  ['an import', importValue('Net:Vpc'), ['<Import:Net:Vpc>']],
  ['no value', NO_VALUE, [undefined]],
  ['both branches', when('C', 'a', when('D', 'b')), ['a', 'b', undefined]],
  ['a join of branches', join('x', when('C', 'a', 'b'), ref('P')), ['xa<P>', 'xb<P>']],
  ['a substitution', { 'Fn::Sub': ['${a}/${B.Arn}/${!c}', { a: 'x' }] }, ['x/<B.Arn>/${c}']],
  ['a split around a placeholder', { 'Fn::Split': [':', join('a:', ref('AWS::Region'))] }, [['a', '<AWS::Region>']]],
  ['a piece before any unknown part', cut(0, '/', join('a/', ref('P'))), ['a']],
  ['a piece that an unknown part may shift', cut(1, '/', join(ref('P'), '/a')), [UNKNOWN_PIECE]],
  ['a wildcard that may be shifted', cut(1, '/', join(ref('P'), '/*')), ['*']],
  ['a position beyond the list', { 'Fn::Select': [2, ['a']] }, [UNKNOWN_PIECE]],
  ['an unknown position', { 'Fn::Select': [ref('P'), ['a', 'b']] }, ['a', 'b']],
  ['a mapping', { 'Fn::FindInMap': ['Buckets', 'prod', 'name'] }, ['b']],
  ['a mapping with an unknown key', { 'Fn::FindInMap': ['Buckets', ref('P'), 'name'] }, ['a', 'b']],
  ['a mapping with a key under a condition', { 'Fn::FindInMap': ['Buckets', when('C', 'dev', 'prod'), 'name'] }, ['a', 'b']],
  ['a mapping\'s default', { 'Fn::FindInMap': ['Buckets', ref('P'), 'name', { DefaultValue: '*' }] }, ['a', 'b', '*']],
  ['CfnJson', getAtt('Json', 'Value'), [{ '<Issuer>:sub': 'me' }]],
  ['a dynamic reference', 'a{{resolve:ssm:name}}', [expect.stringMatching(/^a<resolve\.\w+>$/)]],
  ['a function that it does not know', { 'Fn::Cidr': [] }, [expect.stringMatching(/^<Fn::Cidr\.\w+>$/)]],
  ['an object that is no function', { Ref: 'a', Other: 1 }, [{ Ref: 'a', Other: 1 }]],
])('the alternatives of %s', (_, value, expected) => {
  expect(alternatives(value, template)).toEqual(expected);
});

test('entries are those of every branch and inner list', () => {
  expect(entries(['a', when('C', ['b', when('D', 'c')]), NO_VALUE])).toEqual(['a', 'b', 'c']);
});

test('JSON text may have a placeholder for a whole value', () => {
  expect(parseJson('{"a":<Prod/List>,"b":"<x> \\"<y>"}')).toEqual({ a: '<Prod/List>', b: '<x> "<y>' });
  expect(parseJson('{"a":')).toBeUndefined();
});
