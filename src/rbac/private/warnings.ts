import { listOf, unique } from '../../private/words';
import { valueAt } from '../../private/yaml';
import type { RenderedChart } from '../rendered-chart';
import { builtInRoleGrants, isBind } from './built-in-roles';
import { DEFAULT_SCCS, SCC_ROLE_PREFIX } from './default-sccs';
import type { RbacGrant } from './grants';
import { isNamespace } from './kinds';
import { RBAC_GROUP } from './manifests';
import { ChartObject, isText, listAt, Render } from './render';
import { needsBinding, SccUse } from './scc-manifests';

/** A reason to doubt a result. The command prints it, and a construct adds it as an annotation with this ID. */
export interface Warning {
  readonly id: 'partial-render' | 'other-namespace' | 'unknown-role' | 'scc-on-default-account';
  readonly message: string;
}

export const FULL_RENDER = 'Use `helm template --include-crds`, with the release\'s values.';

export function renderWarnings(renders: readonly RenderedChart[], namespace: string): Warning[] {
  return renders.flatMap(({ _render: render }) => [...partialRender(render), ...otherNamespace(render, namespace)]);
}

/** Whether a render has nothing that `helm get manifest` would have left out. */
export function lacksHooksAndCrds({ objects }: Render): boolean {
  return !objects.some(({ hook, fromCrdsFolder }) => hook || fromCrdsFolder);
}

/** The roles that the installer may bind, and whose rules neither the renders nor our tables hold. */
export function unknownRoles(grants: readonly RbacGrant[], objects: readonly ChartObject[]): Warning[] {
  const isKnown = (grant: RbacGrant): boolean => builtInRoleGrants(grant) !== undefined
    || DEFAULT_SCCS.some(({ name }) => grant.name === SCC_ROLE_PREFIX + name)
    || objects.some(({ group, kind, name }) => group === RBAC_GROUP && `${kind.toLowerCase()}s` === grant.resource && name === grant.name);
  const names = unique(grants.filter((grant) => isBind(grant) && !isKnown(grant)).flatMap(({ name }) => name ?? []));
  return names.length === 0 ? [] : [{
    id: 'unknown-role',
    message: `The installer can bind ${listOf(names.map((name) => JSON.stringify(name)))}, whose rules are neither in the render nor built into Kubernetes. `
      + 'The risks leave those rules out, and they may amount to cluster-admin. Read them with `kubectl describe`.',
  }];
}

export function sccWarnings(uses: readonly SccUse[]): Warning[] {
  return uses.filter((use) => use.serviceAccountName === 'default' && needsBinding(use)).map(({ namespace, scc }) => ({
    id: 'scc-on-default-account',
    message: `The SCC ${scc} goes to the default service account of ${namespace}, so every pod there that names no account can use it. `
      + 'Give the pods that need it a service account of their own.',
  }));
}

function partialRender(render: Render): Warning[] {
  const partial = (what: string): Warning[] => [{ id: 'partial-render', message: `${render.source} ${what}, so Helm would be refused those. ${FULL_RENDER}` }];
  if (render.statusNamespace !== undefined) {
    return partial('is from --dry-run or `helm get all`, which leave out the CRDs of crds/');
  }
  return render.endsLikeStoredManifest && lacksHooksAndCrds(render) ? partial('looks like `helm get manifest`, which leaves out hooks and CRDs') : [];
}

function otherNamespace({ source, objects, statusNamespace }: Render, namespace: string): Warning[] {
  const named = statusNamespace === undefined ? namespacesNamed(objects) : [statusNamespace];
  return named.length === 0 || named.includes(namespace) ? [] : [{
    id: 'other-namespace',
    message: `${source} seems to be rendered for the namespace ${listOf(named, 'or')}, and the release's is ${namespace}. `
      + `The result follows the render. Unless the chart fixes its namespace, render it with --namespace ${namespace}.`,
  }];
}

/** Where the chart may have written `.Release.Namespace`. Its own Namespaces, and the roles that many put in kube-system, are no sign. */
function namespacesNamed(objects: readonly ChartObject[]): string[] {
  const own = new Set(objects.filter(isNamespace).map(({ name }) => name));
  const accounts = new Set<unknown>(objects.filter(({ kind }) => kind === 'ServiceAccount').map(({ name }) => name));
  return unique(objects.flatMap(({ group, namespace, body }) => [
    group === RBAC_GROUP && namespace === 'kube-system' ? undefined : namespace,
    ...listAt(body, 'subjects').filter((subject) => accounts.has(valueAt(subject, 'name'))).map((subject) => valueAt(subject, 'namespace')),
  ])).filter(isText).filter((name) => !own.has(name));
}
