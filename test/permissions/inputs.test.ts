import { Aws, CfnDynamicReference, CfnDynamicReferenceService, Fn, Lazy, Stack, Stage } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as ssm from 'aws-cdk-lib/aws-ssm';
import { Identity, ImageRegistryUser, MachineApiRole } from '../../src';
import { newStack, role } from '../support/world';

type Overrides = (stack: Stack) => object;

function synthesize(overrides: Overrides) {
  const stack = newStack();
  new MachineApiRole(stack, 'Subject', { infrastructureId: 'alpha', identity: Identity.ec2(), nodeRoles: [role(stack, 'node')], ...overrides(stack) });
  return Stage.of(stack)!.synth();
}

const nodeRole = (arn: string): Overrides => (stack) => ({ nodeRoles: [iam.Role.fromRoleArn(stack, 'Nodes', arn)] });

describe('a value that is known in part', () => {
  test.each<[string, Overrides]>([
    ['infrastructureId is "<deploy-time value>-*"', () => ({ infrastructureId: Fn.join('-', [Aws.STACK_NAME, '*']) })],
    ['infrastructureId is "<deploy-time value>?"', () => ({ infrastructureId: Lazy.string({ produce: () => `${Aws.STACK_NAME}?` }) })],
    ['infrastructureId is "${!aws:username}"', () => ({ infrastructureId: Fn.sub('${!aws:username}') })],
    ['nodeRoles[0] is "arn:aws:iam::<deploy-time value>:role/*"', nodeRole(Fn.sub('arn:aws:iam::${AWS::AccountId}:role/*'))],
    ['nodeRoles[0] is "arn:aws:iam::<deploy-time value>:role/*"', nodeRole(Fn.sub('arn:aws:iam::${Id}:role/*', { Id: Aws.ACCOUNT_ID }))],
    ['nodeRoles[0] is "arn:<deploy-time value>:iam::111122223333:role/"', (stack) => ({ nodeRoles: [iam.Role.fromRoleName(stack, 'Nodes', '')] })],
  ])('is refused: %s', (message, overrides) => {
    expect(() => synthesize(overrides)).toThrow(message);
  });

  test.each([
    ['${AWS::StackName}-x7k2p', Fn.sub('${AWS::StackName}-x7k2p')],
    ['{{resolve:ssm:/cluster/id}}', new CfnDynamicReference(CfnDynamicReferenceService.SSM, '/cluster/id').toString()],
  ])('reaches the template as %s', (text, infrastructureId) => {
    expect(JSON.stringify(synthesize(() => ({ infrastructureId })).stacks[0].template)).toContain(text);
  });
});

test('a name from a context lookup lets the synthesis pass that asks the CLI for it', () => {
  const { manifest } = synthesize((stack) => ({ infrastructureId: ssm.StringParameter.valueFromLookup(stack, '/cluster/id') }));
  expect(manifest.missing).toMatchObject([{ props: { parameterName: '/cluster/id' } }]);
});

test('a boundary that is not a policy is refused, and not dropped', () => {
  const permissionsBoundary: any = 'arn:aws:iam::111122223333:policy/boundary';
  const message = `permissionsBoundary is "${permissionsBoundary}"`;
  expect(() => synthesize(() => ({ permissionsBoundary }))).toThrow(message);
  expect(() => new ImageRegistryUser(newStack(), 'Subject', { infrastructureId: 'alpha', permissionsBoundary })).toThrow(message);
});
