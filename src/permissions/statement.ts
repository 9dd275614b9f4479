import type { Conditions } from './conditions';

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
  /** The prop that turns the statement on, or that lists what it covers. */
  readonly prop?: string;
  /** Whether giving `prop` takes the statement away instead. */
  readonly inverse?: boolean;
  /** The call during which AWS checks these actions, if the component never calls them itself. */
  readonly neededBy?: string;
}

/** One Allow statement with its rationale. */
export interface Statement extends Rationale {
  readonly actions: readonly string[];
  readonly resources: readonly string[];
  readonly conditions?: Conditions;
  /** Not granted, because `prop` is off. Kept so that a denial can be traced to that prop. */
  readonly off?: boolean;
}

/** Statements that a boolean prop turns on. */
export function whenOn(prop: string, on: boolean | undefined, statements: readonly Statement[]): Statement[] {
  return statements.map((statement) => ({
    ...statement,
    // The innermost prop is the one to set, unless this one is what holds the statement back.
    prop: on || statement.off ? statement.prop ?? prop : prop,
    off: statement.off || !on,
  }));
}

/** Statements that the component needs only while a prop is left out. */
export function unlessGiven(prop: string, given: boolean, statements: readonly Statement[]): Statement[] {
  return whenOn(prop, !given, statements).map((statement) => (statement.prop === prop ? { ...statement, inverse: true } : statement));
}

/** Statements for the values that a prop lists. With none they are off, and built for `*` only to show their shape. */
export function whenGiven(prop: string, values: readonly string[], build: (values: readonly string[]) => readonly Statement[]): Statement[] {
  const given = values.length > 0;
  return whenOn(prop, given, build(given ? values : ['*']));
}
