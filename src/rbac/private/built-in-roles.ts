import { allow, RbacGrant } from './grants';
import { RBAC_GROUP } from './manifests';

/**
 * What whoever holds a `bind` grant can give themselves with it, if it names a role that comes with Kubernetes.
 *
 * The table holds the roles of a 1.34 API server, a Role under `NAMESPACE/NAME`. Each rule is `verbs groups resources [names]`.
 */
export function builtInRoleGrants({ namespace, resource: roleType, name: role }: RbacGrant): RbacGrant[] | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most charts bind no such role
  const roles: Record<string, string[]> = require('./built-in-roles.json') as typeof import('./built-in-roles.json');
  const key = roleType === 'roles' ? `${namespace}/${role}` : String(role);
  return !Object.hasOwn(roles, key) ? undefined : roles[key].flatMap((rule) => {
    const [verbs, groups, resources, names = [undefined]] = rule.split(' ').map((list) => list.split(','));
    return groups.flatMap((group) => resources.flatMap((resource) => names.flatMap((name) => allow({ namespace, group, resource, name }, ...verbs))));
  });
}

export function isBind({ group, resource, verb }: RbacGrant): boolean {
  return [RBAC_GROUP, '*'].includes(group!) && ['roles', 'clusterroles', '*'].includes(resource) && ['bind', '*'].includes(verb);
}
