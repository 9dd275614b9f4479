import * as path from 'node:path';
import { App } from 'aws-cdk-lib';
import { ControlPlane } from './support/control-plane';
import { HelmRelease } from './support/helm-release';
import { eventually } from './support/tools';
import { formatYaml } from '../../src/private/yaml';
import { HelmInstallerRbac, RbacSubject, SccBinding } from '../../src/rbac';
import { builtInKinds } from '../../src/rbac/private/built-in-kinds';
import builtInRoles from '../../src/rbac/private/built-in-roles.json';
import { deployment, hook, object, RBAC, render, role, roleBinding } from '../rbac/objects';
import { PODS } from '../rbac/pods';

jest.setTimeout(300_000);

const cluster = new ControlPlane();
beforeAll(() => cluster.start());
afterAll(() => cluster.stop());

const apply = (...objects: unknown[]) => cluster.kubectl(['apply', '--validate=false', '-f', '-'], formatYaml(objects));
const account = (namespace: string, name: string) => `system:serviceaccount:${namespace}:${name}`;

describe.each(['3', '4'] as const)('an installer with Helm %s', (helmVersion) => {
  let release: HelmRelease;
  const attempt = (args: string[], ...objects: unknown[]) => cluster.kubectl([...args, '-n', release.name], formatYaml(objects), release.user);
  const write = (written: unknown) => attempt([...helmVersion === '3' ? ['create'] : ['apply', '--server-side'], '--validate=false', '-f', '-'], written);

  beforeAll(async () => {
    release = new HelmRelease(cluster, path.join(__dirname, 'charts', 'small'), { helmVersion });
    await release.grant(await release.manifests());
  });

  test('reads Secrets in its own namespace only', async () => {
    await attempt(['get', 'secrets']);
    await expect(cluster.kubectl(['get', 'secrets', '-n', 'kube-system'], '', release.user)).rejects.toThrow('Forbidden');
    await expect(attempt(['get', 'secrets', '--all-namespaces'])).rejects.toThrow('Forbidden');
  });

  // These use the names of the chart's own objects, which the installer may write.
  test('cannot bind cluster-admin', async () => {
    const subjects = [{ apiGroup: RBAC, kind: 'Group', name: release.user.name }];
    for (const kind of ['ClusterRoleBinding', 'RoleBinding']) {
      await expect(write(roleBinding(kind, release.name, 'ClusterRole', 'cluster-admin', { subjects }))).rejects.toThrow('not currently held');
    }
  });

  test('cannot widen the chart\'s role, or change its own', async () => {
    await expect(write(role('ClusterRole', release.name, [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }]))).rejects.toThrow('not currently held');
    await expect(attempt(['delete', 'role', `helm-installer:${release.name}:${release.name}`])).rejects.toThrow('Forbidden');
  });
});

test.each(['privileged', 'custom'])('a binding lets one account use the SCC %s in one namespace', async (scc) => {
  const namespace = `scc-${scc}`;
  const use = { verb: 'use', group: 'security.openshift.io', resource: 'securitycontextconstraints', name: scc, namespace };
  // The role as OpenShift ships it.
  const shipped = role('ClusterRole', 'system:openshift:scc:privileged', [{ apiGroups: [use.group], resources: [use.resource], resourceNames: ['privileged'], verbs: ['use'] }]);
  await apply(shipped, object('v1', 'Namespace', namespace));
  await cluster.kubectl(['apply', '-f', '-'], new SccBinding(new App(), 'Scc', { namespace, serviceAccountName: 'plugin', scc }).toYaml());

  await eventually(async () => expect(await cluster.allows(account(namespace, 'plugin'), use)).toBe(true));
  expect(await Promise.all([
    cluster.allows(account(namespace, 'controller'), use),
    cluster.allows(account('default', 'plugin'), use),
    cluster.allows(account(namespace, 'plugin'), { ...use, namespace: 'default' }),
    cluster.allows(account(namespace, 'plugin'), { ...use, name: 'anyuid' }),
    cluster.allows(account(namespace, 'plugin'), { ...use, verb: 'update' }),
  ])).toEqual([false, false, false, false, false]);
});

test('Tiller may make the requests of Helm 2.17\'s source, and no others', async () => {
  await apply(object('v1', 'Namespace', 'helm'));
  const rbac = new HelmInstallerRbac(new App(), 'Tiller', {
    releaseName: 'web',
    namespace: 'web',
    helmVersion: '2.17.0',
    wait: true,
    installer: RbacSubject.serviceAccount('helm', 'tiller'),
    renders: [render(deployment('web'), hook(object('v1', 'Secret', 'seed')))],
  });
  const tiller = account('helm', 'tiller');
  await cluster.grant(rbac.manifests, rbac.toYaml(), tiller);

  const allowed = [
    'helm create configmaps', 'helm list configmaps', 'helm get configmaps web.v9', 'helm update configmaps web.v9', 'helm delete configmaps web.v9',
    'web get namespaces web', 'web list replicasets.apps',
    'web create deployments.apps', 'web get deployments.apps web', 'web patch deployments.apps web', 'web delete deployments.apps web',
    'web create secrets', 'web list secrets seed', 'web watch secrets seed', 'web get secrets seed', 'web delete secrets seed',
  ];
  const refused = [
    'helm list secrets', 'web list secrets', 'web list configmaps', 'kube-system list configmaps', 'helm create deployments.apps',
    'web delete deployments.apps other', 'default get namespaces default', 'web delete namespaces web', `web create rolebindings.${RBAC}`,
  ];
  const answers = await Promise.all([...allowed, ...refused].map(async (request) => {
    const [namespace, verb, qualified, name] = request.split(' ');
    const [resource, group] = qualified.split(/\.(.*)/);
    return await cluster.allows(tiller, { namespace, verb, group, resource, name }) ? [request] : [];
  }));
  expect(answers.flat()).toEqual(allowed);
});

test('the built-in kinds have the plural and scope that the server gives them', async () => {
  const served = (await cluster.kubectl(['api-resources', '--no-headers'])).trim().split('\n').map((line) => {
    const [resource, ...rest] = line.split(/\s+/);
    const [apiVersion, namespaced, kind] = rest.slice(-3);
    return { group: apiVersion.replace(/\/?v\w+$/, ''), kind, resource, clusterScoped: namespaced === 'false' };
  });
  expect(served.length).toBeGreaterThan(60);
  expect(builtInKinds()).toEqual(expect.arrayContaining(served));
});

test('the table of built-in roles has the API server\'s rules', () => eventually(async () => {
  const { items } = JSON.parse(await cluster.kubectl(['get', 'clusterroles,roles', '-A', '-l', 'kubernetes.io/bootstrapping', '-o', 'json']));
  const spelt = ({ verbs, apiGroups, resources, resourceNames }: any) => [verbs, apiGroups, resources, ...resourceNames ? [resourceNames] : []].join(' ');
  expect(builtInRoles).toEqual(Object.fromEntries(items.map(({ metadata: { namespace, name }, rules }: any) =>
    [namespace ? `${namespace}/${name}` : name, (rules ?? []).filter((rule: any) => rule.resources).map(spelt)])));
}));

describe('Pod Security', () => {
  const LEVELS = ['restricted', 'baseline', 'privileged'];
  beforeAll(() => Promise.all(LEVELS.map(async (level) => {
    await apply(object('v1', 'Namespace', level, { metadata: { labels: { 'pod-security.kubernetes.io/enforce': level } } }));
    await eventually(async () => expect(await cluster.request('GET', `/api/v1/namespaces/${level}/serviceaccounts/default`)).toBeDefined());
  })));

  test.each(PODS)('admission agrees with the level chosen for %s', async (_, spec, _scc, _fields, level) => {
    const admitted = await Promise.all(LEVELS.map((namespace) =>
      cluster.request('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, object('v1', 'Pod', 'probe', { spec })).then(() => true, (error) => {
        expect(error.message).toContain('violates PodSecurity');
        return false;
      })));
    expect(LEVELS[admitted.indexOf(true)]).toBe(level);
  });
});
