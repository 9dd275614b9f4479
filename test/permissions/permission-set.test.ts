import { allOf, equals, requestTag } from '../../src/permissions/conditions';
import { Environment } from '../../src/permissions/environment';
import { HIDDEN_DEPENDENCIES } from '../../src/permissions/hidden-dependencies';
import { PermissionSetDefinition, permissionSet } from '../../src/permissions/permission-set';
import { regionalReads } from '../../src/permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../src/permissions/statement';
import { actionExists } from '../support/iam-data';

const env = new Environment({ partition: 'aws', region: 'us-west-2', account: '111122223333', knownPartition: 'aws' });

function call(action: string, rest: Partial<Grant> = {}): Grant {
  return { actions: [action], resources: ['*'], reason: 'A test needs it.', ...rest };
}

function complete(statements: Grant[], ruledOut: PermissionSetDefinition['ruledOut'] = {}) {
  return permissionSet(env, { policies: { Policy: statements }, ruledOut }).policies.Policy;
}

function granted(statements: readonly Grant[]) {
  return statements.filter((statement) => !statement.off).flatMap((statement) => statement.actions);
}

const noGroups = { 'elb-v2-security-groups': 'None.', 'elb-classic-default-group': 'Never.' };

test('a load balancer brings the reads and the linked role that ELB needs', () => {
  const statements = complete([call('elasticloadbalancing:CreateLoadBalancer')], noGroups);
  expect(granted(statements)).toEqual(expect.arrayContaining(['ec2:DescribeAccountAttributes', 'ec2:DescribeAddresses', 'iam:CreateServiceLinkedRole']));
  expect(statements.find(({ actions }) => actions.includes('iam:CreateServiceLinkedRole'))!.conditions)
    .toEqual(equals('iam:AWSServiceName', 'elasticloadbalancing.amazonaws.com'));
});

test('a dependency is off with the call that needs it, and names the same prop', () => {
  const statements = complete(whenOn('balancing', false, [call('elasticloadbalancing:CreateLoadBalancer')]), noGroups);
  expect(granted(statements)).toEqual([]);
  expect(statements.find(({ actions }) => actions.includes('ec2:DescribeAccountAttributes'))!.prop).toBe('balancing');
});

test('a read that another feature holds back is granted all the same, and only once', () => {
  const statements = complete([
    ...whenOn('other', false, [regionalReads(env, ['ec2:DescribeSubnets'], 'Another feature.'), call('elasticloadbalancing:SetSubnets')]),
    call('elasticloadbalancing:AttachLoadBalancerToSubnets'),
    call('elasticloadbalancing:SetIpAddressType'),
  ]);
  expect(granted(statements).filter((action) => action === 'ec2:DescribeSubnets')).toHaveLength(1);
});

test('a dependency that needs a scope cannot be forgotten, nor left behind a prop that is off', () => {
  const fill = call('iam:AddRoleToInstanceProfile');
  expect(() => complete([fill])).toThrow('iam:AddRoleToInstanceProfile needs iam:PassRole');
  expect(() => complete([fill, ...whenOn('roles', false, [call('iam:PassRole')])])).toThrow('needs iam:PassRole');
  expect(granted(complete([fill, call('iam:PassRole')]))).toEqual(['iam:AddRoleToInstanceProfile', 'iam:PassRole']);
});

test('demanding tags on creation needs the right to tag', () => {
  expect(() => complete([call('ec2:CreateVpc', { conditions: requestTag('owner', 'us') })])).toThrow('needs ec2:CreateTags');
  expect(granted(complete([call('ec2:CreateVpc')]))).toEqual(['ec2:CreateVpc']);
});

test('a circumstance is ruled out or left to a prop, never ignored', () => {
  const create = call('ec2:CreateLaunchTemplate');
  expect(() => complete([create])).toThrow('rule out \'ssm-image\'');
  expect(granted(complete([create], { 'ssm-image': 'Never.' }))).toEqual(create.actions);
  expect(granted(complete([create, ...whenGiven('parameters', [], () => [call('ssm:GetParameters')])]))).toEqual(create.actions);
});

test('every action in the table exists', async () => {
  for (const action of new Set(HIDDEN_DEPENDENCIES.flatMap(({ calls, needs }) => [...calls, ...needs]))) {
    expect([action, await actionExists(action)]).toEqual([action, true]);
  }
});

test('a statement names the prop that holds it back', () => {
  const nested = (outer: boolean, inner: boolean) => whenOn('outer', outer, whenOn('inner', inner, [call('s3:GetObject')]))[0];
  expect(nested(true, true)).toMatchObject({ prop: 'inner', off: false });
  expect(nested(true, false)).toMatchObject({ prop: 'inner', off: true });
  expect(nested(false, true)).toMatchObject({ prop: 'outer', off: true });
});

test('merging conditions never drops one', () => {
  expect(allOf(equals('a', '1'), undefined, equals('b', ['2']))).toEqual({ StringEquals: { a: '1', b: '2' } });
  expect(() => allOf(equals('a', '1'), equals('a', '2'))).toThrow('one would replace the other');
});
