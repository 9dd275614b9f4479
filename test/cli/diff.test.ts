import { Fn, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { run } from './run';
import { ACCOUNT, ec2Arn } from './samples';
import { env, json, karpenter, synth, synthApp } from './synth';

describe('diff', () => {
  type Statement = Record<string, unknown>;
  const allow = (Action: string | string[], Resource: string | string[], Condition?: object): Statement => ({ Effect: 'Allow', Action, Resource, Condition });
  const trusting = (...Service: string[]) => ({ Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service } }] });
  const roleWith = (statements: Statement[], more: Partial<iam.CfnRoleProps> = {}) => synth((stack) => new iam.CfnRole(stack, 'Role', {
    assumeRolePolicyDocument: trusting('ec2.amazonaws.com'),
    policies: [{ policyName: 'a', policyDocument: { Statement: statements } }],
    ...more,
  }));
  const verdict = async (before: string, after: string) => {
    const { exitCode, stdout } = await run(['diff', before, after, '--fail-on-widening']);
    return exitCode === 1 ? 'wider' : stdout === 'No change in what is granted.\n' ? 'same' : stdout.endsWith('none widened.\n') ? 'narrower' : stdout;
  };
  const [a, b] = ['arn:aws:s3:::a/*', 'arn:aws:s3:::b/*'];
  const [instance, template] = [ec2Arn('instance/*'), ec2Arn('launch-template/*')];
  const read = allow('s3:GetObject', a);
  const tagged = (operator: string, ...values: string[]) => allow('s3:GetObject', a, { [operator]: { 'aws:PrincipalTag/team': values } });

  test('Karpenter 1.6 to 1.14 gains iam:ListInstanceProfiles, with the reason', async () => {
    const [before, after] = ['1.6.3', '1.14.1'].map((version) => synth((stack) => karpenter(stack, { version })));
    const { exitCode, stdout } = await run(['diff', before, after]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^Iam\/Karpenter \(KarpenterIrsaRole\)\n[^]*\+ gained iam:ListInstanceProfiles\n +on \*\n +why: From v1.7/);
    expect(stdout).not.toContain('ec2:DescribeImages');
    expect(await json('diff', after, before)).toMatchObject({
      identities: [{ status: 'changed', lost: expect.arrayContaining([expect.objectContaining({ actions: ['iam:ListInstanceProfiles'], widens: false })]) }],
    });
    expect(await verdict(before, after)).toBe('wider');
  });

  test.each<[string, Statement[], Statement[]]>([
    ['order and case', [allow(['s3:GetObject', 's3:PutObject'], [a, b])], [allow(['S3:putobject', 's3:GetObject'], [b, a])]],
    ['grouping', [allow(['s3:GetObject', 's3:PutObject'], [a, b])], [allow('s3:PutObject', [a, b]), read, allow('s3:GetObject', b)]],
    ['grouping of condition values', [tagged('StringEquals', 'x', 'y')], [tagged('StringEquals', 'y'), tagged('StringEquals', 'x')]],
    ['a statement that another covers', [allow('s3:Get*', '*')], [allow('s3:Get*', '*'), tagged('StringEquals', 'x')]],
    [
      'pairs that grant nothing',
      [allow(['ec2:TerminateInstances', 'ec2:DeleteLaunchTemplate'], [instance, template])],
      [allow('ec2:TerminateInstances', instance), allow('ec2:DeleteLaunchTemplate', template)],
    ],
  ])('%s is no change', async (_, before, after) => {
    expect(await verdict(roleWith(before), roleWith(after))).toBe('same');
  });

  test.each<[string, [Statement[], Partial<iam.CfnRoleProps>?], [Statement[], Partial<iam.CfnRoleProps>?]]>([
    ['another action', [[read]], [[read, allow('s3:PutObject', a)]]],
    ['a wildcard action', [[read]], [[allow('s3:Get*', a)]]],
    ['a wider resource', [[read]], [[allow('s3:GetObject', 'arn:aws:s3:::*')]]],
    ['a * in place of a ?', [[allow('s3:GetObject', 'arn:aws:s3:::a/?')]], [[read]]],
    ['a condition less', [[tagged('StringEquals', 'x')]], [[read]]],
    ['a value more', [[tagged('StringEquals', 'x')]], [[tagged('StringEquals', 'x', 'y')]]],
    ['a pattern for a value', [[tagged('StringEquals', 'x')]], [[tagged('StringLike', 'x*')]]],
    ['an excluded value less', [[tagged('StringNotEquals', 'x', 'y')]], [[tagged('StringNotEquals', 'x')]]],
    ['IfExists', [[tagged('StringEquals', 'x')]], [[tagged('StringEqualsIfExists', 'x')]]],
    ['a longer ForAllValues list', [[tagged('ForAllValues:StringEquals', 'x'), tagged('ForAllValues:StringEquals', 'y')]], [[tagged('ForAllValues:StringEquals', 'x', 'y')]]],
    ['NotAction', [[read]], [[{ Effect: 'Allow', NotAction: 'iam:*', Resource: a }]]],
    ['a Deny less', [[read, { ...read, Effect: 'Deny' }]], [[read]]],
    ['a principal more', [[read]], [[read], { assumeRolePolicyDocument: trusting('ec2.amazonaws.com', 'lambda.amazonaws.com') }]],
    ['a managed policy', [[read]], [[read], { managedPolicyArns: ['arn:aws:iam::aws:policy/AdministratorAccess'] }]],
    ['no boundary', [[read], { permissionsBoundary: `arn:aws:iam::${ACCOUNT}:policy/fence` }], [[read]]],
    ['a resource from another stack', [[read]], [[allow('s3:GetObject', [a, Fn.importValue('Bucket')])]]],
  ])('%s is wider, and going back is not', async (_, before, after) => {
    const [narrow, wide] = [roleWith(...before), roleWith(...after)];
    expect([await verdict(narrow, wide), await verdict(wide, narrow)]).toEqual(['wider', 'narrower']);
  });

  test('a new identity is wider, and one that is gone is not', async () => {
    const [none, one] = [synth(() => {}), roleWith([read], { permissionsBoundary: `arn:aws:iam::${ACCOUNT}:policy/fence` })];
    expect([await verdict(none, one), await verdict(one, none)]).toEqual(['wider', 'narrower']);
  });

  test('moving a construct, or a feature flag that writes the partition out, is no change', async () => {
    const moved = synthApp((app) => karpenter(new Stack(app, 'Other', { env })), { context: { '@aws-cdk/core:enablePartitionLiterals': true } });
    expect(await verdict(synth(karpenter), moved)).toBe('same');
  });
});
