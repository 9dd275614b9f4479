import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as eks from './eks-rows';
import * as openShift from './openshift-rows';
import { deployment, groups, object, OURS, Row } from './samples';
import { formatYaml } from '../../../src/private/yaml';
import { run } from '../../cli/run';
import { deployTime, KEY_ARN } from '../../support/world';
import { addComponent, assemblyOf, expectVerdict, newFolder, preflight, save, Scenario, synthesize } from '../scenarios';

/** Model-written, in the shapes of public manifests and of the CLI's output. */
const SCENARIOS: Scenario[] = JSON.parse(fs.readFileSync(path.join(__dirname, 'scenarios.json'), 'utf8'));

test.each(SCENARIOS)('$id is $expect', async (scenario) => { await expectVerdict(scenario); });

describe.each<[string, Row[]]>([
  ['karpenter', eks.karpenter], ['ebs-csi', eks.ebs], ['load-balancer-controller', eks.loadBalancerController], ['controller-manager', eks.cloudController],
  ['machine-api', openShift.machineApi], ['image-registry', openShift.imageRegistry], ['ingress', openShift.ingressOperator], ['cluster-api', openShift.clusterApi],
])('%s', (component, rows) => {
  test.each(rows)('%s', async (id, documents, needs, outcome) => {
    const verdict = outcome === 'allowed' || outcome === 'unknown' ? { expect: outcome } as const
      : { expect: 'refused', [outcome.includes(':') ? 'action' : 'prop']: outcome } as const;
    await expectVerdict({ id, component, needs, files: { ...documents } as Record<number, unknown>, ...verdict });
  });
});

const encrypted = object('storage.k8s.io/v1', 'StorageClass', { provisioner: 'ebs.csi.aws.com', parameters: { kmsKeyId: KEY_ARN } });
const plain = { ...encrypted, parameters: {} };

describe('forms of input', () => {
  const { apiVersion, kind, ...bare } = encrypted;
  const ebs = (content: unknown) => preflight(assemblyOf('ebs-csi'), { a: plain, b: content });

  test.each([
    ['YAML among other kinds', formatYaml([object('v1', 'ConfigMap', {}), encrypted])],
    ['a list in a list', { apiVersion: 'v1', kind: 'List', items: [{ apiVersion: 'v1', kind: 'List', items: [encrypted] }] }],
    ['the API server\'s own list', { apiVersion, kind: `${kind}List`, items: [bare] }],
    ['an array', [encrypted]],
  ])('reads %s', async (_, content) => {
    expect(await ebs(content)).toMatchObject({ verdict: 'refused' });
  });

  test.each([
    ['a page of a list', { apiVersion: 'v1', kind: 'List', metadata: { continue: 'a' }, items: [] }],
    ['an item without a kind', { apiVersion: 'v1', kind: 'List', items: [bare] }],
    ['an error of the API server', { apiVersion: 'v1', kind: 'Status', status: 'Failure' }],
    ['a page of an inventory', { Volumes: [], NextToken: 'a' }],
    ['an inventory without IDs', { Volumes: [{ Size: 1 }] }],
    ['a field of the wrong type', { ...encrypted, parameters: [`kmsKeyId=${KEY_ARN}`] }],
  ])('never passes %s', async (_, content) => {
    const { verdict, exitCode } = await ebs(content);
    expect(exitCode === 2 ? 'unknown' : verdict).toBe('unknown');
  });

  test('takes tags to be unknown where a query may have dropped them', async () => {
    const volume = object('v1', 'PersistentVolume', { spec: { csi: { driver: 'ebs.csi.aws.com', volumeHandle: 'vol-1' } } });
    const verdictWith = async (item: object) => (await preflight(assemblyOf('ebs-csi'), { volume, inventory: [{ VolumeId: 'vol-1', SnapshotId: '', ...item }] })).verdict;
    expect([await verdictWith({}), await verdictWith({ Tags: null })]).toEqual(['unknown', 'refused']);
  });

  test('objects of no controller in the assembly are an error', async () => {
    expect(await preflight(assemblyOf('karpenter'), { encrypted })).toMatchObject({ exitCode: 2 });
  });
});

test('a filter that is taken to match nothing is named', async () => {
  const securityGroups = ['node', 'gone'].map((name) => ({ filters: [{ name: 'tag:Name', values: [name] }] }));
  const { notes } = await preflight(assemblyOf('machine-api'), { set: openShift.machineSet({ securityGroups }), groups: groups({ 'sg-1': { ...OURS, Name: 'node' } }) });
  expect(notes.filter((note: string) => note.includes('tag:Name'))).toEqual([expect.stringContaining('matches tag:Name=gone,')]);
});

describe('an app with two clusters', () => {
  const assembly = synthesize((stack) => {
    addComponent(stack, 'ebs-csi', ['kms'], 'alpha', 'Alpha');
    addComponent(stack, 'ebs-csi', [], 'beta', 'Beta');
  });
  const driver = (cluster: string) => deployment('aws-ebs-csi-driver', { args: [`--k8s-tag-cluster-id=${cluster}`] });

  test.each<[string, object, string[], string]>([
    ['nothing says whose the objects are', {}, [], 'unknown'],
    ['the driver is alpha\'s', { driver: driver('alpha') }, [], 'allowed'],
    ['the driver is beta\'s', { driver: driver('beta') }, [], 'refused'],
    ['--replaces names beta', {}, ['--replaces', 'old=Test/Beta'], 'refused'],
  ])('%s', async (_, files, args, verdict) => {
    expect(await preflight(assembly, { encrypted, ...files }, ...args)).toMatchObject({ verdict });
  });
});

test('a cluster name that is known only at deployment refuses nothing by itself', async () => {
  const assembly = synthesize((stack) => addComponent(stack, 'ebs-csi', [], deployTime(stack, 'Name', 'alpha')));
  expect([(await preflight(assembly, { plain })).verdict, (await preflight(assembly, { encrypted })).verdict]).toEqual(['allowed', 'refused']);
});

describe('the script of --collect', () => {
  const assembly = synthesize((stack) => ['ebs-csi', 'load-balancer-controller', 'machine-api', 'ingress']
    .forEach((component) => addComponent(stack, component, [], 'alpha', component)));
  const BALANCER = 'arn:aws:elasticloadbalancing:us-west-2:111122223333:loadbalancer/app/a/1';
  const listOf = (...items: unknown[]) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });

  /** Runs the script with stand-ins that log their arguments and print canned output. */
  async function collect(env: Record<string, string> = {}) {
    const { stdout: script } = await run(['preflight', '--assembly', assembly, '--collect', '--replaces', 'old=Test/ebs-csi']);
    const log = 'echo "${0##*/} $*" >>"$LOG"';
    const tools = save({
      'collect.sh': script,
      'aws': `#!/bin/sh\n${log}\ncase "$*" in
        *get-caller-identity*) echo "\${ACCOUNT:-111122223333}" ;;
        *"\${FAIL:-nothing}"*) echo AccessDenied >&2; exit 254 ;;
        *LoadBalancerArn*text*) echo ${BALANCER} ;;
        *'--output text'*) ;;
        *describe-security-groups*) echo '${JSON.stringify(groups({ 'sg-1': OURS }))}' ;;
        *lookup-events*) echo '{"Events": []}' ;;
        *describe-tags*) echo '{"TagDescriptions": [{"ResourceArn": "${BALANCER}"}]}' ;;
        *) echo '{"Volumes": []}' ;;
      esac`,
      'kubectl': `#!/bin/sh\n${log}\ncase $2 in
        storageclasses*) echo '${listOf(plain, openShift.machineSet({ securityGroups: [{ id: 'sg-1' }] }))}' ;;
        volumesnapshot*) echo "error: the server doesn't have a resource type" >&2; exit 1 ;;
        *) echo '${listOf()}' ;;
      esac`,
    });
    ['aws', 'kubectl'].forEach((name) => fs.chmodSync(path.join(tools, name), 0o755));
    const [folder, LOG] = [path.join(newFolder(), 'a b'), path.join(tools, 'log')];
    const { status } = spawnSync('/bin/sh', [path.join(tools, 'collect.sh'), folder], { env: { PATH: `${tools}:/usr/bin:/bin`, LOG, ...env } });
    const { stdout } = await run(['preflight', '--assembly', assembly, '--json', folder]);
    return { status, commands: fs.readFileSync(LOG, 'utf8').trim().split('\n'), verdict: JSON.parse(stdout || '{}').verdict };
  }

  test('only reads, and gathers what preflight reads', async () => {
    const { status, commands, verdict } = await collect();
    expect({ status, verdict }).toEqual({ status: 0, verdict: 'allowed' });
    expect(commands.filter((command) => !/^(aws \S+ (describe|get|list|lookup)-|kubectl get (?!secret))/.test(command))).toEqual([]);
    for (const part of [/lookup-events .* us-west-2$/, /lookup-events .* us-east-1$/, /list-instance-profiles/, /list-aliases/, /describe-tags --resource-arns arn/, /get dnses/]) {
      expect(commands).toContainEqual(expect.stringMatching(part));
    }
    expect(commands.join()).not.toMatch(/ec2nodeclasses|describe-nat-gateways/);
  });

  test('a command that fails makes the verdict unknown', async () => {
    expect(await collect({ FAIL: 'describe-snapshots', DAYS: '0' })).toMatchObject({ status: 1, verdict: 'unknown' });
  });

  test('credentials for another account read nothing from it', async () => {
    const { status, commands } = await collect({ ACCOUNT: '444455556666' });
    expect([status, commands.filter((command) => command.startsWith('aws'))]).toEqual([2, [expect.stringContaining('get-caller-identity')]]);
  });
});
