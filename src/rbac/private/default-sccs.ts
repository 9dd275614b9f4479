/** OpenShift ships a ClusterRole of this prefix for each default SCC, with the right to use it. */
export const SCC_ROLE_PREFIX = 'system:openshift:scc:';

/** Which IDs a pod may ask for. A namespace's own range is not known offline, so no fixed ID counts as inside it. */
export type IdRule = 'namespace-range' | 'non-root' | 'any' | { readonly min: number; readonly max: number };

/** What an SCC admits, as far as a pod's own fields decide it. */
export interface Scc {
  readonly name: string;
  /** Whether every authenticated account may already use it. */
  readonly heldByAll?: boolean;
  /** Whether it admits only pods with `hostUsers: false`. */
  readonly needsUserNamespace?: boolean;
  readonly user: IdRule;
  readonly fsGroup: IdRule;
  readonly supplementalGroups: IdRule;
  readonly capabilities: readonly string[] | 'any';
  readonly seccomp: 'none' | 'runtime-default' | 'any';
  readonly privilegeEscalation?: boolean;
  readonly anySeLinux?: boolean;
  /** The host's network and its ports. */
  readonly hostNetwork?: boolean;
  readonly hostPidAndIpc?: boolean;
  readonly hostPath?: boolean;
  readonly nfs?: boolean;
  /** Privileged containers, every type of volume and unsafe sysctls. */
  readonly privileged?: boolean;
}

const V1 = { capabilities: [], seccomp: 'none', privilegeEscalation: true } as const;
const V2 = { capabilities: ['NET_BIND_SERVICE'], seccomp: 'runtime-default' } as const;

const RESTRICTED_IDS = { user: 'namespace-range', fsGroup: 'namespace-range', supplementalGroups: 'any' } as const;
const HOST_NETWORK = { ...RESTRICTED_IDS, supplementalGroups: 'namespace-range', hostNetwork: true } as const;
const NON_ROOT_IDS = { user: 'non-root', fsGroup: 'any', supplementalGroups: 'any' } as const;
const ANY_IDS = { ...NON_ROOT_IDS, user: 'any' } as const;

function userNamespace(min: number): Pick<Scc, 'needsUserNamespace' | 'user' | 'fsGroup' | 'supplementalGroups'> {
  const range = { min, max: 65534 };
  return { needsUserNamespace: true, user: range, fsGroup: range, supplementalGroups: range };
}

/** The SCCs of openshift/cluster-kube-apiserver-operator, tightest first. They are no ladder: a later one may refuse what an earlier admits. */
export const DEFAULT_SCCS: readonly Scc[] = [
  { name: 'restricted-v2', ...V2, ...RESTRICTED_IDS, heldByAll: true },
  { name: 'restricted-v3', ...V2, ...userNamespace(1000), heldByAll: true },
  { name: 'restricted', ...V1, ...RESTRICTED_IDS },
  { name: 'nonroot-v2', ...V2, ...NON_ROOT_IDS },
  { name: 'nonroot', ...V1, ...NON_ROOT_IDS },
  { name: 'nested-container', ...V1, ...userNamespace(0), capabilities: ['SETUID', 'SETGID'], seccomp: 'any' },
  { name: 'anyuid', ...V1, ...ANY_IDS },
  { name: 'hostnetwork-v2', ...V2, ...HOST_NETWORK },
  { name: 'hostnetwork', ...V1, ...HOST_NETWORK },
  { name: 'hostmount-anyuid', ...V1, ...ANY_IDS, hostPath: true, nfs: true },
  { name: 'hostmount-anyuid-v2', ...V1, ...ANY_IDS, hostPath: true, nfs: true, anySeLinux: true },
  { name: 'hostaccess', ...V1, ...RESTRICTED_IDS, hostPath: true, hostNetwork: true, hostPidAndIpc: true },
  {
    name: 'privileged',
    ...ANY_IDS,
    capabilities: 'any',
    seccomp: 'any',
    privilegeEscalation: true,
    anySeLinux: true,
    hostNetwork: true,
    hostPidAndIpc: true,
    hostPath: true,
    nfs: true,
    privileged: true,
  },
];
