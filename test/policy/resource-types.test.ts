import { findAction } from '../../src/policy/actions/action-table';
import { fieldsOf } from '../../src/policy/arns';
import { coversEvery, mayMatch, namesNoResource, shareResource } from '../../src/policy/resource-types';

const typeOf = (action: string, name: string) => findAction(action)!.resourceTypes.find((type) => type.name === name)!;
const TYPES = { instance: typeOf('ec2:StopInstances', 'instance'), bucket: typeOf('s3:ListBucket', 'bucket'), role: typeOf('iam:PassRole', 'role') };

test.each<[string, keyof typeof TYPES, 'every' | 'some' | 'no']>([
  ['*', 'instance', 'every'],
  ['arn:*', 'instance', 'every'],
  ['arn:<AWS::Partition>:ec2:<AWS::Region>:<AWS::AccountId>:instance/*', 'instance', 'every'],
  ['arn:aws:ec2:*:instance/*', 'instance', 'every'],
  ['arn:aws:ec2:*:volume/*', 'instance', 'no'],
  ['arn:aws:ec2:*:*:<Resource>', 'instance', 'some'],
  ['<App/Instance.Arn>', 'instance', 'some'],
  ['arn:aws:s3:::?*', 'bucket', 'every'],
  ['arn:aws:s3:::<App/Bucket>', 'bucket', 'some'],
  ['arn:aws:s3:::<App/Bucket>/*', 'bucket', 'no'],
  ['arn:aws:iam::*:role/${aws:PrincipalTag/team}-*', 'role', 'some'],
  ['arn:aws:iam:us-west-2:*:role/a', 'role', 'no'],
])('%s matches of the type %s %s', (entry, type, extent) => {
  expect(coversEvery(entry, TYPES[type]) ? 'every' : mayMatch(entry, TYPES[type]) ? 'some' : 'no').toBe(extent);
});

test('an ARN names no resource if it has only a type', () => {
  expect(['arn:aws:ec2:*:*:vpc/vpc-*', 'arn:aws:s3:::*/*', 'arn:aws:s3:::logs/*', 'arn:aws:ec2:*:*:vpc/<Vpc>'].map(namesNoResource)).toEqual([true, true, false, false]);
});

test('a colon in an unknown part ends no field', () => {
  expect(fieldsOf('arn:<AWS::Partition>:logs:<AWS::Region>::log-group:a:*'))
    .toEqual({ partition: '<AWS::Partition>', service: 'logs', region: '<AWS::Region>', account: '', resource: 'log-group:a:*' });
});

test('different deploy-time values share no resource', () => {
  const role = (name: string) => `arn:aws:iam::<AWS::AccountId>:role/${name}`;
  expect(['<App/A>', '*', '<App/B>', 'a'].map((name) => shareResource(role('<App/A>'), role(name)))).toEqual([true, true, false, false]);
  expect(['<App/A.Arn>', '<App/B.Arn>'].map((other) => shareResource('<App/A.Arn>', other))).toEqual([true, false]);
});
