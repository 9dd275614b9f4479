/** A level of the Kubernetes Pod Security Standards. */
export enum PodSecurityLevel {
  /** Pods run as non-root, with every capability dropped and a seccomp profile. */
  RESTRICTED = 'restricted',

  /** Pods have no access to the host. */
  BASELINE = 'baseline',

  /** Pods may do anything. */
  PRIVILEGED = 'privileged',
}

/** The SCC that a service account's pods need. */
export interface SccChoice {
  /** The service account's namespace. */
  readonly namespace: string;

  /** The service account's name. */
  readonly serviceAccountName: string;

  /** The tightest of OpenShift's default SCCs that admits the pods, or the one that their `openshift.io/required-scc` names. */
  readonly scc: string;

  /**
   * The fields that rule out every tighter SCC, each as `Kind/name: path.to.field`.
   *
   * It is empty if the pods need no more than every account has.
   */
  readonly forcedBy: string[];

  /** The tightest Pod Security level that admits the same pods as they are written. */
  readonly podSecurityLevel: PodSecurityLevel;
}
