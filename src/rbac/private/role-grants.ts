import { allow, allowUnnamed, RbacGrant } from './grants';
import { RBAC_GROUP } from './manifests';
import type { Release, ReleaseObject } from './release';
import { isText, objectError } from './render';
import { isObject } from '../../private/json';
import { valueAt } from '../../private/yaml';

/** Hundreds of times what a large operator's rule has. */
const MAX_GRANTS_PER_RULE = 100_000;

/** What the API server demands of whoever writes the chart's roles and bindings, so that nobody grants more than they hold. */
export function roleGrants(release: Release): RbacGrant[] {
  return release.revisions.flatMap((revision) => {
    const rbac = revision.filter(({ group }) => group === RBAC_GROUP);
    const roles = rbac.filter(({ kind }) => kind.endsWith('Role'));
    const bindings = rbac.filter(({ kind }) => kind.endsWith('Binding'));
    if (release.escalate) {
      // The check sees a role's name only when the request carries it.
      const escalate = release.serverSideApply ? allow : allowUnnamed;
      return [...roles.flatMap(({ target }) => escalate(target, 'escalate')), ...bindings.flatMap((each) => bindGrants(each, roles, true))];
    }
    return [...roles.flatMap(heldRules), ...bindings.flatMap((each) => bindGrants(each, roles, false))];
  });
}

function heldRules(role: ReleaseObject): RbacGrant[] {
  if (valueAt(role.body, 'aggregationRule') !== undefined) {
    throw objectError(role, 'has an aggregationRule, which Kubernetes lets only a cluster-admin or a holder of the escalate verb write. '
      + 'Turn the role off in the chart\'s values, or set escalate (for the command, --escalate), which amounts to cluster-admin.');
  }
  const rules = valueAt(role.body, 'rules') ?? [];
  if (!Array.isArray(rules) || !rules.every(isObject)) {
    throw objectError(role, 'has rules that are not a list of mappings.');
  }
  return rules.flatMap((rule, index) => {
    const [verbs, groups, resources, names, urls] = ['verbs', 'apiGroups', 'resources', 'resourceNames', 'nonResourceURLs'].map((key) => {
      const values = valueAt(rule, key) ?? [];
      if (!Array.isArray(values) || !values.every((value) => value === null || typeof value === 'string')) {
        throw objectError(role, `has a rules[${index}].${key} that is not a list of strings.`);
      }
      // Kubernetes reads a bare `-` as the empty string.
      return values.map((value): string => value ?? '');
    });
    if (verbs.length * (groups.length * resources.length * (names.length || 1) + urls.length) > MAX_GRANTS_PER_RULE) {
      throw objectError(role, `has a rules[${index}] with over ${MAX_GRANTS_PER_RULE} combinations of verb, resource and name.`);
    }
    const { namespace } = role.target;
    if (urls.length > 0 && namespace !== undefined) {
      throw objectError(role, `has nonResourceURLs in rules[${index}], which only a ClusterRole can have.`);
    }
    return [
      ...urls.map((resource) => ({ resource })),
      ...groups.flatMap((group) => resources.flatMap((resource) =>
        (names.length > 0 ? names : [undefined]).map((name) => ({ namespace, group, resource, name })))),
    ].flatMap((target) => allow(target, ...verbs));
  });
}

/** `bind` is not needed for a role whose rules the installer holds, provided that the role is there for the API server to read. */
function bindGrants(binding: ReleaseObject, roles: readonly ReleaseObject[], escalate: boolean): RbacGrant[] {
  const kind = valueAt(binding.body, 'roleRef', 'kind');
  const name = valueAt(binding.body, 'roleRef', 'name');
  const { namespace } = binding.target;
  if (!isText(name) || !(kind === 'ClusterRole' || (kind === 'Role' && namespace !== undefined))) {
    throw objectError(binding, 'needs a roleRef with the kind and the name of a role that it can bind.');
  }
  const own = roles.filter((role) => role.kind === kind && role.name === name && (role.target.namespace ?? namespace) === namespace);
  if (!escalate && own.some((role) => existsBefore(role, binding))) {
    return [];
  }
  const renamed = own.some((role) => role.target.name === undefined);
  return allow({ namespace, group: RBAC_GROUP, resource: `${kind.toLowerCase()}s`, name: renamed ? undefined : name }, 'bind');
}

/** Whether Helm is sure to have created the role whenever it writes the binding. */
function existsBefore(role: ReleaseObject, binding: ReleaseObject): boolean {
  if (role.listIndex !== undefined) {
    return role.line === binding.line && role.listIndex < binding.listIndex!;
  }
  if (role.hook && binding.hook) {
    // Hooks run by weight, then by name, and only then by kind.
    const { events, weight } = role.hook;
    return binding.hook.events.every((event) => events.includes(event))
      && (weight === binding.hook.weight ? role.name! <= (binding.name ?? '') : weight < binding.hook.weight);
  }
  return !role.hook && (binding.hook?.events ?? []).every((event) => /^(?:post-(?:install|upgrade|rollback)|pre-delete|test.*)$/.test(event));
}
