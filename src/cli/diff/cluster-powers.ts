import { exact, Power } from './powers';
import { ClusterAccess, RbacBinding, RbacRule } from '../../app-model/access';
import { builtInRoleGrants } from '../../rbac/private/built-in-roles';
import { SCC_ROLE_PREFIX } from '../../rbac/private/default-sccs';

/** What a verb is allowed on, as patterns. */
type Right = readonly [verb: string, group: string, resource: string, name: string];

const EVERYTHING: Right = ['*', '*', '*', '*'];

/** EKS's access policies that are modelled on a role of Kubernetes, which is all that is needed to rank them. */
const ACCESS_POLICY_ROLES = new Map([['AmazonEKSAdminPolicy', 'admin'], ['AmazonEKSEditPolicy', 'edit'], ['AmazonEKSViewPolicy', 'view']]);

/** A right that is known only by its name. Nothing but the same name, or everything, covers it. */
function named(what: string): Right {
  return ['*', '(by name)', exact(what), '*'];
}

/** What an access entry or an aws-auth mapping gives. */
export function clusterAccessPowers(access: ClusterAccess): Power[] {
  const { type, username, groups, policies } = access;
  const power = (description: string, rights: Right[], namespace?: string): Power => toPower(access, description, rights, namespace);
  return [
    power(type === 'STANDARD' ? 'sign-in' : `sign-in as a node of type ${type}`, [named(type)]),
    ...username === undefined ? [] : [power(`the Kubernetes user name ${username}`, [named(`User ${username}`)])],
    ...groups.map((group) => power(`the Kubernetes group ${group}`, [group === 'system:masters' ? EVERYTHING : named(`Group ${group}`)])),
    ...policies.flatMap(({ arn, namespaces }) => {
      const name = String(arn).replace(/^arn:.*:eks::aws:cluster-access-policy\//, '');
      return (namespaces ?? [undefined]).map((namespace) => power(`the access policy ${name}`, accessPolicyRights(name), namespace));
    }),
  ];
}

function accessPolicyRights(name: string): Right[] {
  switch (name) {
    case 'AmazonEKSClusterAdminPolicy':
      return [EVERYTHING];
    case 'AmazonEKSAdminViewPolicy':
      return ['get', 'list', 'watch'].map((verb) => [verb, '*', '*', '*']);
    default:
      return (ACCESS_POLICY_ROLES.has(name) ? builtInRights(ACCESS_POLICY_ROLES.get(name)!) : undefined) ?? [named(name)];
  }
}

/** What a binding gives each of its subjects. */
export function bindingPowers(binding: RbacBinding): Power[] {
  const { role, rules, sccs } = binding;
  const namespace = binding.namespace && exact(binding.namespace);
  const power = (description: string, rights: Right[]): Power => toPower(binding, description, rights, namespace);
  if (rules !== undefined) {
    return rules.flatMap(rightsOf).map(([description, right]) => ({ ...power(description, [right]), verb: right[0] }));
  }
  if (role.startsWith(`ClusterRole ${SCC_ROLE_PREFIX}`)) {
    // A pod that any SCC admits, the privileged one admits too.
    return sccs.map((scc) => power(`the SCC ${scc}`, [['use', 'security.openshift.io', 'securitycontextconstraints', scc === 'privileged' ? '*' : exact(scc)]]));
  }
  const rights = role.startsWith('ClusterRole ') ? builtInRights(role.slice('ClusterRole '.length)) : undefined;
  return [power(`the ${role}`, rights?.length ? rights : [named(role)])];
}

function builtInRights(name: string): Right[] | undefined {
  return builtInRoleGrants({ verb: 'bind', resource: 'clusterroles', name })
    ?.map((grant) => [grant.verb, grant.group ?? '', grant.resource, grant.name ?? '*']);
}

function rightsOf({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }: RbacRule): [description: string, right: Right][] {
  // Kubernetes knows a `*` only for a whole verb, group or resource, before a subresource, and at the end of a URL.
  const field = (text: string): string => (/^\*(\/[^*?]*)?$/.test(text) ? text : exact(text));
  const names = resourceNames.length > 0 ? resourceNames : [undefined];
  const objects = apiGroups.flatMap((group) => resources.flatMap((resource) => names.map((name) => ({
    description: `${resource}${group && `.${group}`}${name === undefined ? '' : ` named ${name}`}`,
    fields: [field(group), field(resource), name === undefined ? '*' : exact(name)] as const,
  }))));
  const urls = nonResourceURLs.map((url) => ({ description: `the URL ${url}`, fields: ['(URL)', url.replace(/.*[^*]/, exact), '*'] as const }));
  return verbs.flatMap((verb) => [...objects, ...urls].map(({ description, fields }): [string, Right] => [description, [field(verb), ...fields]]));
}

/** @param namespace a pattern, since an access policy may name several with a `*` */
function toPower(access: ClusterAccess | RbacBinding, what: string, rights: Right[], namespace?: string): Power {
  const { kind, cluster, stack: { account, region }, onlyIf } = access;
  const where = [...namespace === undefined ? [] : [`the namespace ${namespace}`], cluster === undefined ? 'the cluster' : `the cluster ${cluster}`];
  return {
    kind,
    description: `${what} in ${where.join(' of ')}`,
    // A `*` for every namespace still does not have what is outside them.
    scopes: rights.map((right) => [exact(`${account} ${region} ${cluster}`), namespace === undefined ? '*' : `in ${namespace}`, ...right]),
    onlyIf,
  };
}
