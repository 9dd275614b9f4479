// Measures the compiled `preflight` on a generated trail, beside a program that only parses the same JSON.
// npm run benchmark:preflight [-- MEGABYTES]. It needs a compiled tree.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { App, aws_iam as iam, Stack } from 'aws-cdk-lib';
import { EbsCsiDriverRole, Identity } from '../../src';

const MEGABYTE = 1024 * 1024;
const COMMAND = path.join(__dirname, '../../lib/cli/bin.js');
const [ACCOUNT, REGION] = ['111122223333', 'us-west-2'];

/** Makes the child say what it used as it ends. */
const PROBE = 'data:text/javascript,process.on("exit",()=>console.error("\\n"+JSON.stringify(process.resourceUsage())))';

/** The other side. It is spared the search for where a record ends, because each has a line of its own. */
const ONLY_PARSE = `
  require('node:readline').createInterface({ input: require('node:fs').createReadStream(process.argv[1]) })
    .on('line', (line) => line.length > 20 && JSON.parse(line.endsWith(',') ? line.slice(0, -1) : line));`;

const hex = (number: number, length: number): string => number.toString(16).padStart(length, '0');

/** Of each `period` calls, four are the life of a new volume, and the rest are reads. All are by the role that is replaced. */
function callAt(index: number, period: number): [name: string, request: object, response?: object] {
  const life = Math.floor(index / period);
  const [volumeId, instanceId] = [`vol-${hex(life, 17)}`, `i-${hex(life % 100, 17)}`];
  const tags = Object.entries({ 'ebs.csi.aws.com/cluster': 'true', 'kubernetes.io/cluster/alpha': 'owned', 'CSIVolumeName': `pvc-${hex(life, 32)}` })
    .map(([key, value]) => ({ key, value }));
  const writes: ReturnType<typeof callAt>[] = [
    ['CreateVolume', { size: '20', zone: `${REGION}a`, tagSpecificationSet: { items: [{ resourceType: 'volume', tags }] } }, { volumeId, tagSet: { items: tags } }],
    ['AttachVolume', { volumeId, instanceId, device: '/dev/xvdaa' }, { volumeId, instanceId, status: 'attaching' }],
    ['DetachVolume', { volumeId, instanceId }, { volumeId, instanceId, status: 'detaching' }],
    ['DeleteVolume', { volumeId }, { _return: true }],
  ];
  return writes[index % period] ?? ['DescribeVolumes', { volumeSet: { items: [{ volumeId }] }, filterSet: {} }];
}

function recordAt(index: number, period: number): string {
  const [eventName, requestParameters, responseElements = null] = callAt(index, period);
  return JSON.stringify({
    eventVersion: '1.11',
    userIdentity: {
      type: 'AssumedRole',
      principalId: 'AROA47A3E04785EXAMPLE:1794904862118273645',
      arn: `arn:aws:sts::${ACCOUNT}:assumed-role/old/1794904862118273645`,
      accountId: ACCOUNT,
      accessKeyId: 'ASIAIOSFODNN7EXAMPLE',
      sessionContext: {
        sessionIssuer: { type: 'Role', principalId: 'AROA47A3E04785EXAMPLE', arn: `arn:aws:iam::${ACCOUNT}:role/old`, accountId: ACCOUNT, userName: 'old' },
        webIdFederationData: { federatedProvider: `arn:aws:iam::${ACCOUNT}:oidc-provider/oidc.eks.${REGION}.amazonaws.com/id/${hex(0, 32)}`, attributes: {} },
        attributes: { creationDate: '2026-11-17T08:41:02Z', mfaAuthenticated: 'false' },
      },
    },
    eventTime: new Date(Date.UTC(2026, 10, 1) + index * 1000).toISOString().replace('.000', ''),
    eventSource: 'ec2.amazonaws.com',
    eventName,
    awsRegion: REGION,
    sourceIPAddress: '203.0.113.24',
    userAgent: 'aws-sdk-go-v2/1.39.0 os/linux lang/go#1.25.1 exec-env/aws-ebs-csi-driver-v1.52.0-helm',
    requestParameters,
    responseElements,
    requestID: `${hex(index, 8)}-1111-4111-8111-111111111111`,
    eventID: `${hex(index, 8)}-2222-4222-8222-222222222222`,
    readOnly: responseElements === null,
    eventType: 'AwsApiCall',
    managementEvent: true,
    recipientAccountId: ACCOUNT,
    eventCategory: 'Management',
  });
}

function writeTrail(file: string, megabytes: number, period: number): void {
  fs.writeFileSync(file, `{"Records":[\n${recordAt(0, period)}`);
  for (let [index, written] = [1, 0]; written < megabytes * MEGABYTE;) {
    const block = Array.from({ length: 1000 }, () => `,\n${recordAt(index++, period)}`).join('');
    fs.appendFileSync(file, block);
    written += block.length;
  }
  fs.appendFileSync(file, '\n]}\n');
}

function run(...args: string[]): { seconds: number; megabytes: number; stdout: string } {
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', PROBE, ...args], { encoding: 'utf8' });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').pop()!);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: Math.round(maxRSS / 1024), stdout };
}

function measure(folder: string, megabytes: number, period: number): void {
  const [trail, nodes] = [path.join(folder, 'trail.json'), path.join(folder, 'nodes.json')];
  writeTrail(trail, megabytes, period);
  const Instances = Array.from({ length: 100 }, (_, index) => ({ InstanceId: `i-${hex(index, 17)}`, Tags: [{ Key: 'kubernetes.io/cluster/alpha', Value: 'owned' }] }));
  fs.writeFileSync(nodes, JSON.stringify({ Reservations: [{ Instances }] }));

  const parsing = run('-e', ONLY_PARSE, trail);
  const judging = run(COMMAND, 'preflight', '--assembly', path.join(folder, 'cdk.out'), '--replaces', 'old=Iam/Ebs', '--json', trail, nodes);
  const { verdict, identities: [{ calls }] } = JSON.parse(judging.stdout);
  console.log(`${megabytes} MB, ${calls} calls, ${400 / period}% writes, ${verdict}: ${judging.seconds.toFixed(1)} s of CPU in ${judging.megabytes} MB. `
    + `Only parsing: ${parsing.seconds.toFixed(1)} s, so ${(judging.seconds / parsing.seconds).toFixed(1)} times as much.`);
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'preflight-'));
try {
  const app = new App({ outdir: path.join(folder, 'cdk.out') });
  const stack = new Stack(app, 'Iam', { env: { account: ACCOUNT, region: REGION } });
  const provider = iam.OidcProviderNative.fromOidcProviderArn(stack, 'Provider', `arn:aws:iam::${ACCOUNT}:oidc-provider/oidc.example.com`);
  new EbsCsiDriverRole(stack, 'Ebs', { clusterName: 'alpha', identity: Identity.irsa(provider) });
  app.synth();

  const size = Number(process.argv[2] ?? 1024);
  measure(folder, Math.ceil(size / 8), 40);
  measure(folder, size, 40);
  measure(folder, Math.ceil(size / 8), 4);
} finally {
  fs.rmSync(folder, { recursive: true });
}
