import { findAction } from '../../policy/actions/action-table';
import { mayMatch } from '../../policy/arns';
import { isNegated } from '../../policy/conditions';
import { Condition, Statement } from '../../policy/document';
import { hasWildcard, matchesPattern, patternsOverlap } from '../../policy/patterns';
import { Grant } from '../../app-model/identity';
import { asPattern, unlabelled } from '../../app-model/linker';
import { unique } from '../words';

/** One pattern, or everything but some patterns, as `NotAction` and `NotResource` have it. */
export type Scope = string | { readonly except: readonly string[] };

/** The smallest part of a statement. Two policies that only order or group things differently have the same atoms. */
export interface Atom {
  readonly action: Scope;
  /** A resource, or in a trust policy a principal. */
  readonly target: Scope;
  readonly conditions: readonly Condition[];
  readonly statement: Statement & Partial<Grant>;
}

/** Beyond this, a statement's lists of condition values stay whole, which can only make the comparison stricter. */
const MAX_CONDITION_COMBINATIONS = 64;

export function atomsOf(statement: Statement): Atom[] {
  const principals = (list: Statement['principals']): string[] => list.map(({ type, id }) => (id === '*' ? id : `${type} ${id}`));
  const actions = scopes(statement.actions, statement.notActions);
  const targets = scopes(
    [...statement.resources, ...principals(statement.principals)],
    [...statement.notResources, ...principals(statement.notPrincipals)],
  );
  const combinations = combinationsOf(statement);
  return targets.flatMap((target) => {
    // A statement often pairs each of its actions with only some of its resources. The other pairs grant nothing.
    const fitting = actions.filter((action) => mayApply(action, target));
    return (fitting.length > 0 ? fitting : actions)
      .flatMap((action) => combinations.map((conditions) => ({ action, target, conditions, statement })));
  });
}

/** Whether every request that `inner` matches is one that `outer` matches. Where that cannot be shown, it is not. */
export function includes(outer: Atom, inner: Atom): boolean {
  return includesAction(outer, inner)
    && includesScope(outer.target, inner.target, includesPattern)
    && outer.conditions.every((demand) => inner.conditions.some((given) => implies(given, demand)));
}

export function includesAction(outer: Atom, inner: Atom): boolean {
  return includesScope(outer.action, inner.action, (a, b) => includesPattern(a.toLowerCase(), b.toLowerCase()));
}

function scopes(listed: readonly string[], except: readonly string[]): Scope[] {
  return except.length > 0 ? [{ except }] : listed.length > 0 ? unique(listed) : ['*'];
}

function includesScope(outer: Scope, inner: Scope, test: (outer: string, inner: string) => boolean): boolean {
  if (typeof outer === 'string') {
    return test(outer, typeof inner === 'string' ? inner : '*');
  }
  return outer.except.every((excluded) => (typeof inner === 'string'
    ? !patternsOverlap(asPattern(excluded).toLowerCase(), asPattern(inner).toLowerCase())
    : inner.except.some((other) => test(other, excluded))));
}

function includesPattern(outer: string, inner: string): boolean {
  // A `?` would match the `*` of the other pattern as if it were one character.
  return outer === inner || (!(outer.includes('?') && asPattern(inner).includes('*')) && matchesPattern(outer, inner));
}

function mayApply(action: Scope, target: Scope): boolean {
  const types = typeof action === 'string' ? findAction(action)?.resourceTypes ?? [] : [];
  return types.length === 0 || typeof target !== 'string' || types.some((type) => mayMatch(unlabelled(target), type));
}

/** A test that passes for any one of its values is as good as one statement for each value. */
function combinationsOf({ conditions, hasUnknownConditions }: Statement): Condition[][] {
  const unknown = hasUnknownConditions ? [{ operator: 'Unknown', key: '<conditions known only at deploy time>', values: [] }] : [];
  return conditions.reduce<Condition[][]>((combinations, condition) => {
    const splits = !isNegated(condition) && !condition.operator.startsWith('ForAllValues:') && condition.values.length > 0
      && combinations.length * condition.values.length <= MAX_CONDITION_COMBINATIONS;
    const options = splits ? condition.values.map((value) => ({ ...condition, values: [value] })) : [condition];
    return combinations.flatMap((combination) => options.map((option) => [...combination, option]));
  }, [unknown]);
}

function implies(given: Condition, demand: Condition): boolean {
  const [givenOperator, demandOperator] = [given, demand].map(({ operator, values }) => (
    values.some((value) => hasWildcard(value)) ? operator : operator.replace(/(String(?:Not)?)Equals(?!Ignore)/, '$1Like')
  ));
  if (given.key.toLowerCase() !== demand.key.toLowerCase() || ![givenOperator, `${givenOperator}IfExists`].includes(demandOperator)) {
    return false;
  }
  const [outer, inner] = isNegated(demand) ? [given, demand] : [demand, given];
  const test = /Like|Arn/.test(demandOperator) ? includesPattern : (a: string, b: string) => a === b;
  return inner.values.every((value) => outer.values.some((pattern) => test(pattern, value)));
}
