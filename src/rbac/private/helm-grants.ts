import { allow, allowUnnamed, RbacGrant } from './grants';
import { isCrd } from './kinds';
import type { Release, ReleaseObject } from './release';
import { Hook, isTest } from './render';

const PODS = { group: '', resource: 'pods' };
const REPLICA_SETS = { group: 'apps', resource: 'replicasets' };
const CRDS = { group: 'apiextensions.k8s.io', resource: 'customresourcedefinitions' };

/** What each version of Helm lists to tell whether a workload is ready. */
const READINESS: Record<Release['helm'], Record<string, (typeof PODS)[]>> = {
  2: { deployments: [REPLICA_SETS], daemonsets: [PODS], statefulsets: [PODS], replicasets: [PODS], replicationcontrollers: [PODS] },
  3: { deployments: [REPLICA_SETS], replicasets: [PODS], replicationcontrollers: [PODS] },
  4: { deployments: [REPLICA_SETS, PODS], statefulsets: [PODS], replicasets: [PODS] },
};

/** The requests that Helm itself makes over a release's life. */
export function helmGrants(release: Release): RbacGrant[] {
  const { records, lookups, helm, namespace } = release;
  const objects = release.revisions.flat();
  return [
    // A record's name holds a revision number that grows without end.
    ...records ? allowUnnamed(records, 'create', 'get', 'list', 'update', 'delete') : [],
    ...lookups.flatMap((target) => allow(target, target.name === undefined ? 'list' : 'get')),
    // Tiller checks that the namespace exists before it creates anything. A Role inside a namespace can grant that.
    ...helm === 2 ? allow({ namespace, group: '', resource: 'namespaces', name: namespace }, 'get') : [],
    // Helm's validation finds no endpoint for a kind such as RoleList, and fails unless it can look for it among the CRDs.
    ...helm > 2 && objects.some(({ inTypedList }) => inTypedList) ? allow(CRDS, 'list') : [],
    ...objects.flatMap((object) => {
      if (object.hook) {
        return [...hookGrants(object, release), ...logGrants(object, object.hook, release)];
      }
      return object.fromCrdsFolder ? crdsFolderGrants(object, release) : ordinaryGrants(object, release);
    }),
  ];
}

function ordinaryGrants(object: ReleaseObject, release: Release): RbacGrant[] {
  return [
    ...createGrants(object, release),
    ...allow(object.target, 'get', 'patch'),
    ...object.kept ? [] : allow(object.target, 'delete'),
    // Tiller's --force deletes and creates instead.
    ...release.forceReplace ? allow(object.target, release.helm === 2 ? 'delete' : 'update') : [],
    ...release.wait ? waitGrants(object, release) : [],
  ];
}

function crdsFolderGrants(object: ReleaseObject, release: Release): RbacGrant[] {
  // Helm 3 always polls until a new CRD is established. Helm 4 does so only with --wait.
  if (release.helm < 4) {
    return [...createGrants(object, release), ...allow(object.target, 'get')];
  }
  return [...createGrants(object, release), ...release.wait ? waitGrants(object, release) : []];
}

function hookGrants(object: ReleaseObject, release: Release): RbacGrant[] {
  const { target } = object;
  const created = createGrants(object, release);
  // Helm deletes a hook before it runs it again, except a CRD, whose objects would go with it.
  const deleted = isCrd(object) && release.helm > 2 ? [] : allow(target, 'delete');
  if (release.helm === 4) {
    // `helm uninstall` applies its hooks on the server, however the release was installed.
    return [...created, ...allow(target, 'patch'), ...deleted, ...waitGrants(object, release)];
  }
  // Earlier versions select the hook by name, so its list and watch can be limited too.
  const watched = release.helm === 2 || ['Job', 'Pod'].includes(object.kind) ? allow(target, 'list', 'watch') : [];
  return [...created, ...deleted, ...allow(target, 'get'), ...watched];
}

/** For `helm.sh/hook-output-log-policy`, and for `helm test --logs`. */
function logGrants(object: ReleaseObject, hook: Hook, release: Release): RbacGrant[] {
  const { target, kind } = object;
  const pods = { ...PODS, namespace: target.namespace, name: kind === 'Pod' ? target.name : undefined };
  const logs = allow({ ...pods, resource: 'pods/log' }, 'get');
  return [
    ...hook.printsLogs && ['Job', 'Pod'].includes(kind) ? [...allow(pods, 'list'), ...logs] : [],
    // From 4.2.4 Helm first reads the test's pod, to learn its containers.
    ...release.tests && isTest(object) && kind === 'Pod' ? [...allow(pods, 'get'), ...logs] : [],
  ];
}

/** Server-side apply creates by a PATCH that names the object. A POST names none. */
function createGrants({ target }: ReleaseObject, release: Release): RbacGrant[] {
  return release.serverSideApply ? allow(target, 'create', 'patch') : allowUnnamed(target, 'create');
}

function waitGrants({ target }: ReleaseObject, { helm, chartNamespaces }: Release): RbacGrant[] {
  const isWorkload = ['', 'apps', 'extensions'].includes(target.group!);
  const owned = isWorkload ? READINESS[helm][target.resource] ?? [] : [];
  return [
    // Helm 4 watches the whole kind. Earlier versions poll with get.
    ...helm === 4 ? allowUnnamed(target, 'list', 'watch') : [],
    // An uninstall deletes the chart's namespaces, and our Roles with them, while Helm 3 still polls.
    ...helm === 3 && target.name !== undefined && chartNamespaces.has(target.namespace!) ? allow({ ...target, namespace: undefined }, 'get') : [],
    ...owned.flatMap((resource) => allow({ ...resource, namespace: target.namespace }, 'list')),
  ];
}
