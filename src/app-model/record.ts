// What this library's constructs leave in their metadata, outside the template.

/** The type of the metadata entry that holds a `PermissionsRecord`, as JSON text. */
export const PERMISSIONS_RECORD = 'cdk-k8s-least-privilege:permissions';

/** The type of the metadata entry that holds an `RbacRecord`, as JSON text. */
export const RBAC_RECORD = 'cdk-k8s-least-privilege:rbac';

/**
 * The type of the metadata entry beside a record that holds its texts with deploy-time values, by the markers that stand for them in it.
 * Synthesis resolves them as it does a template's.
 */
export const RECORD_VALUES = 'cdk-k8s-least-privilege:values';

/** The type of the metadata entries in which an RBAC construct names the path of each construct that applies its objects. */
export const APPLIED_BY = 'cdk-k8s-least-privilege:applied-by';

/** The type of the CDK's own metadata entries for acknowledgements. */
export const ACKNOWLEDGED_RULES = 'aws:cdk:acknowledged-rules';

/** Raise this when a reader of the old format would misread the new one, and keep reading the old one. */
export const RECORD_VERSION = 2;

/**
 * Why a statement's resources hold a `*`.
 *
 * - `unscopable`: AWS has no resource type for the actions.
 * - `bounded`: a tag, a condition or a name prefix confines it.
 * - `residual`: nothing confines it, and the statement's `risk` says what that allows.
 */
export type WildcardKind = 'unscopable' | 'bounded' | 'residual';

/** What a reviewer needs to know about a statement, beyond what IAM reads. */
export interface Rationale {
  /** Why the component needs it, as a sentence with no user input in it. */
  readonly reason: string;
  readonly wildcard?: WildcardKind;
  /** What the statement allows beyond the need. A residual wildcard must have one. */
  readonly risk?: string;
  /** IDs of the `LeastPrivilegeChecks` rules that report this `risk`, which the construct acknowledges. */
  readonly findings?: readonly string[];
  /** Whether the user wrote it and nothing bounds it. Its reason and risk are shown, but it acknowledges no finding. */
  readonly unacknowledged?: boolean;
  /** The prop that turns the statement on, or that lists what it covers. */
  readonly prop?: string;
  /** Whether giving `prop` takes the statement away instead. */
  readonly inverse?: boolean;
  /** The call during which AWS checks these actions, if the component never calls them itself. */
  readonly neededBy?: string;
}

/** Explains the policies of a `…Role` or `…User` construct. */
export interface PermissionsRecord {
  readonly version: number;
  /** The construct's class, such as `MachineApiRole`. */
  readonly construct: string;
  readonly holder: HolderRecord;
  readonly policies: readonly PolicyRecord[];
  /** What the construct would grant if more props were set, with `*` for what the prop would supply. */
  readonly available: readonly AvailableRecord[];
}

export interface HolderRecord {
  readonly kind: 'role' | 'user';
  /** The construct path of the `iam.Role` or `iam.User`, or of the import that stands for an existing role. */
  readonly path: string;
}

export interface PolicyRecord {
  /** The construct path of the `iam.ManagedPolicy`. */
  readonly path: string;
  readonly statements: readonly StatementRecord[];
}

/** An Allow statement as the construct wrote it. Format 1 has no conditions, and has resources only in `available`. */
export interface StatementRecord extends Rationale {
  readonly actions: readonly string[];
  readonly resources?: readonly string[];
  readonly conditions?: object;
}

export interface AvailableRecord extends StatementRecord {
  readonly resources: readonly string[];
}

/** Holds the Kubernetes objects of an RBAC or SCC construct. */
export interface RbacRecord {
  readonly version: number;
  /** The construct's class, such as `SccBinding`. */
  readonly construct: string;
  readonly manifests: readonly object[];
  readonly risks: readonly RbacRiskRecord[];
}

/** An `RbacRisk`. */
export interface RbacRiskRecord {
  readonly id: string;
  readonly namespace?: string;
  readonly description: string;
  readonly amountsToClusterAdmin: boolean;
}
