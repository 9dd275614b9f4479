import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { run } from './run';
import { formatYaml, parseYaml } from '../../src/private/yaml';
import { RbacSubject } from '../../src/rbac/rbac-subject';
import { derive } from '../rbac/derive';
import { deployment, hook, object, podSpec, rights, role } from '../rbac/objects';

jest.mock('aws-cdk-lib', () => { throw new Error('The subcommand must not load aws-cdk-lib.'); });

const objects = [
  deployment('web', podSpec({ runAsUser: 0 })),
  role('Role', 'reader', [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]),
  hook(object('v1', 'Pod', 'probe'), 'test'),
];
const chart = formatYaml(objects);
const RELEASE = ['rbac', '--release-name', 'web', '-n', 'apps', '--helm-version', '4.2.0'];
const ARGS = [...RELEASE, '--group', 'deployers'];
const manifestsOf = (stdout: string) => parseYaml(stdout, 'output').map(({ value }) => value as any);

test.each<[string[], object]>([
  [[], {}],
  [['--wait', '--tests', '--escalate'], { wait: true, tests: true, escalate: true }],
  [['--helm-version', '3'], { helmVersion: '3' }],
  [['--helm-version', '2', '--tiller-namespace', 'helm'], { helmVersion: '2', tillerNamespace: 'helm' }],
  [['--force-replace'], { forceReplace: true }],
  [['--no-server-side-apply', '--no-create-namespace'], { serverSideApply: false, createNamespace: false }],
  [['-n', 'kube-system'], { namespace: 'kube-system' }],
  [['--storage-driver', 'configmap'], { storageDriver: 'configmap' }],
  [['--unnamed-kind', 'Role', '--unnamed-kind', 'Deployment'], { unnamedKinds: ['Role', 'Deployment'] }],
  [
    ['--lookup', 'apiVersion=a.io/v1,kind=A,name=x', '--lookup', 'apiVersion=v1, kind=Pod, allNamespaces=true', '--custom-kind', 'group=a.io,kind=A,resource=as,clusterScoped=true'],
    {
      lookups: [{ apiVersion: 'a.io/v1', kind: 'A', name: 'x' }, { apiVersion: 'v1', kind: 'Pod', allNamespaces: true }],
      customKinds: [{ group: 'a.io', kind: 'A', resource: 'as', clusterScoped: true }],
    },
  ],
])('%j gives what the props do', async (args, props) => {
  expect(await run([...ARGS, ...args], chart))
    .toMatchObject({ exitCode: 0, stdout: formatYaml(derive(objects, { storageDriver: undefined, ...props }).manifests) });
});

test.each([
  [['--user', 'ci'], RbacSubject.user('ci')],
  [['--service-account', 'ci:helm'], RbacSubject.serviceAccount('ci', 'helm')],
  [['--service-account', 'system:serviceaccount:ci:helm'], RbacSubject.serviceAccount('ci', 'helm')],
])('%j names the installer', async (args, installer) => {
  expect((await run([...RELEASE, ...args], chart)).stdout).toBe(formatYaml(derive(objects, { storageDriver: undefined, installer }).manifests));
});

test('reads the old render from a file and the new one from standard input', async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'rbac-'));
  const old = path.join(folder, 'old.yaml');
  fs.writeFileSync(old, formatYaml([deployment('old')]));
  const { stdout } = await run([...ARGS, old, '-'], Buffer.from(`\uFEFF${chart}`, 'utf16le'));
  fs.rmSync(folder, { recursive: true });
  expect(rights(manifestsOf(stdout))).toEqual(expect.arrayContaining(['old', 'web'].map((name) => `apps deployments.apps[${name}] create,delete,get,patch`)));
});

test('reports the power that is left, and fails on cluster-admin only when asked', async () => {
  expect(await run([...ARGS, '--fail-on-cluster-admin'], chart))
    .toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^note: In namespace apps, the installer can read Secrets. \[read-secrets\]\n/) });
  expect(await run([...ARGS, '-n', 'kube-system'], chart)).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^warning: .*amounts to cluster-admin/) });
  expect(await run([...ARGS, '-n', 'kube-system', '--fail-on-cluster-admin'], chart)).toMatchObject({ exitCode: 1 });
});

test('says that `helm get manifest` lacks hooks and CRDs, unless the input has some', async () => {
  const stored = `---\n# Source: web/templates/a.yaml\n${formatYaml([objects[0]])}`;
  expect((await run(ARGS, `${stored}\n`)).stderr).toMatch(/^warning: .*helm get manifest.*hooks and CRDs/m);
  expect((await run(ARGS, stored)).stderr).toMatch(/^note: .*helm get manifest/m);
  expect((await run(ARGS, chart)).stderr).not.toContain('helm get manifest');
});

test('--scc prints bindings and their reasons, alone or after the installer\'s', async () => {
  const alone = await run(['rbac', '-n', 'apps', '--scc'], chart);
  expect(manifestsOf(alone.stdout)).toMatchObject([{ kind: 'RoleBinding', roleRef: { name: 'system:openshift:scc:anyuid' } }]);
  expect(alone.stderr).toBe('scc: apps/default needs anyuid, because of Deployment/web: spec.template.spec.containers[0].securityContext.runAsUser\n'
    + 'pod security: namespace apps fits pod-security.kubernetes.io/enforce=baseline\n'
    + 'warning: The SCC anyuid goes to the default service account of apps, so every pod there that names no account can use it. '
    + 'Give the pods that need it a service account of their own. [scc-on-default-account]\n');
  expect((await run([...ARGS, '--scc'], chart)).stdout).toBe(`${(await run(ARGS, chart)).stdout}---\n${alone.stdout}`);
});

test.each([
  [RELEASE, chart, 'Say who runs Helm'],
  [[...RELEASE, '--scc'], chart, 'Say who runs Helm'],
  [[...ARGS, '--user', 'a'], chart, 'cannot be used with'],
  [['rbac', '-n', 'apps', '--group', 'a'], chart, '--release-name is missing. Use'],
  [[...ARGS, '--helm-version', 'latest'], chart, '--helm-version is "latest". Give a version'],
  [[...RELEASE, '--group', 'system:authenticated'], chart, '--group name is "system:authenticated", which stands for everybody'],
  [[...RELEASE, '--service-account', 'helm'], chart, 'Write it as NAMESPACE:NAME'],
  [[...ARGS, '--custom-kind', 'group=a.io,kind=A'], chart, '--custom-kind resource is missing'],
  [[...ARGS, '--lookup', 'apiVersion=v1,kind=Secret,nmae=a'], chart, 'The keys are apiVersion, kind, namespace, name'],
  [ARGS, '', 'standard input: There are no Kubernetes objects'],
  [ARGS, 'a: 1\n b: 2', 'standard input:1: This is not valid YAML'],
])('refuses bad usage in one line, case %#', async (args, stdin, message) => {
  const result = await run(args, stdin);
  expect(result).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(/^error: .*\n$/) });
  expect(result.stderr).toContain(message);
});
