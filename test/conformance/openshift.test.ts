import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { parse } from 'yaml';
import { conformancePath } from './data';
import { OperatorCredentials } from '../../src';
import { folder } from '../openshift/folder';
import { fixtures } from '../openshift/installer.fixture';
import { clusterIam, outputs } from '../openshift/world';
import { actionsOf, deployedPolicies } from '../support/deploy';
import { build, configurations } from '../support/fixture';
import { newStack } from '../support/world';

const REQUESTS = conformancePath('openshift', 'credentials-requests');
const accessKeys = OperatorCredentials.accessKeys({ serial: 1 });

describe('upstream\'s CredentialsRequests', () => {
  const files = fs.readdirSync(REQUESTS).filter((name) => name.endsWith('.yaml'));

  function faults(directory: string, props = {}, stack = newStack()) {
    return clusterIam(stack, { ...props, releaseCheck: { directory } }).node.findChild('ReleaseCheck').node.validate();
  }

  test('all six pass, with roles, and with users and a bucket of one\'s own', () => {
    const stack = newStack();
    const imageRegistry = { bucket: s3.Bucket.fromBucketName(stack, 'Images', 'corp-images') };
    expect(files).toHaveLength(6);
    expect([...faults(REQUESTS), ...faults(REQUESTS, { credentials: accessKeys, imageRegistry }, stack)]).toEqual([]);
  });

  test.each(files)('%s fails with an added action', (file) => {
    const text = fs.readFileSync(path.join(REQUESTS, file), 'utf8').replace('      action:\n', '$&      - iam:CreateLoginProfile\n');
    expect(faults(folder({ [file]: text }))).toEqual([expect.stringMatching(new RegExp(`${file}:\\d+: \\S+ asks for iam:CreateLoginProfile,`))]);
  });
});

test('the installer can have every action of its permission groups, but for those that the manual lists', () => {
  const { groups } = JSON.parse(fs.readFileSync(conformancePath('openshift', 'installer-groups.json'), 'utf8'));
  delete groups['permission-passthrough-creds'];
  const user = fixtures[1];
  const granted = actionsOf(configurations(user).flatMap((needs) => deployedPolicies(build(user, newStack(), needs))))
    .map((action) => action.toLowerCase());
  const asked = new Set(Object.values<string[]>(groups).flat());
  expect([...asked].filter((action) => !granted.includes(action.toLowerCase())).sort()).toEqual([
    'ec2:CreateVolume',
    ...[
      'ApplySecurityGroupsToLoadBalancer', 'AttachLoadBalancerToSubnets', 'ConfigureHealthCheck', 'CreateLoadBalancerListeners',
      'DeregisterInstancesFromLoadBalancer', 'RegisterInstancesWithLoadBalancer', 'SetLoadBalancerPoliciesOfListener',
    ].map((name) => `elasticloadbalancing:${name}`),
    'kms:Encrypt', 'kms:GenerateDataKey', 'kms:ListGrants', 'kms:RevokeGrant',
  ]);
});

// These need bash and jq, which `npm test` does not assume. A script stands in for the AWS CLI.
describe('examples/openshift-secrets.sh', () => {
  const script = path.join(__dirname, '..', '..', 'examples', 'openshift-secrets.sh');
  const KEY = { aws_access_key_id: 'AKIDEXAMPLE', aws_secret_access_key: 'not/a+real$key' };

  function run(props: object, awsScript: string, args = ['Test', 'my cluster']) {
    const stack = newStack();
    clusterIam(stack, props);
    const described = Object.entries(outputs(stack)).map(([Description, OutputValue]) => ({ Description, OutputValue }));
    const directory = folder({
      'outputs.json': JSON.stringify([{ OutputValue: 'an output of the user\'s, with no description' }, ...described]),
      'bin/aws': `#!/bin/sh\nif [ "$1" = cloudformation ]; then cat outputs.json; else ${awsScript}; fi\n`,
      'my cluster/manifests/.keep': '',
    });
    fs.chmodSync(path.join(directory, 'bin', 'aws'), 0o755);
    const env = { PATH: `${path.join(directory, 'bin')}${path.delimiter}${process.env.PATH}` };
    const { status, stdout, stderr } = spawnSync('bash', [script, ...args], { cwd: directory, env, encoding: 'utf8' });
    const manifests = path.join(directory, 'my cluster', 'manifests');
    const written = fs.readdirSync(manifests).filter((name) => name.endsWith('.yaml')).map((name) => path.join(manifests, name));
    return { status, stdout, stderr, written, documents: written.map((file) => parse(fs.readFileSync(file, 'utf8'))) };
  }

  test('writes six Secrets and the issuer for STS', () => {
    const { status, written, documents } = run({}, 'exit 1');
    expect(written.slice(1).map((file) => path.basename(file)))
      .toEqual(documents.slice(1).map(({ metadata }) => `${metadata.namespace}-${metadata.name}-credentials.yaml`));
    expect([status, documents.map(({ kind }) => kind)]).toEqual([0, ['Authentication', ...Array(6).fill('Secret')]]);
    expect(documents[1].stringData.credentials).toMatch(/^\[default\]\n.*\nrole_arn = arn:aws:iam::/);
  });

  test('prints static keys from Secrets Manager, and writes nothing', () => {
    const { status, stdout, written } = run({ credentials: accessKeys }, `echo '${JSON.stringify(KEY)}'`, ['Test']);
    const credentials = `[default]\naws_access_key_id = ${KEY.aws_access_key_id}\naws_secret_access_key = ${KEY.aws_secret_access_key}`;
    const secrets = stdout.split(/(?<=^\})\n/m).filter(Boolean).map((text) => JSON.parse(text));
    expect([status, secrets.map(({ stringData }) => stringData), written]).toEqual([0, Array(6).fill({ ...KEY, credentials }), []]);
  });

  const refusesSecondKey = `test -e fetched && exit 254; touch fetched; echo '${JSON.stringify(KEY)}'`;

  test.each([
    ['static keys would go into files', { credentials: accessKeys }, ['Test', 'my cluster'], /go into no file/],
    ['Secrets Manager refuses one key', { credentials: accessKeys }, ['Test'], /jq: error/],
    ['the stack is at step one', { infrastructureId: undefined }, ['Test', 'my cluster'], /Set infrastructureId/],
    ['the directory has no manifests', {}, ['Test', 'bin'], /create manifests there first/],
  ])('fails, and neither prints nor writes a Secret, when %s', (_, props, args, message) => {
    const { status, stdout, stderr, written } = run(props, refusesSecondKey, args);
    expect([status === 0, stdout, stderr, written]).toEqual([false, '', expect.stringMatching(message), []]);
  });
});
