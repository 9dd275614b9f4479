import * as fs from 'node:fs';
import * as path from 'node:path';
import { aws, document, IAM, resource, role, template } from './templates';
import { ACCOUNT, allow, deny, when } from '../../policy/support';
import { run } from '../run';
import { scratch } from '../samples';

const newFolder = scratch();
const read = (bucket: string, condition?: object) => allow('s3:GetObject', `arn:aws:s3:::${bucket}/*`, condition);

function file(content: unknown, name = 'policy.json', folder = newFolder()) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return path.join(folder, name);
}

function assembly(stacks: Record<string, object>) {
  const folder = newFolder();
  const artifacts = Object.fromEntries(Object.entries(stacks).map(([name, resources]) => {
    file(template(resources), `${name}.json`, folder);
    return [name, { type: 'aws:cloudformation:stack', environment: `aws://${ACCOUNT}/us-west-2`, properties: { templateFile: `${name}.json` } }];
  }));
  return path.dirname(file({ version: '48.0.0', artifacts }, 'manifest.json', folder));
}

const diff = (before: object, after: object, ...flags: string[]) => run(['diff', assembly({ Iam: before }), assembly({ Iam: after }), ...flags]);

test('prints what was gained and lost, and fails only when asked to', async () => {
  const [before, after] = [{ R: role([read('a', when('Bool', 'aws:SecureTransport', 'true')), deny('s3:Delete*')]) }, { R: role([read('a')], aws('AWSXrayWriteOnlyAccess')) }];
  expect(await diff(before, after)).toMatchObject({
    exitCode: 0,
    stdout: [
      'Iam/R',
      '  + gained the policy arn:aws:iam::aws:policy/AWSXrayWriteOnlyAccess',
      '      which adds xray:PutTraceSegments, xray:PutTelemetryRecords, xray:GetSamplingRules, xray:GetSamplingTargets and xray:GetSamplingStatisticSummaries',
      '  + gained part of s3:GetObject',
      '      on arn:aws:s3:::a/*',
      '      no longer only if aws:SecureTransport Bool true',
      '  - lost a Deny of s3:Delete*',
      '      on *',
      '',
      '1 identity changed, 1 widened.\n',
    ].join('\n'),
  });
  expect((await diff(before, after, '--fail-on-widening')).exitCode).toBe(1);
  expect(await diff(after, after, '--strict')).toMatchObject({ exitCode: 0, stdout: 'No change in what is granted.\n' });
});

test('JSON has the members of the first release, and an attached policy as a whole', async () => {
  const { stdout } = await diff({ R: role() }, { R: role([read('<name>')], aws('AdministratorAccess')) }, '--json');
  const change = { effect: 'Allow', conditions: [], rescoped: false, widens: true, reason: null, prop: null };
  expect(JSON.parse(stdout)).toMatchObject({
    widened: true,
    identities: [{
      path: 'Iam/R',
      title: 'Iam/R',
      oldPath: null,
      status: 'changed',
      lost: [],
      gained: [
        { ...change, kind: 'permission', actions: ['s3:GetObject'], resources: ['arn:aws:s3:::<name>/*'] },
        { ...change, kind: 'permission', actions: ['*'], resources: ['*'], managedPolicy: 'arn:aws:iam::aws:policy/AdministratorAccess' },
        { ...change, kind: 'policy', actions: [], resources: ['arn:aws:iam::aws:policy/AdministratorAccess'] },
      ],
    }],
  });
});

test('equal changes are printed once, and a difference is never folded away', async () => {
  const stages = (statementOf: (stage: string) => object[]) => assembly(Object.fromEntries(['dev', 'test', 'prod'].map((stage) => [stage, { R: role(statementOf(stage)) }])));
  const { stdout } = await run(['diff', stages(() => []), stages((stage) => [read(stage === 'prod' ? '*' : stage)])]);
  expect(stdout).toBe([
    'dev/R\n  + gained s3:GetObject\n      on arn:aws:s3:::dev/*\ntest/R: the same, with test for dev',
    'prod/R\n  + gained s3:GetObject\n      on arn:aws:s3:::*/*',
    '3 identities changed, 3 widened.\n',
  ].join('\n\n'));
});

test('names what it could not compare, and --strict fails where that changed', async () => {
  const app = (Version: string) => ({ R: role([], { ManagedPolicyArns: [`${IAM}:policy/team`] }), Chart: resource('Custom::AWSCDK-EKS-HelmChart', { Version }) });
  expect(await diff(app('1'), app('1'), '--strict')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Not compared\n.*a Helm chart.*in Iam\/Chart\n.*policy\/team, which the app does not define, in Iam\/R\n\nNo change in what is granted/),
  });
  expect(await diff(app('1'), app('2'), '--fail-on-widening')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/! changed: a Helm chart[^]*No change in what could be compared/),
  });
  expect((await diff(app('1'), app('2'), '--strict')).exitCode).toBe(1);
});

test('warns when a named role gets another logical ID or stack', async () => {
  const [named, unnamed] = [role([], { RoleName: 'app' }), role()];
  expect((await diff({ Old: named }, { New: named })).stderr).toMatch(/^warning: Iam\/New keeps the name app but changes its logical ID from Old to New.*overrideLogicalId\('Old'\)/);
  expect((await run(['diff', assembly({ A: { R: named } }), assembly({ B: { R: named } })])).stderr).toContain('moves from the stack A to B');
  expect((await diff({ Old: unnamed, Same: named }, { New: unnamed, Same: named })).stderr).toBe('');
  expect(JSON.parse((await diff({ Old: named }, { New: named }, '--json')).stdout).warnings).toHaveLength(1);
});

test('Markdown keeps users\' text inside code blocks', async () => {
  const { stdout } = await diff({ R: role(), S: role([read('a')]) }, { R: role([read('```\n@team')]), S: role() }, '--format', 'markdown');
  expect(stdout).toMatch(/^## Changes in permissions\n\n\*\*2 identities changed, 1 widened.\*\*\n\n### Widened\n\n````diff\n# Iam\/R\n\+ gained s3:GetObject\n {4}on arn:aws:s3:::```.?@team\/\*\n````\n/);
  expect(stdout).toMatch(/### Not widened\n\n```diff\n# Iam\/S\n- lost s3:GetObject\n/);
});

describe('a policy\'s file as the old side', () => {
  const policy = document(allow(['s3:GetObject', 's3:PutObject']));
  const app = assembly({ Iam: { Reader: role([read('a')], { RoleName: 'reader' }), Other: role([allow('sqs:*')]) } });

  test.each([policy, { PolicyVersion: { Document: policy } }, { RoleName: 'r', PolicyDocument: policy }])('is compared with the likeliest identity: %j', async (json) => {
    const { exitCode, stdout } = await run(['diff', file(json), app, '--strict']);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^Iam\/Reader, was .*policy.json\n {2}- lost part of s3:GetObject\n[^]*- lost s3:PutObject\n[^]*Not compared\n +the trust policy/);
  });

  test('or with the one that --identity names', async () => {
    expect(await run(['diff', file(policy), app, '--identity', 'Iam/Other', '--fail-on-widening'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('+ gained sqs:*') });
  });

  test.each<[string, unknown, string[], RegExp]>([
    ['what is not JSON', 'Statement:', [], /policy.json: This is not a policy/],
    ['a misspelt element', document({ Effect: 'Allow', Actions: '*', Resource: '*' }), [], /unknown element "Actions"/],
    ['a trust policy', document({ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: '*' }), [], /a statement has no Resource/],
    ['a policy that fits all alike', document(allow('*')), [], /Give --identity one of Iam\/Other or Iam\/Reader/],
    ['an identity that is not there', policy, ['--identity', 'writer'], /no role or user writer/],
  ])('refuses %s', async (_, content, flags, message) => {
    expect(await run(['diff', file(content), app, ...flags])).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});
