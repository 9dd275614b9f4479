import * as fs from 'node:fs';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import { App, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { arn, asCaller, at, by, event, failed, instance, items, OURS, tagging, volume } from './events';
import { athena, FORMS } from './forms';
import { addComponent, assemblyOf, newFolder, preflight, synthesize } from './scenarios';
import { EbsCsiDriverRole, Identity } from '../../src';
import { main } from '../../src/cli/main';
import { eventsIn } from '../../src/input/cloudtrail/containers';
import { taggingCommand } from '../../src/preflight/advice/tagging';
import { Facts } from '../../src/preflight/facts/facts';
import { History } from '../../src/preflight/history/history';
import { run } from '../cli/run';
import { ACCOUNT, provider, REGION } from '../support/world';

const REPLACES = ['--replaces', 'old-role=Test/Subject'];
const DISK = { ...OURS, 'ebs.csi.aws.com/cluster': 'true' };
const read = (...more: object[]) => event('ec2:DescribeVolumes', {}, null, ...more);
const create = (request = {}) => event('ec2:CreateVolume', { ...tagging(DISK, 'volume'), ...request }, { volumeId: 'vol-1' });
const remove = (volumeId = 'vol-1') => event('ec2:DeleteVolume', { volumeId });

const ebs = (files: Record<string, unknown>, ...args: string[]) => preflight(assemblyOf('ebs-csi'), files, ...args.length > 0 ? args : REPLACES);
const text = (input: unknown, ...args: string[]) => run(['preflight', '--assembly', assemblyOf('ebs-csi'), ...REPLACES, ...args], JSON.stringify(input));
const telling = ({ findings }: any) => findings.filter(({ verdict }: any) => verdict !== 'allowed');
const driver = (stack: Stack, props = {}) => new EbsCsiDriverRole(stack, 'Subject', { clusterName: 'alpha', identity: Identity.irsa(provider(stack)), ...props });

describe('the input', () => {
  const history = [create({ snapshotId: 'snap-1' }), remove(), event('ec2:DeleteVpc', { vpcId: 'vpc-1' }, null, failed('Client.UnauthorizedOperation')),
    event('kms:CreateGrant', { keyId: 'alias/aws/ebs' }, null, asCaller('ec2.amazonaws.com'))];

  test.each(Object.keys(FORMS))('gives the same result as %s', async (form) => {
    const { stdout } = await run(['preflight', '--assembly', assemblyOf('ebs-csi'), ...REPLACES, '--json'], FORMS[form](history));
    const result = JSON.parse(stdout);
    expect(telling(result)).toEqual([expect.objectContaining({ verdict: 'unknown', action: 'ec2:CreateVolume', resource: 'arn:aws:ec2:us-west-2::snapshot/snap-1', count: 1 })]);
    expect(result.identities).toEqual([expect.objectContaining({ calls: 3, alreadyDenied: 1 })]);
  });

  test('may have the columns of the manual\'s query', async () => {
    const query = /```sql\n([^]*?)FROM/.exec(fs.readFileSync(path.join(__dirname, '..', '..', 'docs', 'preflight.md'), 'utf8'))![1];
    const columns = [...query.matchAll(/(\w+),?$/gm)].map(([, name]) => name).filter((name) => name !== 'SELECT');
    const { eventTime, eventSource, eventName, awsRegion } = read();
    const row: any = { eventtime: eventTime, eventsource: eventSource, eventname: eventName, awsregion: awsRegion, arn: `arn:aws:iam::${ACCOUNT}:role/eks/old-role` };
    expect((await ebs({ table: `${columns}\n${columns.map((name) => row[name] ?? '')}\n` })).verdict).toBe('allowed');
  });

  test('counts an event once, and passes over a digest', async () => {
    const [first, second] = [read(), read()];
    const result = await ebs({ a: { Records: [first, second] }, b: athena([first]), digest: { digestStartTime: 't', logFiles: [] } });
    expect(result.findings).toEqual([expect.objectContaining({ verdict: 'allowed', identity: 'Test/Subject', action: 'ec2:DescribeVolumes', resource: '*', count: 2 })]);
  });

  test.each([
    ['cut short', JSON.stringify({ Records: [read(), read()] }).slice(0, -9), 'cut short'],
    ['empty', '', 'empty'],
    ['of an unknown kind', { Widgets: [] }, 'not CloudTrail events'],
    ['prose', 'An error occurred', 'not CloudTrail events'],
    ['one page', { Events: [], NextToken: 'a' }, 'NextToken'],
    ['without callers', 'eventTime,eventSource,eventName,awsRegion,errorCode\n2026-11-17T09:00:00Z,ec2.amazonaws.com,DeleteVpc,us-west-2,', 'their caller'],
    ['without times', [read({ eventTime: '11/17/26 9:00' })], 'eventTime'],
    ['without errors', athena([read()]).replace('errorcode', 'other'), 'errorCode'],
  ])('is named if it is %s, and then is never cleared', async (_, odd, problem) => {
    const result = await ebs({ trail: [read()], odd });
    expect(result).toMatchObject({ verdict: 'unknown', exitCode: 0 });
    expect(telling(result)).toEqual([expect.objectContaining({ identity: null, advice: expect.stringMatching(new RegExp(`odd(:\\d+)?: .*${problem}`)) })]);
  });

  test('is refused on what came before a cut', async () => {
    expect((await ebs({ trail: JSON.stringify([create({ kmsKeyId: 'k' }), read()]).slice(0, -9) })).verdict).toBe('refused');
  });

  test('is whole if only earlier pages have a token', async () => {
    expect((await ebs({ pages: JSON.stringify({ Events: [], NextToken: 'a' }) + JSON.stringify({ Events: [read()] }) })).verdict).toBe('allowed');
  });

  test('meets a limit on what is kept', () => {
    const kept = new History(new Facts(), () => true, (tags) => tags, 2);
    expect(eventsIn(['vol-1', 'vol-1', 'vol-2', 'vol-3'].map(remove))!.map((each) => kept.add(each, 'file')))
      .toEqual([undefined, undefined, undefined, expect.stringContaining('limit of 2 distinct requests')]);
  });
});

describe('the exit code', () => {
  test.each([
    ['allowed', [read()], ['--strict'], 0],
    ['unknown', [remove()], [], 0],
    ['unknown', [remove()], ['--strict'], 1],
    ['refused', [remove(), volume('vol-1', {})], [], 1],
  ])('for %s', async (verdict, input, args, exitCode) => {
    expect(await text(input, ...args)).toEqual({ exitCode, stderr: '', stdout: expect.stringContaining(`\n${verdict.toUpperCase()}: `) });
  });

  test.each([
    ['an inventory alone', { a: volume('vol-1', {}) }, REPLACES, 'no CloudTrail events'],
    ['an empty folder', {}, REPLACES, 'no CloudTrail events'],
    ['only a damaged file', { a: '{"Records":[{' }, REPLACES, 'a:1: The JSON is cut short'],
    ['the calls of others', { a: [read(by('other'))] }, REPLACES, `role/other of ${ACCOUNT}. None is by old-role`],
    ['the same name in another account', { a: JSON.stringify([read()]).replaceAll(ACCOUNT, '444455556666') }, REPLACES, 'role/old-role of 444455556666'],
    ['no --replaces', { a: [read()] }, ['--strict'], 'Name the old role with --replaces'],
    ['a path that is not there', {}, ['--replaces', 'old-role=Test/Other'], 'no role or user at Test/Other. Name Test/Subject'],
    ['no path', {}, ['--replaces', 'old-role'], 'then =, then the path'],
    ['no name', {}, ['--replaces', 'a b=Test/Subject'], 'neither the name nor the ARN'],
    ['--collect with a path', {}, ['--collect'], 'takes neither paths nor --json'],
  ])('is 2 for %s', async (_, files, args, message) => {
    expect(await ebs(files, ...args)).toEqual({ exitCode: 2, stderr: expect.stringContaining(message) });
  });

  test('is 130 after Ctrl-C, with what was found until then', async () => {
    const interrupt = new AbortController();
    async function* stdin() {
      yield Buffer.from(Array.from({ length: 30 }, () => JSON.stringify(read())).join('\n'));
      interrupt.abort();
    }
    let stdout = '';
    const write = (more: string) => stdout += more;
    const io = { stdin: Readable.from(stdin(), { highWaterMark: 0 }), stdout: { write }, stderr: { write }, catchInterrupt: () => interrupt.signal };
    expect(await main(['preflight', '--assembly', assemblyOf('ebs-csi'), ...REPLACES], io)).toBe(130);
    expect(stdout).toMatch(/interrupted[^]*\nUNKNOWN/);
  });
});

describe('--replaces', () => {
  const user = { userIdentity: { type: 'IAMUser', userName: 'a=b' } };

  test.each([
    [`arn:aws:iam::${ACCOUNT}:role/eks/old-role=Test/Subject`, {}],
    [`arn:aws:sts::${ACCOUNT}:assumed-role/old-role/x=Test/Subject/Role`, {}],
    ['OLD-ROLE=/Test', {}],
    ['a=b=Test/Subject', user],
  ])('takes %s', async (pair, caller) => {
    expect((await ebs({ trail: [read(caller)] }, '--replaces', pair)).verdict).toBe('allowed');
  });

  test('is not needed for the calls of the new role itself', async () => {
    const result = await preflight(synthesize((stack) => driver(stack, { roleName: 'new-role' })), { trail: [read(by('new-role'))] });
    expect(result.identities).toEqual([expect.objectContaining({ callers: ['role/new-role'] })]);
  });

  test('does not clear an identity whose old role made no call', async () => {
    const assembly = synthesize((stack) => [driver(stack), addComponent(stack, 'karpenter', [], undefined, 'Other')]);
    const result = await preflight(assembly, { trail: [read()] }, ...REPLACES, '--replaces', 'typo=Test/Other');
    expect(telling(result)).toEqual([expect.objectContaining({ verdict: 'unknown', identity: 'Test/Other', advice: expect.stringContaining('no call by typo') })]);
    expect(result.unchecked).toEqual(['Test/Other']);
  });
});

describe('the result', () => {
  test('says which period it saw, and which optional props were never needed', async () => {
    const trail = [create({ kmsKeyId: arn('kms', 'key/aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa') }), read()].map((each, index) => ({ ...each, ...at(9 - index) }));
    const result = await preflight(assemblyOf('ebs-csi', ['kms', 'snapshot-lock']), { trail, other: [read(by('other'), at(1))] }, ...REPLACES);
    expect(result.period).toEqual({ from: '2026-11-17T09:00:01Z', to: '2026-11-17T09:00:09Z' });
    expect(result.identities).toEqual([expect.objectContaining({ period: { from: '2026-11-17T09:00:08Z', to: '2026-11-17T09:00:09Z' }, unusedProps: ['snapshotLock'] })]);
  });

  test('says what the trail cannot show', async () => {
    const result = await preflight(assemblyOf('karpenter'), { trail: [event('ec2:DescribeSubnets')] }, ...REPLACES);
    expect(result.identities).toEqual([expect.objectContaining({ unusedProps: [], unrecordedActions: expect.arrayContaining(['sqs:ReceiveMessage']) })]);
    expect(result.notes).toContainEqual(expect.stringContaining('no event from us-east-1'));
  });

  test('folds many resources in its text', async () => {
    const { stdout } = await text(Array.from({ length: 8 }, (_, index) => remove(`vol-${index}`)));
    expect(stdout.match(/aws ec2 describe-volumes/g)).toHaveLength(5);
    expect(stdout).toContain('And 3 more like these');
  });

  test('quotes what a user wrote in a command, and passes no control character', async () => {
    const { stdout } = await text([remove('vol-$(id) \x1b[2J\'')]);
    expect(stdout).toMatch(/--filters \$?'Name=volume-id,Values=vol-\$\(id\)/);
    expect(stdout).not.toContain('\x1b');
    expect(taggingCommand(arn('ec2', 'volume/vol-1'), { 'a,b': 'it\'s' })).toContain('--tags \'[{"Key":"a,b","Value":"it\'\\\'\'s"}]\'');
  });
});

describe('the app', () => {
  const boundary = (stack: Stack, ...statements: iam.PolicyStatementProps[]) => ({
    permissionsBoundary: new iam.ManagedPolicy(stack, 'Boundary', { statements: statements.map((each) => new iam.PolicyStatement({ resources: ['*'], ...each })) }),
  });
  const withProps = async (props: (stack: Stack) => object, ...trail: object[]) => (
    preflight(synthesize((stack) => driver(stack, props(stack))), { trail }, ...REPLACES)
  );

  test('has a boundary that refuses a grant which no call used', async () => {
    const result = await withProps((stack) => boundary(stack, { actions: ['ec2:*'] }, { effect: iam.Effect.DENY, actions: ['ec2:DeleteSnapshot'] }), read());
    expect(telling(result)).toEqual([expect.objectContaining({ verdict: 'refused', action: 'ec2:DeleteSnapshot', advice: expect.stringContaining('boundary Test/Boundary') })]);
  });

  test.each([[REGION, 'allowed'], ['eu-west-1', 'refused']])('has a boundary for %s', async (region, verdict) => {
    expect((await withProps((stack) => boundary(stack, { actions: ['*'], conditions: { StringEquals: { 'aws:RequestedRegion': region } } }), read())).verdict).toBe(verdict);
  });

  test('has a boundary that is defined elsewhere', async () => {
    const result = await withProps((stack) => ({ permissionsBoundary: iam.ManagedPolicy.fromManagedPolicyName(stack, 'Boundary', 'corp') }), read(), create());
    expect(telling(result)).toEqual([expect.objectContaining({ verdict: 'unknown', advice: expect.stringMatching(/boundary .*policy\/corp/) })]);
  });

  test('has a key that is known only once it is deployed', async () => {
    const assembly = synthesize((stack) => driver(stack, { volumeKeys: [new kms.Key(stack, 'Key')] }));
    const trail = [create({ kmsKeyId: 'k-1' })];
    const [{ command }] = telling(await preflight(assembly, { trail }, ...REPLACES));
    const [, LogicalResourceId] = /describe-stack-resources --stack-name Test --logical-resource-id (\w+)/.exec(command)!;
    const verdictFor = async (PhysicalResourceId: string) => (
      (await preflight(assembly, { trail, stack: { StackResources: [{ StackName: 'Test', LogicalResourceId, PhysicalResourceId }] } }, ...REPLACES)).verdict
    );
    expect([await verdictFor('k-1'), await verdictFor('k-2')]).toEqual(['allowed', 'refused']);
  });

  test('names no account and no region', async () => {
    const app = new App({ outdir: newFolder() });
    driver(new Stack(app, 'Test'));
    const trail = [create(), read(), event('ec2:AttachVolume', { volumeId: 'vol-1', instanceId: 'i-1' }), instance('i-1', OURS), read({ awsRegion: 'eu-west-1' })];
    const result = await preflight(app.synth().directory, { trail }, ...REPLACES);
    expect(telling(result)).toEqual([expect.objectContaining({ verdict: 'refused', advice: expect.stringContaining('goes to eu-west-1') })]);
    expect(result.notes).toContainEqual(expect.stringContaining(`deployed to ${ACCOUNT} in ${REGION}`));
  });

  test('is recorded in format 1', async () => {
    const stored = path.join(__dirname, '..', 'cli', 'stored', 'format-1');
    const result = await preflight(stored, { trail: [event('ec2:DescribeInstances'), event('ssmmessages:OpenDataChannel')] }, '--replaces', 'old-role=Prod');
    expect(telling(result)).toEqual([expect.objectContaining({ verdict: 'refused', action: 'ssmmessages:OpenDataChannel', prop: 'sessionManager' })]);
  });
});

describe('an operation that is in no table', () => {
  const stream = arn('kinesis', 'stream/clicks');
  const verdictOf = async (...trail: object[]) => (await preflight(assembly(), { trail }, ...REPLACES)).verdict;
  let folder: string;
  const assembly = () => folder ??= synthesize((stack) => new iam.Role(stack, 'Subject', {
    assumedBy: new iam.AccountRootPrincipal(),
    inlinePolicies: {
      Own: new iam.PolicyDocument({
        statements: [
          new iam.PolicyStatement({ actions: ['kinesis:DeleteStream', 'kinesis:CreateStream'], resources: [stream] }),
          new iam.PolicyStatement({ actions: ['lambda:*'], resources: ['*'] }),
          new iam.PolicyStatement({ actions: ['ec2:RebootInstances'], resources: ['*'], conditions: { StringEquals: { 'ec2:InstanceType': 't3.nano' } } }),
        ],
      }),
    },
  }));

  test.each([
    ['by its name', 'allowed', event('kinesis:DeleteStream', { streamName: 'clicks' })],
    ['by its ARN', 'allowed', event('kinesis:DeleteStream', { streamARN: stream })],
    ['on another resource', 'refused', event('kinesis:DeleteStream', { streamName: 'orders' })],
    ['on no resource that shows', 'unknown', event('kinesis:DeleteStream', { other: 'clicks' })],
    ['with no grant', 'refused', event('sns:DeleteTopic', {})],
    ['with tags', 'unknown', event('kinesis:CreateStream', { streamName: 'clicks', tags: { a: 'b' } })],
    ['with a role', 'unknown', event('lambda:CreateFunction20150331', { functionName: 'f', role: `arn:aws:iam::${ACCOUNT}:role/f` })],
    ['that AWS does not list', 'unknown', event('kinesis:Frobnicate', {})],
    ['under a key that no record shows', 'unknown', event('ec2:RebootInstances', { instancesSet: items({ instanceId: 'i-1' }) })],
  ])('%s is %s', async (_, verdict, call) => expect(await verdictOf(call)).toBe(verdict));
});

test('--collect prints a script for the old role', async () => {
  const { exitCode, stdout } = await run(['preflight', '--assembly', assemblyOf('ebs-csi'), ...REPLACES, '--collect']);
  expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: expect.stringMatching(/^#!\/bin\/sh\n[^]*lookup-events/) });
});

test('the example is refused, and passes once it has the key that the advice names', async () => {
  const folder = path.join(__dirname, '..', '..', 'examples', 'preflight-ebs-csi');
  // The example imports the package by its name, which has types only after a compile.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { StorageIamStack } = require(path.join(folder, 'stack'));
  const check = async (context = {}) => {
    const app = new App({ outdir: newFolder(), context });
    new StorageIamStack(app, 'StorageIam', { env: { account: ACCOUNT, region: REGION } });
    return run(['preflight', '--assembly', app.synth().directory, '--replaces', 'ebs-csi-stock=StorageIam/EbsCsi', '--strict', path.join(folder, 'input')]);
  };
  const refused = await check();
  const [, volumeKey] = /Add (\S+) to `volumeKeys`/.exec(refused.stdout)!;
  expect(fs.readFileSync(path.join(folder, 'app.ts'), 'utf8')).toContain(`-c volumeKey=${volumeKey}\n`);
  expect([refused.exitCode, (await check({ volumeKey })).exitCode]).toEqual([1, 0]);
});
