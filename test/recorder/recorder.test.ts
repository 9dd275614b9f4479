import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { RecordedCall } from '../support/recordings';

const ROOT = path.join(__dirname, '..', '..');
const RECORD = path.join(ROOT, 'recorder', 'record');
const PYTHON = path.join(ROOT, '.tools', 'recorder', 'bin', 'python');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'recorder-test-'));
const client = script('client', `exec '${PYTHON}' '${path.join(__dirname, 'sdk_client.py')}'`);

afterAll(() => fs.rmSync(scratch, { recursive: true }));

function script(name: string, body: string) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

function record(scenario: string, { binary = client, release = 'v1', env = {}, wrapper = [] as string[], flags = [] as string[] } = {}) {
  const out = fs.mkdtempSync(path.join(scratch, 'out-'));
  const file = path.join(__dirname, 'scenarios', `${scenario}.py`);
  const [command, ...args] = [...wrapper, RECORD, file, binary, '--release', release, '--out', out, ...flags];
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8', env: { ...process.env, TMPDIR: scratch, ...env } });
  const logs = /Logs are in (\S+)\./.exec(stdout)?.[1];
  return { status, stderr, logs, written: fs.readdirSync(out), read: (name: string) => fs.readFileSync(path.join(out, name), 'utf8') };
}

describe('a run that reaches its outcomes and is refused its control', () => {
  let run: ReturnType<typeof record>;
  let calls: RecordedCall[];
  let clientLog: string[];

  beforeAll(() => {
    run = record('passing', { env: { AWS_ACCESS_KEY_ID: 'AKIAOFTHEUSER', AWS_PROFILE: 'production', GITHUB_TOKEN: 'of-the-user' } });
    expect(run).toMatchObject({ status: 0, stderr: '' });
    calls = run.read('passing-v1.jsonl').trim().split('\n').map((line) => JSON.parse(line));
    clientLog = fs.readFileSync(path.join(run.logs!, 'controller.log'), 'utf8').trim().split('\n');
  });

  const requestsOf = (service: string, operation: string) => calls.find((call) => call.service === service && call.operation === operation)!.requests;

  test('names its fixture and its setups', () => {
    expect(JSON.parse(run.read('passing-v1.json'))).toEqual({
      fixture: 'EbsCsiDriverRole',
      controller: 'sdk-client v1',
      setups: { 'default': { needs: [], props: {} }, 'with-a-key': { needs: ['kms'], props: {} } },
    });
  });

  test('folds repeats, and does not decide about a resource that is gone', () => {
    expect(calls.slice(0, 4).map((call) => [call.scenario, call.setup, call.operation, call.expect, call.count])).toEqual([
      ['create', 'default', 'CreateVolume', 'allow', 2],
      ['delete', 'default', 'DeleteVolume', 'allow', 2],
      ['delete', 'default', 'DeleteVolume', 'undecided', 1],
      ['control:everything-else', 'with-a-key', 'DeleteVolume', 'deny', 1],
    ]);
  });

  test('keeps no bodies', () => {
    expect(run.read('passing-v1.jsonl')).not.toContain('secret');
  });

  test('gives the controller loopback alone, dummy keys and nothing of the user', () => {
    const { interfaces, environment } = JSON.parse(clientLog[0]);
    expect(interfaces).toEqual(['lo']);
    expect(environment).toMatchObject({ AWS_SECRET_ACCESS_KEY: 'dummy', AWS_EC2_METADATA_DISABLED: 'true' });
    expect(JSON.stringify(environment)).not.toMatch(/AKIAOFTHEUSER|production|of-the-user/);
    for (const name of ['AWS_ENDPOINT_URL', 'AWS_EC2_METADATA_SERVICE_ENDPOINT', 'HTTPS_PROXY']) {
      expect(new URL(environment[name]).hostname).toBe('127.0.0.1');
    }
  });

  test('refuses in the words of each protocol', () => {
    expect(clientLog).toEqual(expect.arrayContaining([
      'ec2 delete_volume: InvalidVolume.NotFound',
      'ec2 delete_volume: UnauthorizedOperation',
      'efs create_access_point: AccessDeniedException',
      'elbv2 create_load_balancer: AccessDenied',
      'route53 change_resource_record_sets: AccessDenied',
      's3 put_object: AccessDenied',
      'sqs delete_message: AccessDeniedException',
    ]));
  });

  const ending = (text: string) => expect.stringMatching(new RegExp(`${text}$`));
  const team = { 'aws:RequestTag/team': 'a', 'aws:TagKeys': ['team'] };

  test.each<[string, string, object[]]>([
    ['ec2', 'CreateVolume', [
      { action: 'ec2:CreateVolume', resource: ending('volume/\\*'), context: { 'aws:RequestTag/kubernetes.io/cluster/alpha': 'owned' } },
      { action: 'ec2:CreateTags', context: { 'ec2:CreateAction': 'CreateVolume' }, implied: true },
    ]],
    ['ec2', 'DeleteVolume', [{ resource: ending('volume/vol-\\w+'), context: { 'aws:ResourceTag/kubernetes.io/cluster/alpha': 'owned' } }]],
    ['ec2', 'RunInstances', [
      { resource: ending('::image/ami-\\w+'), context: { 'ec2:Owner': 'amazon' } },
      { resource: ending('launch-template/lt-\\w+') },
      { resource: ending('subnet/subnet-\\w+'), context: { 'ec2:Vpc': ending('vpc/vpc-\\w+') } },
      { resource: ending('instance/\\*'), context: team },
      { action: 'ec2:CreateTags', resource: ending('instance/\\*') },
      { resource: ending('volume/\\*') },
      { resource: ending('network-interface/\\*') },
      { action: 'iam:PassRole', resource: ending('role/alpha-node') },
    ]],
    ['efs', 'CreateAccessPoint', [
      { resource: ending('file-system/fs-\\w+'), context: { ...team, 'aws:ResourceTag/owner': 'b' } },
      { action: 'elasticfilesystem:TagResource', context: { 'elasticfilesystem:CreateAction': 'CreateAccessPoint' } },
    ]],
    ['elb', 'CreateLoadBalancer', [{ resource: ending(':loadbalancer/old') }]],
    ['elbv2', 'CreateLoadBalancer', [{ resource: ending(':loadbalancer/net/new/\\*'), context: team }, { action: 'elasticloadbalancing:AddTags' }]],
    ['route53', 'ChangeResourceRecordSets', [{
      resource: 'arn:aws:route53:::hostedzone/Z1',
      context: { 'route53:ChangeResourceRecordSetsNormalizedRecordNames': ['\\052.apps.example.com'], 'aws:RequestedRegion': 'us-east-1' },
    }]],
    ['s3', 'ListObjectsV2', [{ action: 's3:ListBucket', resource: 'arn:aws:s3:::backups', context: { 's3:prefix': 'alpha/' } }]],
    ['s3', 'PutObject', [
      { action: 's3:PutObject', resource: 'arn:aws:s3:::backups/alpha/a b' },
      { action: 's3:PutObjectTagging' },
      { action: 'kms:GenerateDataKey', context: { 'kms:ViaService': 's3.us-west-2.amazonaws.com' } },
    ]],
    ['sqs', 'DeleteMessage', [{ resource: 'arn:aws:sqs:us-west-2:111122223333:events' }]],
  ])('derives the IAM requests of %s %s', (service, operation, requests) => {
    expect(requestsOf(service, operation)).toMatchObject(requests);
  });
});

test.each([
  ['failing', [/delete was refused ec2:DeleteVolume .*"aws:ResourceTag\/team": "a"/, /no rule for sns:DeleteTopic/, /outcome: the volume is deleted/]],
  ['no_control', [/has no control/]],
  ['no_outcome', [/nothing states no outcome/]],
  ['unrefused_control', [/outcome: ec2:DeleteVolume is refused/]],
])('records nothing of the scenario %s', (scenario, messages) => {
  const run = record(scenario);
  expect(run).toMatchObject({ status: 1, written: [] });
  messages.forEach((message) => expect(run.stderr).toMatch(message));
});

test('with --no-enforce a refused call takes effect, and still fails the run', () => {
  const run = record('failing', { flags: ['--no-enforce'] });
  expect(run).toMatchObject({ status: 1, written: [], stderr: expect.stringContaining('was refused ec2:DeleteVolume') });
  expect(run.stderr).not.toContain('outcome');
});

describe('does not start', () => {
  const marker = path.join(scratch, 'started');
  const binary = script('marks', `touch '${marker}'`);
  const withoutNamespaces = { PATH: `${path.dirname(script('bin/unshare', 'exit 1'))}:${process.env.PATH}` };
  // The test's own namespaces, so that nothing happens to the machine if the guard fails.
  const wrapper = ['unshare', '--map-root-user', '--net', '--mount'];

  test.each([
    ['where it cannot create a namespace', 'passing', { env: withoutNamespaces }, /Cannot create a network namespace/],
    ['in a namespace that it did not create', 'passing', { wrapper, env: { RECORDER_OUTER_NETWORK: 'net:[1]' } }, /Refusing to run outside/],
    ['without a program', 'passing', { binary: path.join(scratch, 'none') }, /is not an executable file/],
    ['with a release that is a path', 'passing', { release: '../v1' }, /--release is '..\/v1'/],
    ['without a scenario', 'none', {}, /There is no scenario .* karpenter/],
  ])('%s', (_, scenario, options, message) => {
    expect(record(scenario, { binary, ...options })).toMatchObject({ status: 2, stderr: expect.stringMatching(message), written: [] });
    expect(fs.existsSync(marker)).toBe(false);
  });
});

test('every scenario loads, and names a fixture that the contract pins', () => {
  const program = 'from recorder.scenarios import *\nfor name in names(): print(load(locate(name)).FIXTURE)';
  const fixtures = execFileSync(PYTHON, ['-c', program], { cwd: ROOT, encoding: 'utf8' }).trim().split('\n');
  expect(fixtures.length).toBeGreaterThan(8);
  expect(fixtures.filter((title) => !fs.existsSync(path.join(ROOT, 'test', 'golden', `${title}.txt`)))).toEqual([]);
});
