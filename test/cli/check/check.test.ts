import * as fs from 'node:fs';
import * as path from 'node:path';
import '@microsoft/jest-sarif';
import { allow, documentOf, trust, when } from '../../checks/statements';
import { awsPolicies, resource, role } from '../../checks/templates';
import { run } from '../run';
import { scratch } from '../samples';

const newFolder = scratch();
const QUEUE_RULE = 'Tfsec-aws-sqs-enable-queue-encryption';
const QUEUE = resource('SQS::Queue');
const ADMIN = role([], awsPolicies('AdministratorAccess'));
const passEveryRole = (account: string) => role([allow('iam:PassRole', `arn:aws:iam::${account}:role/*`)]);

interface StackOptions { account?: string; region?: string; metadata?: object }

/** Writes an assembly with one stack, `App`, in each stage. The stage `''` is the App itself. */
function assembly(stages: Record<string, object | [object, StackOptions]>) {
  const root = newFolder();
  const write = (folder: string, name: string, json: object) => fs.writeFileSync(path.join(folder, name), JSON.stringify(json));
  const artifacts = Object.entries(stages).map(([stage, given]) => {
    const [Resources, { account = '111122223333', region = 'us-east-1', metadata = {} } = {}] = [given].flat() as [object, StackOptions?];
    const folder = path.join(root, stage);
    fs.mkdirSync(folder, { recursive: true });
    write(folder, 'App.json', { Resources });
    const stack = {
      type: 'aws:cloudformation:stack',
      environment: `aws://${account}/${region}`,
      displayName: path.posix.join(stage, 'App'),
      properties: { templateFile: 'App.json' },
      metadata,
    };
    write(folder, 'manifest.json', { version: '48.0.0', artifacts: { App: stack } });
    return stage ? [stage, { type: 'cdk:cloud-assembly', properties: { directoryName: stage, displayName: stage } }] : ['App', stack];
  });
  write(root, 'manifest.json', { version: '48.0.0', artifacts: Object.fromEntries(artifacts) });
  return root;
}

async function check(folder: string, ...flags: string[]) {
  const { exitCode, stdout } = await run(['check', folder, '--json', ...flags]);
  const report = JSON.parse(stdout);
  return { exitCode, ...report, rules: report.findings.map(({ rule }: any) => rule) };
}

test('fails for a finding in a Stage, even one that synthesis only warns of, and passes a sound app', async () => {
  expect(await check(assembly({ Prod: { Admin: ADMIN } }))).toMatchObject({
    exitCode: 1,
    findings: [{ rule: 'LeastPrivilege-Administrator', path: 'Prod/App/Admin', stage: 'Prod', stack: 'Prod/App', logicalId: 'Admin', cdkProvider: false }],
  });
  expect(await run(['check', assembly({ Prod: { Role: role() } })])).toMatchObject({ exitCode: 0, stdout: 'No findings in 1 stack.\n' });
});

test.each([
  [[], ['LeastPrivilege-Administrator', 'Tfsec-aws-kms-auto-rotate-keys', QUEUE_RULE]],
  [['--pack', 'tfsec'], ['Tfsec-aws-kms-auto-rotate-keys', QUEUE_RULE]],
  [['--minimum-severity', 'high'], ['LeastPrivilege-Administrator', QUEUE_RULE]],
  [['--exclude', 'AVD-AWS-0065,LeastPrivilege-Administrator', '--exclude', 'aws-s3-enable-versioning'], [QUEUE_RULE]],
  [['--pack', 'least-privilege', '--require-boundary', '*', '--require-path', '/a/'], ['Administrator', 'RequiredBoundary', 'RequiredPath'].map((name) => `LeastPrivilege-${name}`)],
])('the flags %j choose the rules', async (flags, expected) => {
  expect((await check(assembly({ '': { Admin: ADMIN, Key: resource('KMS::Key'), Queue: QUEUE } }), ...flags)).rules).toEqual(expected);
});

test.each([
  [['--pack', 'tfsec,nag'], /"nag" is unknown/],
  [['--exclude', 'aws-s3-versions'], /"aws-s3-versions" is unknown/],
  [['--minimum-severity', 'severe'], /LOW, MEDIUM/],
  [['--require-path', 'platform'], /starts and ends with a slash/],
  [['--require-boundary', ''], /name or ARN/],
  [['--pack', 'tfsec', '--require-path', '/a/'], /need the pack least-privilege/],
  [['--update-baseline'], /Add --baseline FILE/],
  [['--baseline', 'missing.json'], /missing.json: There is no such baseline/],
  [['--baseline', 'missing/folder.json', '--update-baseline'], /cannot be written/],
])('refuses %j', async (flags, message) => {
  expect(await run(['check', assembly({ '': { Queue: QUEUE } }), ...flags])).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('refuses an assembly with no stacks', async () => {
  expect(await run(['check', assembly({})])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no stacks') });
});

test('honours an acknowledgement in each spelling, under its construct only', async () => {
  const resources = { A: ADMIN, AB: ADMIN };
  const [{ id }] = (await check(assembly({ '': resources }))).findings;
  for (const spelling of [`Annotation::${id}`, `LeastPrivilege::${id}`, 'annotation::LeastPrivilege-Administrator', id.replace('role#', '#')]) {
    const metadata = { '/App/A': [{ type: 'aws:cdk:acknowledged-rules', data: { [spelling]: 'Break glass.' } }] };
    expect(await check(assembly({ '': [resources, { metadata }] })))
      .toMatchObject({ findings: [{ path: 'App/AB' }], acknowledged: [{ path: 'App/A', reason: 'Break glass.' }] });
  }
});

test('names what it could not read, and fails for it with --strict until it is acknowledged', async () => {
  const resources = { Role: role([], { ManagedPolicyArns: ['arn:aws:iam::111122223333:policy/company'] }) };
  const folder = assembly({ '': resources });
  expect(await run(['check', folder])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/Not read.*\n {2}App\/Role: .*policy\/company/) });
  expect((await run(['check', folder])).stdout).toMatch(/^Incomplete\. No findings in 1 stack, but 1 thing .* unread\./);
  expect((await check(folder, '--strict')).exitCode).toBe(1);
  const metadata = { '/App': [{ type: 'aws:cdk:acknowledged-rules', data: { 'Annotation::LeastPrivilege-Unread': 'Reviewed.' } }] };
  expect(await check(assembly({ '': [resources, { metadata }] }), '--strict')).toMatchObject({ exitCode: 0, unread: [] });
});

test('text starts with a summary, folds the stages, and sets the CDK\'s providers apart', async () => {
  const metadata = (stage: string) => ({ [`/${stage}/App/Custom::S3AutoDeleteObjectsCustomResourceProvider/Queue`]: [{ type: 'aws:cdk:logicalId', data: 'Theirs' }] });
  const stage = (name: string, account: string, more = {}) => (
    [{ Ci: passEveryRole(account), Theirs: QUEUE, ...more }, { account, metadata: metadata(name) }]
  );
  const folder = assembly({ Dev: stage('Dev', '111111111111'), Prod: stage('Prod', '222222222222', { Own: QUEUE }) });
  const { stdout } = await run(['check', folder, '--exclude', 'aws-iam-no-policy-wildcards']);
  expect(stdout.split('\n').filter((line) => /^\S|^ {2}\S|^ {5}\d/.test(line)).map((line) => line.replace(/#\w+/, '')).slice(0, -1)).toEqual([
    '5 findings in 2 stacks, 3 once the stages are folded, 2 on the CDK\'s own providers.',
    `     3  ${QUEUE_RULE} (HIGH)`,
    '     2  LeastPrivilege-PassRole',
    'Findings',
    '{Dev,Prod}/App/Ci',
    '  LeastPrivilege-PassRole[iam:PassRole] in Dev',
    '  LeastPrivilege-PassRole[iam:PassRole] in Prod',
    'Prod/App/Own',
    `  ${QUEUE_RULE}`,
    expect.stringContaining('the CDK\'s own providers'),
    '{Dev,Prod}/App/Custom::S3AutoDeleteObjectsCustomResourceProvider/Queue',
    `  ${QUEUE_RULE}`,
  ]);
});

describe('SARIF', () => {
  const sarif = async (folder: string) => JSON.parse((await run(['check', folder, '--format', 'sarif'])).stdout);
  const here = path.join(process.cwd(), 'my app', 'iam (new).ts');

  test.each([`new Iam (${here}:12:5)`, `${here}:12 (:)`, `at ${here}:12:5`, `<module> (file://${encodeURI(here)}:12)`])('points at the frame %s', async (frame) => {
    const data = ['...aws-cdk-lib...', 'new Role (/app/node_modules/a/role.js:1:2)', 'Array.forEach (:)', frame, 'main (/app/main.js:3:4)'];
    const metadata = { '/App/Queue': [{ type: 'aws:cdk:logicalId', data: 'Queue' }, { type: 'aws:cdk:creationStack', data }] };
    const log = await sarif(assembly({ '': [{ Queue: QUEUE }, { metadata }] }));
    expect(log).toBeValidSarifLog();
    expect(log.runs[0].results[0].locations[0].physicalLocation).toEqual({ artifactLocation: { uri: 'my%20app/iam%20(new).ts' }, region: { startLine: 12 } });
  });

  test('is valid with several rules, with no source line, with something unread and with no finding', async () => {
    const log = await sarif(assembly({ Prod: { Queue: QUEUE, Ci: passEveryRole('111122223333'), Other: role([], awsPolicies('NotInTheTable')) } }));
    expect(log).toBeValidSarifLog();
    const [{ results, tool, invocations }] = log.runs;
    expect(results.map(({ ruleIndex }: any) => tool.driver.rules[ruleIndex].id)).toEqual(['LeastPrivilege-PassRole', 'Tfsec-aws-iam-no-policy-wildcards', QUEUE_RULE]);
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toMatch(/Prod\/App.json$/);
    expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('NotInTheTable');
    expect(await sarif(assembly({ '': { Role: role() } }))).toBeValidSarifLog();
  });
});

describe('a baseline', () => {
  const arns = (account: string, region: string) => [`arn:aws:sqs:${region}:${account}:*`, `arn:aws:sqs:${region}:${account}:jobs-*`];
  const [first, second] = [when('Bool', 'aws:SecureTransport', true), when('StringNotEquals', 'aws:ResourceTag/a', ['x', 'y'])];
  const today = { Queue: QUEUE, Role: role([allow(['sqs:PurgeQueue', 'sqs:DeleteQueue'], arns('111122223333', 'us-east-1'), { ...first, ...second })]) };
  let file: string;
  const against = (resources: object, ...flags: string[]) => check(assembly({ Prod: resources }), '--baseline', file, ...flags);

  beforeEach(async () => {
    file = path.join(newFolder(), 'baseline.json');
    expect(await against(today, '--update-baseline')).toMatchObject({ exitCode: 0, summary: { findings: 0, baselined: 5 } });
  });

  test('has one sorted line for each finding, with no account in it', () => {
    expect(JSON.parse(fs.readFileSync(file, 'utf8').replace(/ [\da-f]{8}"/g, '"'))).toEqual({
      version: 1,
      findings: {
        'Prod/App/Queue': [QUEUE_RULE],
        'Prod/App/Role': [
          'LeastPrivilege-UnboundedWrite[sqs:DeleteQueue]',
          'LeastPrivilege-UnboundedWrite[sqs:PurgeQueue]',
          'Tfsec-aws-iam-no-policy-wildcards[Resource::arn:<AWS::Partition>:sqs:<AWS::Region>:<AWS::AccountId>:*]',
          'Tfsec-aws-iam-no-policy-wildcards[Resource::arn:<AWS::Partition>:sqs:<AWS::Region>:<AWS::AccountId>:jobs-*]',
        ],
      },
    });
  });

  test('holds in another account and region, and in another order', async () => {
    const [account, region] = ['444455556666', 'ap-southeast-2'];
    const conditions = { ...when('StringNotEquals', 'aws:ResourceTag/a', ['y', 'x']), ...first };
    const Role = role([allow('s3:ListBucket', 'arn:aws:s3:::b'), allow(['sqs:DeleteQueue', 'sqs:PurgeQueue'], arns(account, region).reverse(), conditions)]);
    expect(await against([{ Role, Queue: QUEUE }, { account, region }])).toMatchObject({ exitCode: 0, stale: [] });
  });

  test.each<[string, object]>([
    ['on another construct', { ...today, Second: QUEUE }],
    ['with a condition less', { Role: role([allow('sqs:PurgeQueue', arns('111122223333', 'us-east-1'), first)]) }],
    ['for an account outside the app', { Role: role([allow('sqs:PurgeQueue', arns('999999999999', 'us-east-1'), { ...first, ...second })]) }],
  ])('does not accept the like %s', async (_, resources) => expect((await against(resources)).exitCode).toBe(1));

  const open = (...ports: number[]) => ({
    Group: resource('EC2::SecurityGroup', { SecurityGroupIngress: ports.map((ToPort) => ({ IpProtocol: 'tcp', ToPort, CidrIp: '0.0.0.0/0', Description: 'a' })) }),
  });
  const sharedBy = (...names: string[]) => ({
    A: role(), B: role(), Shared: resource('IAM::Policy', { Roles: names.map((Ref) => ({ Ref })), PolicyDocument: documentOf(allow('iam:PassRole')) }),
  });

  test.each<[string, object, object]>([
    ['tcp 22 0.0.0.0/0', open(443), open(22, 443)],
    ['held by Prod/App/B', sharedBy('A'), sharedBy('A', 'B')],
  ])('takes "%s" for new in an accepted finding, and its removal for stale', async (part, fewer, more) => {
    await against(fewer, '--update-baseline');
    const { findings, stale } = await against(more);
    expect([findings[0].message, stale]).toEqual([expect.stringContaining(`New since the baseline: ${part}.`), []]);
    await against(more, '--update-baseline');
    const narrowed = await against(fewer);
    expect([narrowed.exitCode, narrowed.stale[0].finding]).toEqual([0, expect.stringContaining(part)]);
  });

  test('does not take trust in another stage\'s account for trust in its own', async () => {
    const trusting = (AWS: string) => assembly({
      Dev: [{}, { account: '444455556666' }], Prod: { Admin: role([], awsPolicies('AdministratorAccess'), trust({ AWS })) },
    });
    await check(trusting('111122223333'), '--baseline', file, '--update-baseline');
    expect((await check(trusting('444455556666'), '--baseline', file)).rules).toEqual(['LeastPrivilege-Administrator']);
  });

  test('tells what is stale, and an update removes that but keeps what the flags left out', async () => {
    expect(await against({ Role: today.Role })).toMatchObject({ exitCode: 0, stale: [{ path: 'Prod/App/Queue', finding: QUEUE_RULE }] });
    expect(await against({ Role: today.Role }, '--pack', 'tfsec', '--update-baseline')).toMatchObject({ stale: [], summary: { baselined: 2 } });
    expect(await against(today)).toMatchObject({ rules: [QUEUE_RULE], summary: { baselined: 4 } });
  });

  test.each(['{"name": "package"}', '<<<<<<< HEAD', '{"version": 1, "findings": {"a": [1]}}', '{"version": 2, "findings": []}'])('never overwrites %s', async (text) => {
    fs.writeFileSync(file, text);
    expect((await run(['check', assembly({ '': today }), '--baseline', file, '--update-baseline'])).exitCode).toBe(2);
    expect(fs.readFileSync(file, 'utf8')).toBe(text);
  });
});
