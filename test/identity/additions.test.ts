// What Aspects and overrides do to this library's policies is kept, checked, and reported as the user's.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, Aspects, CfnCondition, CfnParameter, CfnResource, Fn, Lazy, NestedStack, Stack, aws_iam as iam, aws_kms as kms } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { ClusterApiManagementRole, ControllerManagerRole, Identity, MachineApiRole, SccBinding, WorkerInstanceRole } from '../../src';
import { readAssembly } from '../../src/app-model/from-assembly';
import { readTree } from '../../src/app-model/from-tree';
import { AppModel } from '../../src/app-model/model';
import { runChecks } from '../../src/checks/run';
import { newStack, role } from '../support/world';

const DELETE = 'elasticloadbalancing:DeleteLoadBalancer';

const NAMES: Record<string, (stack: Stack) => string> = {
  'an object': () => 'alpha',
  'a string': (stack) => new CfnParameter(stack, 'Name').valueAsString,
};

const synthesized = (scope: IConstruct) => readAssembly((scope.node.root as App).synth().directory);
const usersStatements = ({ principals }: AppModel) => principals.flatMap(({ statements }) => statements.filter(({ rationale }) => !rationale));
const openFindings = (app: AppModel) => runChecks(app).filter(({ acknowledgement, resource }) => !acknowledgement && resource.type.startsWith('AWS::IAM::'));
const nagFindings = (scope: IConstruct) => new AwsSolutionsChecks().validateScope(scope).violations.map(({ ruleName }) => ruleName).sort();

describe.each(Object.keys(NAMES))('in a document that is %s', (form) => {
  /** The policy that deletes load balancers, and the override path of that statement. */
  function subject() {
    const stack = newStack();
    const construct = new ControllerManagerRole(stack, 'Subject', { clusterName: NAMES[form](stack) });
    const indexIn = ({ document }: iam.ManagedPolicy) => document.toJSON().Statement.findIndex(({ Action }: any) => [Action].flat().includes(DELETE));
    const policy = construct.node.children.filter((child) => child instanceof iam.ManagedPolicy).find((child) => indexIn(child) >= 0)!;
    return { stack, policy, resource: policy.node.defaultChild as iam.CfnManagedPolicy, at: `PolicyDocument.Statement.${indexIn(policy)}` };
  }
  const deleting = (more: object) => [expect.objectContaining({ actions: expect.arrayContaining([DELETE]), ...more })];

  test.each<[string, (resource: CfnResource, at: string) => void, unknown[], boolean]>([
    ['a Sid', (resource, at) => resource.addPropertyOverride(`${at}.Sid`, 'Mine'), [], false],
    ['a statement less', (resource) => resource.addPropertyDeletionOverride('PolicyDocument.Statement.0'), [], false],
    ['no condition', (resource, at) => resource.addPropertyDeletionOverride(`${at}.Condition`), deleting({ conditions: [] }), true],
    ['another resource', (resource, at) => resource.addPropertyOverride(`${at}.Resource`, '*'), deleting({ resources: ['*'] }), true],
    [
      'a function',
      (resource, at) => resource.addPropertyOverride(`${at}.Resource`, { 'Fn::Sub': 'arn:${AWS::Partition}:elasticloadbalancing:*:*:*' }),
      deleting({ resources: ['arn:aws:elasticloadbalancing:*:*:*'] }),
      true,
    ],
    [
      'a statement more',
      (resource) => resource.addPropertyOverride('PolicyDocument.Statement.50', { Effect: 'Allow', Action: 's3:*', Resource: '*' }),
      [expect.objectContaining({ actions: ['s3:*'] })],
      true,
    ],
  ])('an override: %s', (_, override, expected, isFlagged) => {
    const { stack, resource, at } = subject();
    override(resource, at);
    const app = synthesized(stack);
    expect(usersStatements(app).map(({ actions, resources, conditions }) => ({ actions, resources, conditions }))).toEqual(expected);
    expect(openFindings(app).some(({ ruleId }) => ruleId === 'Tfsec-aws-iam-no-policy-wildcards')).toBe(isFlagged);
  });

  test('an Aspect\'s Deny is kept, and costs no acknowledgement', () => {
    const { stack } = subject();
    const guardrail = () => new iam.PolicyStatement({ effect: iam.Effect.DENY, actions: ['iam:CreateUser'], resources: ['*'] });
    Aspects.of(stack).add({ visit: (node) => node instanceof iam.ManagedPolicy && node.addStatements(guardrail()) });
    const app = synthesized(stack);
    expect(usersStatements(app).map(({ effect, policy }) => [effect, policy.path])).toEqual(app.constructs[0].policyPaths.map((at) => ['Deny', at]));
    expect([...openFindings(app), ...nagFindings(stack)]).toEqual([]);
  });

  test('an added wildcard is a finding of cdk-nag, even where ours has the same name', () => {
    const { stack, policy } = subject();
    policy.addStatements(new iam.PolicyStatement({ actions: ['s3:Get*'], resources: ['*'] }));
    expect(nagFindings(stack)).toContain('AwsSolutions-IAM5[Action::s3:Get*]');
    synthesized(stack);
    expect(nagFindings(stack)).toEqual(['AwsSolutions-IAM5[Action::s3:Get*]', 'AwsSolutions-IAM5[Resource::*]']);
  });

  test('a document that replaces ours is the user\'s', () => {
    const { stack, resource } = subject();
    resource.policyDocument = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: 's3:GetObject', Resource: '*' }] };
    expect(usersStatements(synthesized(stack)).map(({ actions }) => actions)).toEqual([['s3:GetObject']]);
    expect(nagFindings(stack)).toEqual(['AwsSolutions-IAM5[Resource::*]']);
  });
});

test('an override reaches a trust policy that is a string', () => {
  const stack = newStack();
  const identity = Identity.irsa(new iam.OidcProviderNative(stack, 'Issuer', { url: 'https://example.com' }));
  const { role: { node } } = new MachineApiRole(stack, 'Subject', { infrastructureId: 'alpha', identity, nodeRoles: [role(stack, 'node')] });
  (node.defaultChild as CfnResource).addPropertyOverride('AssumeRolePolicyDocument.Statement.0.Condition.Bool', { 'aws:SecureTransport': 'true' });
  expect(synthesized(stack).principals[0].trust!.statements[0].conditions.map((condition) => condition.key))
    .toEqual(['<part of Test/Issuer>:sub', '<part of Test/Issuer>:aud', 'aws:SecureTransport']);
});

test('an override of one policy leaves another with the same ARN alone', () => {
  const stack = newStack();
  const [first] = ['First', 'Second'].map((id) => new WorkerInstanceRole(stack, id, { sessionManager: true }).node.findChild('NodePolicy') as iam.ManagedPolicy);
  const index = first.document.toJSON().Statement.findIndex(({ Resource }: any) => String(Resource).startsWith('arn:'));
  (first.node.defaultChild as CfnResource).addPropertyOverride(`PolicyDocument.Statement.${index}.Resource.Fn::Join.1.2`, ':ec2:*:*:*');
  expect(usersStatements(synthesized(stack)).map(({ policy }) => policy.path)).toEqual(['Test/First/NodePolicy']);
});

test.each<[string, (stack: Stack) => string]>([
  ['a lazy value', () => Lazy.string({ produce: () => 'alpha' })],
  ['a parameter of another stack', (stack) => new CfnParameter(stack, 'Name').valueAsString],
  ['a choice', (stack) => Fn.conditionIf(new CfnCondition(stack, 'C', { expression: Fn.conditionEquals(stack.stackId, 'x') }).logicalId, 'a', 'b').toString()],
  ['a choice that is settled', (stack) => Fn.conditionIf(new CfnCondition(stack, 'C', { expression: Fn.conditionEquals('x', 'y') }).logicalId, 'a', 'b').toString()],
])('statements stay ours with %s in them, in the assembly and in the tree', (what, name) => {
  const outer = newStack();
  const stack = new NestedStack(outer, 'Inner');
  // Both keys get one logical ID.
  const volumeKeys = [new kms.Key(outer, 'Key'), new kms.Key(stack, 'Key')];
  new ControllerManagerRole(stack, 'Subject', { clusterName: name(what.includes('another stack') ? outer : stack), volumeKeys });
  const assembly = synthesized(stack);
  const tree = readTree(stack, ({ templateFile }) => JSON.parse(fs.readFileSync(path.join((outer.node.root as App).outdir, templateFile), 'utf8')));
  for (const app of [assembly, tree]) {
    expect([...usersStatements(app).map(({ actions }) => actions), ...openFindings(app).map(({ id }) => id)]).toEqual([]);
    expect(app.principals[0].statements.find(({ actions }) => actions.includes('kms:CreateGrant'))!.resources.map(app.print))
      .toEqual(['<Test/Key.Arn>', '<Test/Inner/Key.Arn>']);
  }
});

test('the record has what a prop would add, with its conditions, and the objects that no stack applies', () => {
  const stack = newStack();
  new ControllerManagerRole(stack, 'Subject', { clusterName: 'alpha' });
  new SccBinding(stack, 'Scc', { namespace: 'apps', serviceAccountName: 'agent', scc: 'privileged' });
  const { constructs: [{ available }], access } = synthesized(stack);
  expect(available.find(({ actions }) => actions.includes('kms:CreateGrant')))
    .toMatchObject({ rationale: { prop: 'volumeKeys' }, conditions: expect.arrayContaining([expect.objectContaining({ key: 'kms:GrantIsForAWSResource' })]) });
  expect(access.find(({ kind }) => kind === 'rbac-binding'))
    .toMatchObject({ path: 'Test/Scc', construct: 'SccBinding', subjects: ['ServiceAccount apps/agent'], sccs: ['privileged'] });
});

test('the report of Role.customizeRoles() lists the roles that were added to a list later', () => {
  const stack = newStack();
  iam.Role.customizeRoles(stack, { usePrecreatedRoles: { 'Test/Subject/Role': 'made-by-hand' } });
  const subject = new ClusterApiManagementRole(stack, 'Subject', { identity: Identity.ec2() });
  const workload = new iam.CfnRole(stack, 'Workload', { assumeRolePolicyDocument: {} });
  subject.addWorkloadCluster({ role: workload, identityName: 'alpha', namespace: 'alpha' });
  const report = fs.readFileSync(path.join((stack.node.root as App).synth().directory, 'iam-policy-report.txt'), 'utf8');
  expect(report).toContain('"(Test/Workload.Arn)"');
  expect(report).not.toContain('Token[');
});

test('the report of Role.customizeRoles() shows a deploy-time key as it shows other values', () => {
  const stack = newStack();
  iam.Role.customizeRoles(stack, { usePrecreatedRoles: { 'Test/Subject/Role': 'made-by-hand' } });
  const identity = Identity.irsa(new iam.OidcProviderNative(stack, 'Issuer', { url: 'https://example.com' }));
  new MachineApiRole(stack, 'Subject', { infrastructureId: NAMES['a string'](stack), identity, nodeRoles: [role(stack, 'node')] });
  const report = fs.readFileSync(path.join((stack.node.root as App).synth().directory, 'iam-policy-report.json'), 'utf8');
  expect(report).toContain('"aws:ResourceTag/kubernetes.io/cluster/(Test/Name.Ref)"');
  expect(report).toMatch(/"\(derived from Test\/Issuer\S+\):sub"/);
  expect(report).not.toContain('DEPLOY-TIME');
  expect(synthesized(stack).unread).toContainEqual(expect.objectContaining({ path: 'Test/Subject', kind: 'policy' }));
});
