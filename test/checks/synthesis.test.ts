import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, CfnResource, IPolicyValidationContext, Stack, Stage, Validations } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { allow, documentOf, newStack, raw, rulesIn, sometimes } from './support';
import { awsPolicies, role } from './templates';
import { LeastPrivilegeChecks, TfsecChecks } from '../../src/checks';
import * as versions from '../../src/checks/synthesis/cdk-versions';
import { WorkerInstanceRole } from '../../src/kubernetes';
import { run } from '../cli/run';

const QUEUE_RULE = 'Tfsec-aws-sqs-enable-queue-encryption';
/** What the CDK CLI sets, to do the reporting itself. */
const UNDER_CLI = { context: { '@aws-cdk/core:failSynthOnValidationErrors': false } };

const addRole = (scope: Construct, ...policies: string[]) => raw(scope, 'Role', 'AWS::IAM::Role', role([], awsPolicies(...policies)).Properties);
const addQueue = (scope: Construct) => raw(scope, 'Queue', 'AWS::SQS::Queue', {});
const acknowledge = (scope: Construct, id: string) => Validations.of(scope).acknowledge({ id, reason: 'Reviewed.' });

function checkedApp(props = {}, isGivenApp = true) {
  const app = new App(props);
  Validations.of(app).addPlugins(...[TfsecChecks, LeastPrivilegeChecks].map((Pack) => new Pack(isGivenApp ? app : undefined)));
  return app;
}

let printed: string;
beforeEach(() => {
  printed = '';
  jest.spyOn(console, 'error').mockImplementation((text) => printed += `${text}\n`);
});
afterEach(() => jest.restoreAllMocks());

test('a new rule warns, and lets the app synthesize', () => {
  const app = checkedApp();
  addRole(new Stack(app, 'Stack'), 'AdministratorAccess');
  expect(new LeastPrivilegeChecks().validateScope(app)).toMatchObject({ success: true, violations: [{ severity: 'warning' }] });
  expect(app.synth().stacks).toHaveLength(1);
  expect(printed).toContain('The role is an administrator');
});

test('an ID that is a warning on one resource is still an error on another', () => {
  const stack = newStack();
  raw(stack, 'Sometimes', 'AWS::SQS::Queue', { SqsManagedSseEnabled: sometimes(true) });
  addQueue(stack);
  expect(new TfsecChecks().validateScope(stack)).toMatchObject({
    success: false,
    violations: [{ severity: 'error', violatingResources: [{ constructPath: 'Stack/Queue' }] }, { severity: 'warning' }],
  });
});

test('under the CDK CLI, findings in a Stage are printed, and their failure does not spread to a stack with only a warning', () => {
  const app = checkedApp(UNDER_CLI);
  addRole(new Stack(app, 'Top'), 'AdministratorAccess');
  raw(new Stack(new Stage(app, 'Prod'), 'Stack'), 'Role', 'AWS::IAM::Role', role([allow('iam:PassRole')]).Properties);
  const report = fs.readFileSync(path.join(app.synth().directory, 'validation-report.json'), 'utf8');
  expect(printed).toMatch(/1 finding inside a Stage.*\n {2}LeastPrivilege-PassRole at Prod\/Stack\/Role/);
  expect(printed).toMatch(/LeastPrivilege-Administrator\[.*\] at Top\/Role/);
  expect([report.includes('Prod/Stack/Role'), report.includes('Top/Role')]).toEqual([true, false]);
});

describe('acknowledgements on the App and on a Stage', () => {
  function build(app: App) {
    const [dev, prod] = ['Dev', 'Prod'].map((name) => new Stage(app, name));
    [dev, prod].map((stage) => new Stack(stage, 'Stack')).forEach((stack) => [addQueue(stack), addRole(stack, 'AdministratorAccess')]);
    acknowledge(app, 'LeastPrivilege-Administrator');
    acknowledge(dev, `Tfsec::${QUEUE_RULE}`);
    return app.synth().directory;
  }

  test('reach the command, which points at the line that made the resource', async () => {
    const { findings } = JSON.parse((await run(['check', build(checkedApp(UNDER_CLI)), '--json'])).stdout);
    expect(findings).toMatchObject([{ id: QUEUE_RULE, path: 'Prod/Stack/Queue', source: { file: path.join('test', 'checks', 'support.ts') } }]);
  });

  test('are said to be lost if the packs were not given the app', () => {
    build(checkedApp(UNDER_CLI, false));
    expect(printed).toContain('Pass the app to the pack: new TfsecChecks(app).');
  });
});

test('the library\'s acknowledgements cover its statements, and none that an override changes', () => {
  const worker = new WorkerInstanceRole(newStack(), 'Worker', { sessionManager: true });
  const rules = () => [TfsecChecks, LeastPrivilegeChecks].flatMap((Pack) => rulesIn(new Pack().validateScope(worker)));
  expect(rules()).toEqual([]);
  (worker.node.findChild('NodePolicy').node.defaultChild as CfnResource).addPropertyOverride('PolicyDocument.Statement.0', allow('sqs:DeleteQueue'));
  expect(rules()).toEqual(['aws-iam-no-policy-wildcards', 'UnboundedWrite']);
});

test('a policy that cannot be read is named', () => {
  const app = checkedApp();
  const stack = new Stack(app, 'Stack');
  addRole(stack, 'NotInTheTable');
  expect(new LeastPrivilegeChecks().validateScope(stack)).toEqual({ success: true, violations: [], metadata: { unread: expect.stringContaining('NotInTheTable') } });
  app.synth();
  expect(printed).toMatch(/could not read .*NotInTheTable/);
});

describe('the demands', () => {
  test('are errors', () => {
    const stack = newStack();
    addRole(stack);
    const report = new LeastPrivilegeChecks(undefined, { requiredPermissionsBoundary: 'limit', requiredPath: '/platform/' }).validateScope(stack);
    expect([report.success, rulesIn(report)]).toEqual([false, ['RequiredBoundary', 'RequiredPath']]);
  });

  test('refuse a bad value, and warn of a misspelt prop', () => {
    expect(() => new LeastPrivilegeChecks(undefined, { requiredPath: 'platform' })).toThrow(/requiredPath is "platform"/);
    expect(() => new LeastPrivilegeChecks(undefined, { requiredPermissionsBoundary: newStack().stackId })).toThrow(/as literal text/);
    new LeastPrivilegeChecks(undefined, { requiredBoundary: '*' } as object);
    expect(printed).toContain('"requiredBoundary" is not a prop');
  });
});

describe('with another aws-cdk-lib', () => {
  test('that leaves the app out of the context, a pack checks the app that it was given', () => {
    const stack = newStack();
    addQueue(stack);
    Stage.of(stack)!.synth();
    const context = { templatePaths: [] } as unknown as IPolicyValidationContext;
    expect(new TfsecChecks(stack).validate(context).success).toBe(false);
    expect(() => new TfsecChecks().validate(context)).toThrow('Pass the app to the pack');
  });

  test('whose report the CDK CLI does not read, a pack prints the findings and fails the process', () => {
    const app = checkedApp(UNDER_CLI);
    addQueue(new Stack(app, 'Stack'));
    jest.spyOn(versions, 'isReportLost').mockReturnValue(true);
    app.synth();
    const { exitCode } = process;
    process.exitCode = 0;
    expect([exitCode, printed]).toEqual([1, expect.stringContaining(`[Error] ${QUEUE_RULE} at Stack/Queue`)]);
  });

  test('that cannot render a stack in memory, validateScope says what to do', () => {
    expect(() => new TfsecChecks().validateScope(Object.assign(newStack(), { _toCloudFormation: undefined }))).toThrow(/cannot render a stack.*app.synth\(\)/);
  });

  test('that refuses an ID, the message gives a short one, which holds', () => {
    const policy = raw(newStack(), 'Policy', 'AWS::IAM::ManagedPolicy', { PolicyDocument: documentOf(allow('s3:ListBucket', 'arn:aws:s3:::b*')) });
    jest.spyOn(Validations.prototype, 'acknowledge').mockImplementationOnce(() => { throw new Error('Invalid validation rule ID'); });
    const [, id] = /acknowledge this finding as (\S+)\.$/.exec(new TfsecChecks().validateScope(policy).violations[0].description)!;
    expect(id).toMatch(/^Tfsec-aws-iam-no-policy-wildcards\[#\w{8}\]$/);
    acknowledge(policy, id);
    expect(new TfsecChecks().validateScope(policy).violations).toEqual([]);
  });
});
