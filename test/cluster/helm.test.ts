import * as fs from 'node:fs';
import * as path from 'node:path';
import { ControlPlane } from './support/control-plane';
import { HelmRelease, Setup, wrapAsChart } from './support/helm-release';
import { writeStatuses } from './support/status-writer';
import { HelmStorageDriver } from '../../src/rbac/helm-installer-props';
import { RenderedChart } from '../../src/rbac/rendered-chart';
import { conformancePath } from '../conformance/data';

jest.setTimeout(900_000);

const SMALL = path.join(__dirname, 'charts', 'small');
const FULL = path.join(__dirname, 'charts', 'full');
const HELMS = ['3', '4'] as const;

/** With CLUSTER_FULL set, every public chart runs in every set-up. Otherwise the suite keeps to a few minutes. */
const everything = Boolean(process.env.CLUSTER_FULL);
const PUBLIC_CHARTS = everything
  ? ['aws-ccm', 'aws-ebs-csi', 'aws-lbc', 'external-dns', 'ingress-nginx', 'karpenter', 'metrics-server', 'nvidia-dra', 'traefik']
  : process.env.CONFORMANCE_DATA ? ['aws-ccm', 'ingress-nginx', 'nvidia-dra'] : [];

const cluster = new ControlPlane();
let stopWritingStatuses: (() => Promise<void>) | undefined;

beforeAll(async () => {
  await cluster.start();
  stopWritingStatuses = writeStatuses(cluster);
});
afterAll(() => Promise.resolve(stopWritingStatuses?.()).finally(() => cluster.stop()));

async function expectWholeLife(chart: string, setup: Setup) {
  const release = new HelmRelease(cluster, chart, setup);
  await release.grant(await release.manifests());
  try {
    await release.live();
  } finally {
    await release.deleteCrds();
  }
  expect(release.refusals()).toEqual([]);
}

test.each<Setup>([
  { helmVersion: '3', wait: true, tests: true },
  { helmVersion: '4', wait: true, tests: true },
  { helmVersion: '3', escalate: true, storageDriver: HelmStorageDriver.CONFIG_MAP },
  { helmVersion: '4', escalate: true, storageDriver: HelmStorageDriver.CONFIG_MAP },
  { helmVersion: '4', serverSideApply: false },
])('a chart with hooks, CRDs, roles, a lookup and changing objects lives its whole life: %j', (setup) =>
  expectWholeLife(FULL, { ...setup, lookups: [{ apiVersion: 'v1', kind: 'Namespace', name: 'kube-system' }], unnamedKinds: ['CronJob'] }));

test.each<Setup>([
  { helmVersion: '3' },
  { helmVersion: '4' },
  { helmVersion: '3', forceReplace: true },
  { helmVersion: '4', forceReplace: true },
  { helmVersion: '4', installedBy: '3', serverSideApply: false },
])('a small chart lives its whole life: %j', (setup) => expectWholeLife(SMALL, setup));

for (const name of PUBLIC_CHARTS) {
  const options = everything ? [{}, { wait: true }, { escalate: true }] : [{}];
  test.each(HELMS.flatMap((helmVersion) => options.map((option) => ({ helmVersion, ...option }))))(`${name} lives its whole life: %j`, (setup) => {
    const file = conformancePath('helm', 'rendered', `${name}.yaml`);
    const chart = wrapAsChart(fs.readFileSync(file, 'utf8'), fs.mkdtempSync(path.join(cluster.folder, 'chart-')));
    return expectWholeLife(chart, { ...setup, releaseName: name, renders: [RenderedChart.fromFile(file)] });
  });
}

test.each(HELMS)('with Helm %s, the small chart needs every one of its rules', async (helmVersion) => {
  const positions = (await new HelmRelease(cluster, SMALL, { helmVersion }).manifests())
    .flatMap(({ rules = [] }, role) => rules.map((_: unknown, rule: number) => [role, rule]));
  expect(positions.length).toBeGreaterThan(5);

  const spare: unknown[] = [];
  const work = async () => {
    for (let position; (position = positions.pop());) {
      // Helm retries a refused watch until its time is up.
      const release = new HelmRelease(cluster, SMALL, { helmVersion, timeoutSeconds: 15 });
      const manifests = await release.manifests();
      const [removed] = manifests[position[0]].rules.splice(position[1], 1);
      await release.grant(manifests);
      // A failure counts only if the server refused something, so that a slow machine proves nothing.
      const broken = await release.live().then(() => false, () => release.refusals().length > 0);
      spare.push(...broken ? [] : [removed]);
    }
  };
  await Promise.all([work(), work(), work()]);
  expect(spare).toEqual([]);
});

test('the suite notices an object that Helm 3 leaves behind while it reports success', async () => {
  const release = new HelmRelease(cluster, SMALL, { helmVersion: '3' });
  const manifests = await release.manifests();
  for (const rule of manifests.flatMap(({ rules = [] }) => rules).filter(({ resourceNames }) => resourceNames?.includes('removed'))) {
    rule.verbs = rule.verbs.filter((verb: string) => verb !== 'delete');
  }
  await release.grant(manifests);
  await expect(release.live()).rejects.toThrow('ConfigMap /removed old');
});
