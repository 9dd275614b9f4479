import { isMultiValuedKey } from './actions/action-table';
import { demandsAbsence, demandsKey, holds, isNegated } from './conditions';
import { Condition } from './document';
import { Comparison, findOperator, Operator } from './operators';
import { isWildcard } from './patterns';
import { normalizedKey } from './request';
import { UNKNOWN } from './text';
import { Truth } from './truth';
import { withVariables } from './variables';
import { memoize } from '../private/memoize';

const TEXT_TYPES: Comparison['type'][] = ['string', 'arn', 'boolean'];

/** The services that give a resource's tags under their own prefix as well as under `aws:`. */
const OWN_TAG_KEY = /^(autoscaling|ec2|elasticloadbalancing):resourcetag\//;

/**
 * Whether every request that passes all the given conditions surely passes another.
 *
 * @param action the requests' action or a pattern for it, if that is known
 */
export function implies(conditions: readonly Condition[], demand: Condition, action: string = '*'): boolean {
  const keyOf = ({ key }: Condition): string => normalizedKey(key)
    .replace(OWN_TAG_KEY, (own, service) => (action.toLowerCase().startsWith(`${service}:`) ? 'aws:resourcetag/' : own));
  const demanded = keyOf(demand);
  const given = conditions.filter((condition) => keyOf(condition) === demanded);
  const isSettledFor = (actual: string[]): boolean => holds(demand, actual) === true || given.some((condition) => holds(condition, actual) === false);
  return given.some((condition) => isStricterList(condition, demand))
    || (isSettledFor([]) && (given.some((condition) => passesValues(condition, demand)) || isSettledFor([UNKNOWN])));
}

/** Whether surely no request passes both lists of conditions. */
export function exclude(first: readonly Condition[], second: readonly Condition[]): boolean {
  return first.some((a) => second.some((b) => normalizedKey(a.key) === normalizedKey(b.key) && (failsAll(a, b) || failsAll(b, a))));
}

/** Whether a condition fails for each of the few things that another lets its key be. */
function failsAll(condition: Condition, listing: Condition): boolean {
  if (demandsAbsence(listing)) {
    return holds(condition, []) === false;
  }
  const comparison = findOperator(listing.operator)?.comparison;
  return comparison?.type === 'string' && comparison.extent === 'itself' && demandsKey(listing) && !isMultiValuedKey(listing.key)
    && listing.values.every((value) => !value.includes('${') && holds(condition, [value]) === false);
}

/** Whatever an operator means, it passes less with a shorter list, or if it is negated with a longer one. */
function isStricterList(given: Condition, demand: Condition): boolean {
  const [shorter, longer] = isNegated(demand) ? [demand, given] : [given, demand];
  return given.operator === demand.operator && shorter.values.every((value) => valuesIn(longer.values).has(value));
}

const valuesIn = memoize((values: string[]) => new Set(values));

/** The same for two conditions on a key that the request has. */
function passesValues(given: Condition, demand: Condition): boolean {
  const [from, to] = [findOperator(given.operator), findOperator(demand.operator)];
  if (!from || !to || [from, to].some(({ comparison }) => comparison.type === 'presence')
    || (!testsEveryValue(from) && testsEveryValue(to) && isMultiValuedKey(given.key))) {
    return false;
  }
  if (!from.isNegated) {
    return to.isNegated
      ? given.values.every((value) => demand.values.every((excluded) => contains(to.comparison, excluded, from.comparison, value) === false))
      : containsAll(to.comparison, demand.values, from.comparison, given.values);
  }
  return to.isNegated && containsAll(from.comparison, given.values, to.comparison, demand.values);
}

/** Without a set prefix one matching value is enough, so a negation is about them all. */
function testsEveryValue(operator: Operator): boolean {
  return operator.set === undefined ? operator.isNegated : operator.set === 'all';
}

function containsAll(outer: Comparison, outerValues: string[], inner: Comparison, innerValues: string[]): boolean {
  return innerValues.every((value) => (
    (outer === inner && valuesIn(outerValues).has(value)) || outerValues.some((other) => contains(outer, other, inner, value))
  ));
}

/** Yes if all that matches the inner value matches the outer one, and no if nothing does. */
function contains(outer: Comparison, outerValue: string, inner: Comparison, innerValue: string): Truth {
  const isText = TEXT_TYPES.includes(outer.type) && TEXT_TYPES.includes(inner.type);
  if (!isText && outer.type !== inner.type) {
    return undefined;
  }
  const innerPattern = withVariables(innerValue, inner.read)!;
  const truth = outer.matches(withVariables(outerValue, outer.read)!, innerPattern);
  if (inner.extent === 'itself' || (isText && inner.extent === 'pattern')) {
    // A `*` of StringLike can take in the colons at which ArnLike splits.
    return truth === false && inner.type !== outer.type && innerPattern.some(isWildcard) ? undefined : truth;
  }
  // The inner value marks the edge of a range, so it speaks for the range only against one of the same kind.
  return (inner.extent === outer.extent && truth) || undefined;
}
