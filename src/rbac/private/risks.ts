import { listOf } from '../../private/words';
import type { RbacRisk } from '../rbac-risk';
import { builtInRoleGrants, isBind } from './built-in-roles';
import { DEFAULT_SCCS, SCC_ROLE_PREFIX } from './default-sccs';
import { RbacGrant } from './grants';
import { RBAC_GROUP } from './manifests';
import { groupBy } from '../../private/maps';

/** A way to use RBAC for more than managing a release. */
interface Power {
  readonly id: string;
  /** Completes "the installer can". */
  readonly can: string;
  readonly verbs: readonly string[];
  /** By API group. */
  readonly resources: Readonly<Record<string, readonly string[]>>;
  /** Whether the resources are cluster-scoped, so that a Role's rule about them gives nothing. */
  readonly clusterScoped?: boolean;
  /** Whether the power reaches only the objects that a rule names. Writing one named Deployment, by contrast, is enough to run any pod. */
  readonly boundByName?: boolean;
  /** Narrows the power to some of the grants on its resources. */
  readonly only?: (grant: RbacGrant) => boolean;
  readonly amountsToClusterAdmin: (grant: RbacGrant) => boolean;
}

const WRITE = ['create', 'update', 'patch'];
const ROLES = { [RBAC_GROUP]: ['roles', 'clusterroles'] };
const WORKLOADS = ['deployments', 'daemonsets', 'statefulsets', 'replicasets'];

const always = (): boolean => true;
const never = (): boolean => false;

/** The control plane's service accounts live in these namespaces, and some of them can grant themselves anything. */
const nearControlPlane = ({ namespace }: RbacGrant): boolean => namespace === undefined || /^(?:kube-system$|openshift-)/.test(namespace);
const anyNearControlPlane = (grant: RbacGrant): boolean => grant.name === undefined && nearControlPlane(grant);

/** Whether the SCC, or without a name any SCC, lets a pod mount the node's disk. */
const reachesHost = (name: string | undefined): boolean => name === undefined || DEFAULT_SCCS.some((scc) => scc.name === name && scc.hostPath);

const POWERS: readonly Power[] = [
  {
    id: 'read-secrets',
    can: 'read Secrets',
    verbs: ['get', 'list', 'watch'],
    resources: { '': ['secrets'] },
    boundByName: true,
    // Among them are the tokens and cloud credentials of every other workload.
    amountsToClusterAdmin: anyNearControlPlane,
  },
  {
    id: 'write-secrets',
    can: 'write Secrets, and have Kubernetes put the token of any service account into one',
    verbs: WRITE,
    resources: { '': ['secrets'] },
    amountsToClusterAdmin: nearControlPlane,
  },
  {
    id: 'write-aws-auth',
    can: 'write the aws-auth ConfigMap, which on EKS can map any IAM role to any group',
    verbs: WRITE,
    resources: { '': ['configmaps'] },
    only: ({ namespace = 'kube-system', name = 'aws-auth' }) => namespace === 'kube-system' && name === 'aws-auth',
    amountsToClusterAdmin: always,
  },
  {
    id: 'create-tokens',
    can: 'get tokens for service accounts',
    verbs: ['create'],
    resources: { '': ['serviceaccounts/token'] },
    boundByName: true,
    amountsToClusterAdmin: anyNearControlPlane,
  },
  {
    id: 'run-pods',
    can: 'run pods as any service account, with any Secret, and privileged unless admission control stops them',
    verbs: WRITE,
    resources: { '': ['pods', 'pods/ephemeralcontainers', 'replicationcontrollers'], 'apps': WORKLOADS, 'extensions': WORKLOADS, 'batch': ['jobs', 'cronjobs'] },
    amountsToClusterAdmin: nearControlPlane,
  },
  {
    id: 'exec-in-pods',
    can: 'run commands in pods',
    verbs: ['create', 'get'],
    resources: { '': ['pods/exec', 'pods/attach'] },
    boundByName: true,
    amountsToClusterAdmin: anyNearControlPlane,
  },
  {
    id: 'mutating-webhooks',
    can: 'rewrite what others send to the API server, through a mutating webhook or policy',
    verbs: WRITE,
    resources: { 'admissionregistration.k8s.io': ['mutatingwebhookconfigurations', 'mutatingadmissionpolicies'] },
    clusterScoped: true,
    amountsToClusterAdmin: always,
  },
  {
    id: 'validating-webhooks',
    can: 'see or block what others send to the API server, Secrets included, through a validating webhook or policy',
    verbs: WRITE,
    resources: { 'admissionregistration.k8s.io': ['validatingwebhookconfigurations', 'validatingadmissionpolicies'] },
    clusterScoped: true,
    amountsToClusterAdmin: never,
  },
  {
    id: 'extend-api',
    can: 'define APIs, and send their objects to a server of its choice',
    verbs: WRITE,
    resources: { 'apiextensions.k8s.io': ['customresourcedefinitions'], 'apiregistration.k8s.io': ['apiservices'] },
    clusterScoped: true,
    amountsToClusterAdmin: never,
  },
  {
    id: 'share-rights',
    can: 'pass its own rights on to anyone, by writing a binding',
    verbs: WRITE,
    resources: { [RBAC_GROUP]: ['rolebindings', 'clusterrolebindings'] },
    amountsToClusterAdmin: never,
  },
  {
    id: 'bind-roles',
    can: 'give itself or anyone else roles whose rules it does not hold',
    verbs: ['bind'],
    resources: ROLES,
    boundByName: true,
    amountsToClusterAdmin: (grant) => grant.name?.startsWith(SCC_ROLE_PREFIX)
      ? reachesHost(grant.name.slice(SCC_ROLE_PREFIX.length))
      // A wildcard in a role of Kubernetes does not show that the cluster has SCCs.
      : anyNearControlPlane(grant) || gainsOf([grant]).some((risk) => risk.amountsToClusterAdmin && risk.id !== 'use-sccs'),
  },
  {
    id: 'escalate',
    can: 'write any rule into roles',
    verbs: ['escalate'],
    resources: ROLES,
    boundByName: true,
    amountsToClusterAdmin: nearControlPlane,
  },
  {
    id: 'impersonate',
    can: 'act as other users, groups or service accounts',
    verbs: ['impersonate'],
    resources: { '': ['users', 'groups', 'serviceaccounts'] },
    boundByName: true,
    amountsToClusterAdmin: (grant) => anyNearControlPlane(grant) || grant.name === 'system:masters',
  },
  {
    id: 'approve-certificates',
    can: 'approve client certificates for other identities',
    verbs: ['update', 'patch'],
    resources: { 'certificates.k8s.io': ['certificatesigningrequests/approval'] },
    clusterScoped: true,
    amountsToClusterAdmin: always,
  },
  {
    id: 'reach-kubelets',
    can: 'run commands in any pod through the kubelet API',
    verbs: ['create', 'get'],
    resources: { '': ['nodes/proxy'] },
    clusterScoped: true,
    amountsToClusterAdmin: always,
  },
  {
    id: 'create-volumes',
    can: 'create PersistentVolumes, which can expose a node\'s disk to a pod',
    verbs: ['create'],
    resources: { '': ['persistentvolumes'] },
    clusterScoped: true,
    amountsToClusterAdmin: always,
  },
  {
    id: 'use-sccs',
    can: 'use SCCs, and let any service account use them',
    verbs: ['use'],
    resources: { 'security.openshift.io': ['securitycontextconstraints'] },
    boundByName: true,
    amountsToClusterAdmin: ({ name }) => reachesHost(name),
  },
  {
    id: 'write-sccs',
    can: 'write an SCC that lets any account run privileged pods',
    verbs: WRITE,
    resources: { 'security.openshift.io': ['securitycontextconstraints'] },
    clusterScoped: true,
    amountsToClusterAdmin: always,
  },
  {
    id: 'label-namespaces',
    can: 'relabel namespaces, and so lift their Pod Security level',
    verbs: ['update', 'patch'],
    resources: { '': ['namespaces'] },
    boundByName: true,
    amountsToClusterAdmin: never,
  },
];

/** What else the holder of these grants can do, worst first. */
export function findRisks(grants: readonly RbacGrant[]): RbacRisk[] {
  const risks = POWERS.flatMap((power) => groupBy(grants.filter((grant) => gives(grant, power)), ({ namespace }) => [namespace])
    .map((scope): RbacRisk => {
      const { namespace } = scope[0];
      const names = [...new Set(scope.map(({ name }) => name))];
      const limit = power.boundByName && !names.includes(undefined) ? ` (only ${names.map((name) => JSON.stringify(name)).join(', ')})` : '';
      const gains = gainsOf(scope).map(({ id }) => id);
      return {
        id: power.id,
        ...namespace !== undefined && { namespace },
        description: `${namespace === undefined ? 'Across the cluster' : `In namespace ${namespace}`}, the installer can ${power.can}${limit}.`
          + (gains.length > 0 ? ` The built-in roles among them give ${listOf(gains)}.` : ''),
        amountsToClusterAdmin: scope.some(power.amountsToClusterAdmin),
      };
    }));
  return risks.sort((a, b) => Number(b.amountsToClusterAdmin) - Number(a.amountsToClusterAdmin));
}

/** The risks of the built-in roles that these grants can bind. */
function gainsOf(grants: readonly RbacGrant[]): RbacRisk[] {
  const gained = grants.filter(isBind).flatMap((grant) => builtInRoleGrants(grant) ?? []);
  return gained.length > 0 ? findRisks(gained) : [];
}

function gives(grant: RbacGrant, power: Power): boolean {
  const matches = (granted: string | undefined, wanted: string): boolean =>
    granted === '*' || granted === wanted || (wanted.includes('/') && granted === wanted.replace(/^[^/]+/, '*'));
  return !(power.clusterScoped && grant.namespace !== undefined)
    && (power.only?.(grant) ?? true)
    && power.verbs.some((verb) => matches(grant.verb, verb))
    && Object.entries(power.resources).some(([group, resources]) =>
      matches(grant.group, group) && resources.some((resource) => matches(grant.resource, resource)));
}
