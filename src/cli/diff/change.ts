/** What a statement or a power is part of. */
export type ChangeKind =
  | 'permission' | 'trust' | 'boundary' | 'resource-policy'
  | 'identity' | 'policy' | 'cluster-access' | 'rbac-binding' | 'pod-identity' | 'instance-profile' | 'access-key' | 'password' | 'identity-provider' | 'role-use'
  | 'tag';

/** Something that a holder has on one side and not on the other. `--json` prints it as it is. */
export interface Change {
  readonly kind: ChangeKind;
  readonly effect: 'Allow' | 'Deny';
  /** Kubernetes verbs for an RBAC rule. Empty where the change is a whole thing, such as a policy or a key. */
  readonly actions: string[];
  /** For `trust`, the principals. For a whole thing, its ARN or a description. */
  readonly resources: string[];
  /** To whom a resource policy applies. */
  readonly principals: string[];
  readonly conditions: string[];
  /** For a gain, the conditions under which the old side had it, and which the new side does not demand. */
  readonly droppedConditions: string[];
  /** Whether the other side has these actions too, on other resources or conditions. */
  readonly rescoped: boolean;
  readonly widens: boolean;
  /** The AWS managed policy that the actions come from. */
  readonly managedPolicy: string | null;
  /** Why one of this library's constructs grants it, and the prop that turns it on. */
  readonly reason: string | null;
  readonly prop: string | null;
  /** For a lost permission, the props that give some of it back. */
  readonly restoredBy: Restoration[];
}

export interface Restoration {
  readonly prop: string;
  /** Whether it is leaving the prop out that does so. */
  readonly inverse: boolean;
}

/** What one holder gained and lost. */
export interface HolderChanges {
  readonly kind: 'role' | 'user' | 'group' | 'kubernetes-subject' | 'policy' | 'resource' | 'identity-provider';
  readonly path: string;
  readonly title: string;
  /** Where it was on the old side, if it has moved. */
  readonly oldPath: string | null;
  readonly status: 'added' | 'removed' | 'changed';
  /** Whether one of this library's constructs takes over from a policy that was written elsewhere. */
  readonly migrated: boolean;
  readonly gained: Change[];
  readonly lost: Change[];
}

/** Something that could grant access, and that the comparison could not look into. */
export interface Uncompared {
  readonly path: string;
  readonly what: string;
  readonly status: 'added' | 'removed' | 'changed' | 'same';
  readonly widens: boolean;
}

export interface Comparison {
  readonly widened: boolean;
  readonly identities: HolderChanges[];
  readonly uncompared: Uncompared[];
  readonly warnings: string[];
}

export function toChange(kind: ChangeKind, members: Partial<Change>): Change {
  return {
    kind,
    effect: 'Allow',
    actions: [],
    resources: [],
    principals: [],
    conditions: [],
    droppedConditions: [],
    rescoped: false,
    widens: false,
    managedPolicy: null,
    reason: null,
    prop: null,
    restoredBy: [],
    ...members,
  };
}

export function isWidened({ gained, lost }: Pick<HolderChanges, 'gained' | 'lost'>): boolean {
  return [...gained, ...lost].some(({ widens }) => widens);
}

/** A clause of `onlyIf`, as it reads among a change's conditions. */
export function describeClause(clause: string): string {
  return `deployed where ${clause}`;
}
