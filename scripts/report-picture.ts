// Writes docs/report.png, a screenshot of the report on a small app. It needs Chromium, or another build of it that CHROMIUM names.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { App, Stack, Stage, aws_eks as eks, aws_iam as iam } from 'aws-cdk-lib';
import { EbsCsiDriverRole, Identity, KarpenterNodeRole, KarpenterRole } from '../src';
import { readAssembly } from '../src/app-model/from-assembly';
import { buildReport } from '../src/cli/report/build';
import { layOut } from '../src/cli/report/document';
import { toHtml } from '../src/cli/report/html';

const ACCOUNTS = { Dev: '111122223333', Test: '222233334444', Prod: '444455556666' };

function addStage(app: App, name: string, account: string): void {
  const stack = new Stack(new Stage(app, name, { env: { account, region: 'us-west-2' } }), 'Iam');
  const cluster = eks.Cluster.fromClusterAttributes(stack, 'Cluster', { clusterName: name.toLowerCase() });
  const identity = Identity.podIdentity(cluster);
  const node = new KarpenterNodeRole(stack, 'Node', { cluster });
  new KarpenterRole(stack, 'Karpenter', { clusterName: cluster.clusterName, version: '1.14.1', identity, nodeRoles: [node.role] });
  const ebs = new EbsCsiDriverRole(stack, 'Ebs', { clusterName: cluster.clusterName, identity });
  if (name === 'Prod') {
    ebs.role.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['kms:Decrypt'], resources: ['*'] }));
  }
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'report-picture-'));
try {
  const app = new App({ outdir: path.join(folder, 'cdk.out') });
  Object.entries(ACCOUNTS).forEach(([name, account]) => addStage(app, name, account));
  const model = readAssembly(app.synth().directory);
  const page = path.join(folder, 'report.html');
  fs.writeFileSync(page, toHtml(layOut(buildReport(model, new Set(model.stacks)))));
  execFileSync(process.env.CHROMIUM ?? 'chromium', [
    '--headless', '--hide-scrollbars', '--window-size=1100,1116', '--force-device-scale-factor=0.8',
    '--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND',
    `--user-data-dir=${path.join(folder, 'profile')}`, `--screenshot=${path.join(__dirname, '..', 'docs', 'report.png')}`,
    ...process.argv.slice(2), pathToFileURL(page).href,
  ], { stdio: 'ignore' });
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
