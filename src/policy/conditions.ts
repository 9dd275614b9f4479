import { Condition, Statement } from './document';

const OPERATOR = new RegExp('^(For(AllValues|AnyValue):)?(String(Not)?(Equals(IgnoreCase)?|Like)|Arn(Not)?(Equals|Like)|(Not)?IpAddress'
  + '|(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)|Bool|BinaryEquals|Null)(IfExists)?$', 'i');

/** Every request of the one action that has these keys has values for them, so even `ForAllValues` tests something. */
const ALWAYS_PRESENT_KEY = /^route53:ChangeResourceRecordSets/i;

export function isKnownOperator(operator: string): boolean {
  return OPERATOR.test(operator);
}

export function isNegated({ operator }: Condition): boolean {
  return /Not/i.test(operator);
}

/** Whether it tests only that the key is there, or that it is not. */
export function isPresenceTest({ operator }: Condition): boolean {
  return /Null/i.test(operator);
}

/** Whether it holds only for a request that lacks the key. */
export function demandsAbsence(condition: Condition): boolean {
  return isPresenceTest(condition) && condition.values.every((value) => /^true$/i.test(value));
}

/** Whether it holds only for a request that has the key. `…IfExists`, a negation and `ForAllValues` all hold without it. */
export function demandsKey(condition: Condition): boolean {
  return isPresenceTest(condition)
    ? condition.values.every((value) => /^false$/i.test(value))
    : !isNegated(condition) && !/^ForAllValues:|IfExists$/i.test(condition.operator);
}

/** The tests that a request can pass only by having the key with a listed value, or at all where the test is `Null`. */
export function demands({ conditions }: Statement): Condition[] {
  const demanded = new Set(conditions.filter((condition) => demandsKey(condition) || ALWAYS_PRESENT_KEY.test(condition.key))
    .map(({ key }) => key.toLowerCase()));
  return conditions.filter((condition) => (
    demandsKey(condition) || (!isNegated(condition) && !isPresenceTest(condition) && demanded.has(condition.key.toLowerCase()))
  ));
}

/** Whether every value of the key passes. */
export function acceptsAnyValue(condition: Condition): boolean {
  return isPresenceTest(condition) || (/Like|Arn/i.test(condition.operator) && condition.values.some((value) => /^[*?]*\*[*?]*$/.test(value)));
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
