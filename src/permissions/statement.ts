import type { Conditions } from './conditions';
import type { Rationale } from '../app-model/record';

/** One Allow statement with its rationale. */
export interface Grant extends Rationale {
  readonly actions: readonly string[];
  readonly resources: readonly string[];
  readonly conditions?: Conditions;
  /** Not granted, because `prop` is off. Kept so that a denial can be traced to that prop. */
  readonly off?: boolean;
}

/** Statements that a boolean prop turns on. */
export function whenOn(prop: string, on: boolean | undefined, statements: readonly Grant[]): Grant[] {
  return statements.map((statement) => ({
    ...statement,
    // The innermost prop is the one to set, unless this one is what holds the statement back.
    prop: on || statement.off ? statement.prop ?? prop : prop,
    off: statement.off || !on,
  }));
}

/** Statements that the component needs only while a prop is left out. */
export function unlessGiven(prop: string, given: boolean, statements: readonly Grant[]): Grant[] {
  return whenOn(prop, !given, statements).map((statement) => (statement.prop === prop ? { ...statement, inverse: true } : statement));
}

/** Statements for the values that a prop lists. With none they are off, and built for `*` only to show their shape. */
export function whenGiven(prop: string, values: readonly string[], build: (values: readonly string[]) => readonly Grant[]): Grant[] {
  const given = values.length > 0;
  return whenOn(prop, given, build(given ? values : ['*']));
}
