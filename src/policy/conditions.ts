import { Condition, Statement } from './document';
import { findOperator, Operator } from './operators';
import { exactly } from './patterns';
import { isPlaceholder, UNKNOWN } from './text';
import { agreed, every, not, some, Truth } from './truth';
import { KeyValues, withVariables } from './variables';

/** Every request of the one action that has these keys has values for them, so even `ForAllValues` tests something. */
const ALWAYS_PRESENT_KEY = /^route53:ChangeResourceRecordSets/i;

/**
 * Whether a request passes one condition.
 *
 * @param actual the request's values for the condition's key
 * @param valuesOf its values for other keys, which policy variables read
 */
export function holds(condition: Condition, actual: KeyValues, valuesOf?: (key: string) => KeyValues): Truth {
  const operator = findOperator(condition.operator);
  if (operator === undefined) {
    return undefined;
  }
  if (actual === undefined) {
    return agreed(holds(condition, [], valuesOf), holds(condition, [UNKNOWN], valuesOf));
  }
  const { comparison, set } = operator;
  const isListed = (value: string): Truth => some(condition.values, (text) => {
    const expected = withVariables(text, comparison.read, valuesOf);
    return expected !== undefined && comparison.matches(expected, exactly(value));
  });
  if (comparison.type === 'presence') {
    // AWS does not say what a set prefix or IfExists does to `Null` where the key is absent.
    return actual.length === 0 && (set || operator.ifExists)
      ? agreed(isListed('true'), holdsWithoutKey(operator))
      : isListed(String(actual.length === 0));
  }
  if (actual.length === 0) {
    return holdsWithoutKey(operator);
  }
  const passes = (value: string): Truth => (operator.isNegated ? not(isListed(value)) : isListed(value));
  if (set !== undefined) {
    return (set === 'all' ? every : some)(actual, passes);
  }
  // Nor does it say what several values do without a set prefix.
  const [first, ...others] = actual.map(passes);
  return agreed(first, ...others);
}

/** AWS says that `ForAnyValue` fails without the key and that `IfExists` passes, and not which of them wins. */
function holdsWithoutKey({ ifExists, isNegated: negated, set }: Operator): Truth {
  return set === 'any' ? ifExists && undefined : ifExists || set === 'all' || negated;
}

export function isKnownOperator(operator: string): boolean {
  return findOperator(operator) !== undefined;
}

export function isNegated({ operator }: Condition): boolean {
  return findOperator(operator)?.isNegated ?? false;
}

/** Whether it tests only that the key is there, or that it is not. */
export function isPresenceTest({ operator }: Condition): boolean {
  return findOperator(operator)?.comparison.type === 'presence';
}

/** Whether it holds only for a request that lacks the key. */
export function demandsAbsence(condition: Condition): boolean {
  return isPresenceTest(condition) && holds(condition, [UNKNOWN]) === false;
}

/** Whether it holds only for a request that has the key. `…IfExists`, a negation and `ForAllValues` all hold without it. */
export function demandsKey(condition: Condition): boolean {
  return !isNegated(condition) && holds(condition, []) === false;
}

/** The tests that a request can pass only by having the key with a listed value, or at all where the test is `Null`. */
export function demands({ conditions }: Statement): Condition[] {
  const demanded = new Set(conditions.filter((condition) => demandsKey(condition) || ALWAYS_PRESENT_KEY.test(condition.key))
    .map(({ key }) => key.toLowerCase()));
  return conditions.filter((condition) => (
    demandsKey(condition) || (!isNegated(condition) && !isPresenceTest(condition) && demanded.has(condition.key.toLowerCase()))
  ));
}

/** Whether one of a statement's `demands` is of a kind. Unknown where only a deployment can tell what they are. */
export function demandsSome(statement: Statement, isOfKind: (condition: Condition) => boolean): Truth {
  const truth = some(demands(statement), (condition) => (isPlaceholder(condition.key) ? undefined : isOfKind(condition)));
  return truth || (statement.hasUnknownConditions ? undefined : truth);
}

/** Whether a request gets past a Deny only by having one of its keys with a listed value, or at all where the test is `Null`. */
export function isUnless({ conditions, hasUnknownConditions }: Statement): boolean {
  return !hasUnknownConditions
    && conditions.every((condition) => holds(condition, []) === true && (isNegated(condition) || demandsAbsence(condition)));
}

/** Whether every value of the key passes. */
export function acceptsAnyValue(condition: Condition): boolean {
  return isPresenceTest(condition)
    || (findOperator(condition.operator)?.comparison.extent === 'pattern' && condition.values.some((value) => /^[*?]*\*[*?]*$/.test(value)));
}

/** The tag of the existing resource that a key reads, if it reads one. */
export function resourceTagOf(key: string): string | undefined {
  return /^[^/]*:(?:ResourceTag|ExistingObjectTag|\w+-tag)\/(.+)$/i.exec(key)?.[1];
}

/** The tag in the request that a key reads, if it reads one. */
export function requestTagOf(key: string): string | undefined {
  return /^[^/]*:RequestTag\/(.+)$/i.exec(key)?.[1];
}

export function isTagKeys(key: string): boolean {
  return key.toLowerCase() === 'aws:tagkeys';
}

/** Whether a key reads the tags that the request writes. */
export function readsRequestTags(key: string): boolean {
  return requestTagOf(key) !== undefined || isTagKeys(key);
}

/** `aws:RequestedRegion StringEquals us-west-2` */
export function describeCondition({ operator, key, values }: Condition): string {
  return `${key} ${operator} ${values.join(', ')}`;
}
