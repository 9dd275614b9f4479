import * as fc from 'fast-check';
import { derive } from './derive';
import { annotated, crd, deployment, hook, object, RBAC, render, rights, role, roleBinding } from './objects';
import { formatYaml } from '../../src/private/yaml';
import { HelmStorageDriver } from '../../src/rbac/helm-installer-props';
import { RbacSubject } from '../../src/rbac/rbac-subject';
import { RenderedChart } from '../../src/rbac/rendered-chart';

const rightsOf = (...args: Parameters<typeof derive>) => rights(derive(...args).manifests);
const matching = (pattern: RegExp, ...args: Parameters<typeof derive>) => rightsOf(...args).filter((line) => pattern.test(line));

const service = object('v1', 'Service', 'web');
const job = object('batch/v1', 'Job', 'migrate');
const pod = object('v1', 'Pod', 'probe');
const readPods = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];

describe('verbs', () => {
  const named = 'apps services[web]';
  test.each([
    ['Helm 4', [service], {}, [`${named} create,delete,get,patch`]],
    ['Helm 3', [service], { helmVersion: 'v3.19.0+g3d8990f' }, ['apps services create', `${named} delete,get,patch`]],
    ['Helm 4 on a release of Helm 3', [service], { serverSideApply: false }, ['apps services create', `${named} delete,get,patch`]],
    ['--force-replace', [service], { forceReplace: true }, ['apps services create', `${named} delete,get,patch,update`]],
    ['a kept object', [annotated(service, { 'helm.sh/resource-policy': ' Keep' })], {}, [`${named} create,get,patch`]],
    ['a hook in Helm 4', [hook(job)], {}, ['apps jobs.batch list,watch', 'apps jobs.batch[migrate] create,delete,patch']],
    ['a client-side hook in Helm 4', [hook(job)], { serverSideApply: false }, ['apps jobs.batch create,list,watch', 'apps jobs.batch[migrate] delete,patch']],
    ['a hook Job in Helm 3', [hook(job)], { helmVersion: '3' }, ['apps jobs.batch create', 'apps jobs.batch[migrate] delete,get,list,watch']],
    ['another hook in Helm 3', [hook(service)], { helmVersion: '3' }, ['apps services create', `${named} delete,get`]],
    ['a hook in Helm 2', [hook(service)], { helmVersion: '2.17.0' }, ['apps namespaces[apps] get', 'apps services create', `${named} delete,get,list,watch`]],
    ['a test, unasked', [hook(pod, 'test')], {}, []],
    ['a test', [hook(pod, 'test-success')], { tests: true }, ['apps pods list,watch', 'apps pods/log[probe] get', 'apps pods[probe] create,delete,get,patch']],
    ['a hook that is also a test', [hook(pod, 'test, post-install')], {}, ['apps pods list,watch', 'apps pods[probe] create,delete,patch']],
    ['a changing name', [job], { unnamedKinds: ['Job'] }, ['apps jobs.batch create,delete,get,patch']],
    ['a generated name', [{ ...job, metadata: { generateName: 'a-' } }], {}, ['apps jobs.batch create,delete,get,patch']],
  ])('for %s', (_, objects, props, expected) => {
    expect(rightsOf(objects, props)).toEqual(expected);
  });

  test.each([
    ['4', ['apps deployments.apps list,watch', 'apps pods list', 'apps replicasets.apps list', 'apps statefulsets.apps list,watch']],
    ['3', ['apps replicasets.apps list']],
    ['2', ['apps pods list', 'apps replicasets.apps list']],
  ])('--wait in Helm %s lists what it checks', (helmVersion, expected) => {
    const objects = [deployment('web'), object('apps/v1', 'StatefulSet', 'db')];
    expect(matching(/list/, objects, { helmVersion, wait: true })).toEqual(expected);
    expect(matching(/list/, objects, { helmVersion })).toEqual([]);
  });

  test.each([
    ['ServiceList', '4', ['cluster customresourcedefinitions.apiextensions.k8s.io list']],
    ['ServiceList', '3', ['cluster customresourcedefinitions.apiextensions.k8s.io list']],
    ['ServiceList', '2', []],
    ['List', '4', []],
  ])('to validate a %s, Helm %s gets %j', (kind, helmVersion, expected) => {
    expect(matching(/^cluster/, [{ apiVersion: 'v1', kind, items: [service] }], { helmVersion })).toEqual(expected);
  });

  test('a hook that prints its logs may read them', () => {
    const logged = annotated(job, { 'helm.sh/hook': 'pre-upgrade', 'helm.sh/hook-output-log-policy': 'hook-failed' });
    expect(matching(/pods/, [logged])).toEqual(['apps pods list', 'apps pods/log get']);
  });

  test.each([
    ['chart/crds/a.yaml', 'create,patch'],
    ['chart/charts/crds/crds/a.yaml', 'create,patch'],
    ['chart\\crds\\a.yaml', 'create,patch'],
    ['chart/templates/crds/a.yaml', 'create,delete,get,patch'],
    ['chart/charts/crds/templates/a.yaml', 'create,delete,get,patch'],
  ])('CRDs from %s get %s', (path, verbs) => {
    const text = `---\n# Source: ${path}\n---\n${formatYaml([crd('A', 'as'), crd('B', 'bs'), service])}`;
    expect(rightsOf([], { renders: [RenderedChart.fromString(text)] })).toEqual([
      'apps services[web] create,delete,get,patch',
      ...['as', 'bs'].map((plural) => `cluster customresourcedefinitions.apiextensions.k8s.io[${plural}.example.com] ${verbs}`),
    ]);
  });

  test('an upgrade covers the objects of both renders, in either order', () => {
    const renders = [render(service), render(object('v1', 'Service', 'next'))];
    expect(rightsOf([], { renders })).toEqual(['apps services[next] create,delete,get,patch', 'apps services[web] create,delete,get,patch']);
    expect(derive([], { renders: [...renders].reverse() })).toEqual(derive([], { renders }));
  });

  test.each([
    [{ storageDriver: undefined }, 'apps secrets'],
    [{ storageDriver: HelmStorageDriver.CONFIG_MAP }, 'apps configmaps'],
    [{ storageDriver: undefined, helmVersion: '2', installer: RbacSubject.serviceAccount('helm', 'tiller') }, 'helm configmaps'],
    [{ storageDriver: HelmStorageDriver.SECRET, helmVersion: '2', tillerNamespace: 'records' }, 'records secrets'],
  ])('release records, case %#', (props, where) => {
    expect(matching(/secrets|configmaps/, [service], props)).toEqual([`${where} create,delete,get,list,update`]);
  });

  test('lookups read and nothing more', () => {
    const lookups = [
      { apiVersion: 'v1', kind: 'Secret', namespace: 'db', name: 'password' },
      { apiVersion: 'apps/v1', kind: 'Deployment' },
      { apiVersion: 'v1', kind: 'Pod', allNamespaces: true },
      { apiVersion: 'v1', kind: 'Namespace', namespace: '', name: 'kube-system' },
    ];
    expect(matching(/^(?!.*services)/, [service], { lookups }))
      .toEqual(['apps deployments.apps list', 'cluster namespaces[kube-system] get', 'cluster pods list', 'db secrets[password] get']);
  });

  test('an admission policy\'s author reads its parameters', () => {
    const admission = (kind: string, spec: object) => object('admissionregistration.k8s.io/v1', kind, 'limits', { spec });
    expect(matching(/configmaps/, [
      admission('ValidatingAdmissionPolicy', { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } }),
      admission('ValidatingAdmissionPolicyBinding', { policyName: 'limits', paramRef: { namespace: 'a', name: 'b' } }),
    ])).toEqual(['a configmaps[b] get', 'cluster configmaps[*] get']);
  });

  test('a Route may set its own host only if it has one', () => {
    const customKinds = [{ group: 'route.openshift.io', kind: 'Route', resource: 'routes' }];
    const route = (host: string) => object('route.openshift.io/v1', 'Route', 'web', { spec: { host } });
    expect(matching(/custom/, [route('web.example.com')], { customKinds })).toEqual(['apps routes/custom-host.route.openshift.io create,update']);
    expect(matching(/custom/, [route('')], { customKinds })).toEqual([]);
  });
});

describe('kinds', () => {
  test('scope and plural come from the kind, not from the object', () => {
    const objects = [
      crd('Overlay', 'overlays', 'Cluster'),
      object('example.com/v1', 'Overlay', 'a', { metadata: { namespace: 'ignored' } }),
      object('v1', 'Endpoints', 'b', { metadata: { namespace: '' } }),
      object('networking.k8s.io/v1', 'NetworkPolicy', 'c', { metadata: { namespace: 'other' } }),
      object('other.io/v1', 'Mouse', 'd'),
    ];
    expect(matching(/\[.\]/, objects, { customKinds: [{ group: 'other.io', kind: 'Mouse', resource: 'mice' }] }).map((line) => line.split('[')[0]))
      .toEqual(['apps endpoints', 'apps mice.other.io', 'cluster overlays.example.com', 'other networkpolicies.networking.k8s.io']);
  });

  test('an unknown kind says where it is and how to declare it', () => {
    expect(() => derive([service, object('other.io/v1', 'Service', 'a')]))
      .toThrow(/^chart.yaml:6: Service\/a uses the kind Service of the API group "other.io".*customKinds.*--custom-kind group=other.io,kind=Service,/);
  });

  test('a CRD cannot smuggle in a wildcard', () => {
    expect(() => derive([crd('All', '*'), object('example.com/v1', 'All', 'a')])).toThrow('needs a valid spec.group');
  });
});

describe('the chart\'s roles', () => {
  const reader = role('Role', 'reader', readPods);
  const bound = roleBinding('RoleBinding', 'reader', 'Role', 'reader');

  test('are held in their own scope, without what a wider rule covers', () => {
    const objects = [
      role('ClusterRole', 'a', [...readPods, { nonResourceURLs: ['/metrics'], verbs: ['get'] }]),
      role('Role', 'b', [{ apiGroups: [null], resources: ['pods'], resourceNames: ['x'], verbs: ['get', 'delete'] }], { metadata: { namespace: 'other' } }),
      role('Role', 'empty', null),
    ];
    expect(matching(/^(?!.*rbac)/, objects)).toEqual(['cluster /metrics get', 'cluster pods get', 'other pods[x] delete']);
  });

  test.each([
    ['its own role', [reader, bound], []],
    ['its own ClusterRole', [role('ClusterRole', 'a', readPods), roleBinding('RoleBinding', 'b', 'ClusterRole', 'a')], []],
    ['hooks that run in order', [hook(reader), hook(bound)], []],
    ['a list in order', [{ apiVersion: 'v1', kind: 'List', items: [reader, bound] }], []],
    ['a late hook', [reader, hook(bound, 'post-install')], []],
    ['an outside role', [bound], [`apps roles.${RBAC}[reader] bind`]],
    ['an outside ClusterRole, in a namespace', [roleBinding('RoleBinding', 'b', 'ClusterRole', 'view')], [`apps clusterroles.${RBAC}[view] bind`]],
    ['an outside ClusterRole', [roleBinding('ClusterRoleBinding', 'b', 'ClusterRole', 'view')], [`cluster clusterroles.${RBAC}[view] bind`]],
  ])('need bind only where the rules are not held: %s', (_, objects, expected) => {
    expect(matching(/ .*\bbind\b|escalate/, objects)).toEqual(expected);
  });

  test.each([
    ['is in another namespace', [role('Role', 'reader', readPods, { metadata: { namespace: 'other' } }), bound]],
    ['comes after a hook', [reader, hook(bound)]],
    ['has a greater weight', [hook(reader, 'pre-install', 1), hook(bound)]],
    ['is only a test\'s', [hook(reader, 'test'), bound]],
    ['is in a list, which Helm applies last', [{ apiVersion: 'v1', kind: 'List', items: [reader] }, bound]],
  ])('need bind when the role %s', (_, objects) => {
    expect(matching(/\bbind\b/, objects)).toEqual([expect.stringMatching(/^apps roles.*\[reader\] bind/)]);
  });

  test('escalate replaces the rules, by name where the request has one', () => {
    expect(matching(/pods| roles/, [reader, bound], { escalate: true })).toEqual([`apps roles.${RBAC}[reader] bind,create,delete,escalate,get,patch`]);
    expect(matching(/escalate/, [reader, bound], { escalate: true, helmVersion: '3' })).toEqual([`apps roles.${RBAC} create,escalate`]);
  });

  test('an aggregated role needs escalate to be chosen', () => {
    const aggregated = role('ClusterRole', 'all', [], { aggregationRule: { clusterRoleSelectors: [] } });
    expect(() => derive([aggregated])).toThrow(/chart.yaml:1: ClusterRole\/all has an aggregationRule.*set escalate/);
    expect(matching(/escalate/, [aggregated], { escalate: true })).toHaveLength(1);
  });

  test.each([
    [role('Role', 'a', [{ ...readPods[0], resourceNames: 'x' }]), 'rules[0].resourceNames that is not a list of strings'],
    [role('Role', 'a', ['get']), 'not a list of mappings'],
    [role('Role', 'a', [{ nonResourceURLs: ['*'], verbs: ['get'] }]), 'only a ClusterRole'],
    [role('Role', 'a', [Object.fromEntries(['verbs', 'apiGroups', 'resources'].map((key) => [key, Array(50).fill('x')]))]), 'combinations'],
    [roleBinding('RoleBinding', 'a', 'Role', ''), 'needs a roleRef'],
    [roleBinding('ClusterRoleBinding', 'a', 'Role', 'a'), 'needs a roleRef'],
  ])('are refused when malformed, case %#', (malformed, message) => {
    expect(() => derive([malformed])).toThrow(message);
  });

  test('held rules allow exactly what the chart\'s do', () => {
    const subset = (...values: string[]) => fc.subarray(values, { minLength: 1 });
    const anyRule = fc.record({ apiGroups: subset('', 'g', '*'), resources: subset('r', 's', '*'), verbs: subset('get', 'use', '*'), resourceNames: fc.subarray(['m', 'n']) });
    const allows = (rules: any[], ...request: string[]) => rules.some((rule) =>
      [rule.apiGroups, rule.resources, rule.verbs].every((values, i) => values.includes('*') || values.includes(request[i]))
      && (!rule.resourceNames?.length || rule.resourceNames.includes(request[3])));
    const requests = [['', 'g', 'h'], ['r', 's', 't'], ['get', 'use', 'list'], ['m', 'n', '']]
      .reduce<string[][]>((found, values) => found.flatMap((start) => values.map((value) => [...start, value])), [[]]);

    fc.assert(fc.property(fc.array(anyRule, { maxLength: 4 }), fc.array(anyRule, { maxLength: 4 }), (wide, local) => {
      const { manifests } = derive([role('ClusterRole', 'a', wide), role('Role', 'b', local)]);
      const rulesOf = (...kinds: string[]) => manifests.filter(({ kind }) => kinds.includes(kind as string)).flatMap(({ rules }) => rules);
      return requests.every((request) => allows(rulesOf('ClusterRole'), ...request) === allows(wide, ...request)
        && allows(rulesOf('ClusterRole', 'Role'), ...request) === allows([...wide, ...local], ...request));
    }), { seed: 7, numRuns: 100 });
  });
});

describe('namespaces', () => {
  const namespaces = (...args: Parameters<typeof derive>) => derive(...args).manifests.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata);

  test('only the release\'s is created, unless it comes with the cluster', () => {
    expect(namespaces([object('v1', 'Service', 'a', { metadata: { namespace: 'other' } })], { namespaceLabels: { a: 'b' } })).toEqual([{ name: 'apps', labels: { a: 'b' } }]);
    expect(namespaces([service], { namespace: 'kube-system' })).toEqual([]);
    expect(namespaces([service], { createNamespace: false })).toEqual([]);
  });

  test('one that a hook makes is an error, if the installer needs a Role there', () => {
    const own = hook(object('v1', 'Namespace', 'own'));
    expect(() => derive([own, object('v1', 'Service', 'a', { metadata: { namespace: 'own' } })])).toThrow(/^chart.yaml:1: Namespace\/own is a hook/);
    expect(namespaces([own, service])).toEqual([{ name: 'apps' }]);
  });

  test('one that the chart makes and writes to is created for Helm to adopt', () => {
    const objects = [object('v1', 'Namespace', 'own'), object('v1', 'Namespace', 'unused'), object('v1', 'Service', 'a', { metadata: { namespace: 'own' } })];
    expect(namespaces(objects)).toEqual([{ name: 'apps' }, {
      name: 'own',
      labels: { 'app.kubernetes.io/managed-by': 'Helm' },
      annotations: { 'meta.helm.sh/release-name': 'web', 'meta.helm.sh/release-namespace': 'apps' },
    }]);
    // Helm 3 polls for an object after the Role beside it has gone.
    expect(matching(/^cluster services/, objects, { helmVersion: '3', wait: true })).toEqual(['cluster services[a] get']);
    expect(matching(/^cluster services/, objects, { helmVersion: '3' })).toEqual([]);
  });
});

describe('risks', () => {
  const holding = (kind: string, group: string, resource: string, verb: string, resourceNames?: string[]) =>
    role(kind, 'a', [{ apiGroups: [group], resources: [resource], verbs: [verb], resourceNames }]);
  const inKubeSystem = (base: any) => ({ ...base, metadata: { ...base.metadata, namespace: 'kube-system' } });

  test.each([
    ['run-pods', deployment('a'), false],
    ['run-pods', inKubeSystem(deployment('a')), true],
    ['read-secrets', holding('Role', '', 'secrets', 'list'), false],
    ['read-secrets', holding('ClusterRole', '', '*', 'watch'), true],
    ['read-secrets', holding('ClusterRole', '', 'secrets', 'get', ['one']), false],
    ['write-aws-auth', inKubeSystem(holding('Role', '', 'configmaps', 'update')), true],
    ['create-tokens', holding('ClusterRole', '', 'serviceaccounts/token', 'create'), true],
    ['exec-in-pods', holding('Role', '', '*/exec', 'create'), false],
    ['mutating-webhooks', object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'a'), true],
    ['validating-webhooks', object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'a'), false],
    ['extend-api', crd('A', 'as'), false],
    ['impersonate', holding('ClusterRole', '', 'groups', 'impersonate', ['system:masters']), true],
    ['reach-kubelets', holding('ClusterRole', '', 'nodes/proxy', 'get'), true],
    ['escalate', holding('ClusterRole', '*', '*', '*'), true],
    ['escalate', holding('Role', '*', '*', '*'), false],
    ['use-sccs', holding('Role', 'security.openshift.io', 'securitycontextconstraints', 'use', ['privileged']), true],
    ['bind-roles', roleBinding('ClusterRoleBinding', 'a', 'ClusterRole', 'cluster-admin'), true],
    ['bind-roles', roleBinding('RoleBinding', 'a', 'ClusterRole', 'cluster-admin'), false],
    ...['admin', 'edit', 'system:node', 'system:kube-controller-manager', 'system:controller:clusterrole-aggregation-controller', 'system:kubelet-api-admin']
      .map((name): [string, object, boolean] => ['bind-roles', roleBinding('ClusterRoleBinding', 'a', 'ClusterRole', name), true]),
    ...['view', 'system:auth-delegator', 'system:discovery', 'constructor']
      .map((name): [string, object, boolean] => ['bind-roles', roleBinding('ClusterRoleBinding', 'a', 'ClusterRole', name), false]),
    ['bind-roles', inKubeSystem(roleBinding('RoleBinding', 'a', 'Role', 'system:controller:token-cleaner')), true],
    ['bind-roles', inKubeSystem(roleBinding('RoleBinding', 'a', 'Role', 'extension-apiserver-authentication-reader')), false],
    ['bind-roles', roleBinding('RoleBinding', 'a', 'ClusterRole', 'system:kubelet-api-admin'), false],
    ['bind-roles', roleBinding('RoleBinding', 'a', 'ClusterRole', 'system:openshift:scc:privileged'), true],
    ['bind-roles', roleBinding('RoleBinding', 'a', 'ClusterRole', 'system:openshift:scc:nonroot-v2'), false],
  ])('%s, case %#', (id, cause, amountsToClusterAdmin) => {
    expect(derive([cause]).risks.filter((risk) => risk.id === id)).toEqual([expect.objectContaining({ amountsToClusterAdmin })]);
  });

  test('a harmless chart has only those of its records', () => {
    expect(derive([service, inKubeSystem(object('v1', 'ConfigMap', 'settings'))]).risks).toEqual([]);
    expect(derive([service], { storageDriver: undefined }).risks[0])
      .toEqual({ id: 'read-secrets', namespace: 'apps', description: 'In namespace apps, the installer can read Secrets.', amountsToClusterAdmin: false });
  });

  test('a Role gives no power over cluster-scoped objects', () => {
    expect(derive([holding('Role', '*', '*', '*')]).risks.filter((risk) => risk.amountsToClusterAdmin).map(({ id }) => id)).not.toContain('mutating-webhooks');
  });
});

test.each<[object, string]>([
  [{ releaseName: 'a'.repeat(54) }, 'releaseName is "aaa'],
  [{ namespace: '' }, 'namespace is "". Use 1 to 63'],
  [{ helmVersion: '5.0.0' }, 'helmVersion is "5.0.0". Give a version'],
  [{ helmVersion: '34' }, 'helmVersion is "34"'],
  [{ renders: [] }, 'renders is not a list of one or more'],
  [{ installer: 'deployers' }, 'installer is "deployers". Pass an RbacSubject'],
  [{ installer: RbacSubject.group('system:authenticated') }, 'stands for everybody'],
  [{ installer: RbacSubject.user(' ') }, 'installer.name is " "'],
  [{ installer: RbacSubject.serviceAccount('ci', 'Helm') }, 'installer.name is "Helm"'],
  [{ helmVersion: '3', serverSideApply: true }, 'serverSideApply is true, but Helm 3 has none'],
  [{ tillerNamespace: 'a' }, 'Helm 4 has no Tiller'],
  [{ storageDriver: 'memory' }, 'storageDriver is "memory"'],
  [{ unnamedKinds: ['services'] }, 'unnamedKinds[0] is "services"'],
  [{ customKinds: [{ group: 'a.io', kind: 'A', resource: '*' }] }, 'customKinds[0].resource is "*"'],
  [{ customKinds: [{ group: '*', kind: 'A', resource: 'as' }] }, 'customKinds[0].group is "*"'],
  [{ lookups: [{ apiVersion: 'v1', kind: 'Secrets' }] }, 'lookups[0] has the unknown kind "Secrets"'],
  [{ lookups: [{ apiVersion: 'v1', kind: 'Secret', name: '' }] }, 'lookups[0].name is ""'],
  [{ lookups: [{ apiVersion: 'v1', kind: 'Secret', namespace: '' }] }, 'lookups[0].namespace is ""'],
  [{ lookups: [{ apiVersion: 'v1', kind: 'Secret', name: 'a', allNamespaces: true }] }, 'lookups[0].allNamespaces'],
  [{ escalate: 'false' }, 'escalate is "false", which is not a boolean'],
  [{ createNamespace: 'false' }, 'createNamespace is "false", which is not a boolean'],
  [{ lookups: [{ apiVersion: 'v1', kind: 'Secret', allNamespaces: 'false' }] }, 'lookups[0].allNamespaces is "false", which is not a boolean'],
  [{ customKinds: [{ group: 'a.io', kind: 'A', resource: 'as', clusterScoped: 'false' }] }, 'customKinds[0].clusterScoped is "false"'],
  [{ unnamedKinds: 'Service' }, 'unnamedKinds is "Service", which is not a list'],
  [{ createNamespace: false, namespaceLabels: {} }, 'namespaceLabels is set, but'],
])('refuses bad props, case %#', (props, message) => {
  expect(() => derive([service], props)).toThrow(message);
});
