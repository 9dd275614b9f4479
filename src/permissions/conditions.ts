/** IAM's Condition block: operator, then key, then the values of which one must match. */
export type Conditions = Readonly<Record<string, Readonly<Record<string, ConditionValue>>>>;

export type ConditionValue = string | readonly string[];

/** One test of one key. */
export function condition(operator: string, key: string, value: ConditionValue): Conditions {
  return { [operator]: { [key]: typeof value !== 'string' && value.length === 1 ? value[0] : value } };
}

export function equals(key: string, value: ConditionValue): Conditions {
  return condition('StringEquals', key, value);
}

/** The call puts this tag on what it creates. Without a value, any value will do, even an empty one. */
export function requestTag(key: string, value?: ConditionValue): Conditions {
  return tagTest(`aws:RequestTag/${key}`, value);
}

/** The resource already has this tag. Without a value, any value will do, even an empty one. */
export function resourceTag(key: string, value?: ConditionValue): Conditions {
  return tagTest(`aws:ResourceTag/${key}`, value);
}

/** The call writes or removes no tags but these. */
export function onlyTagKeys(keys: readonly string[]): Conditions {
  return condition('ForAllValues:StringEquals', 'aws:TagKeys', keys);
}

/** The call writes or removes no tag that matches one of these patterns. */
export function exceptTagKeys(patterns: readonly string[]): Conditions {
  return condition('ForAllValues:StringNotLike', 'aws:TagKeys', patterns);
}

/** The call names the tags that it changes. A DeleteTags that names no key removes every tag, and passes any `ForAllValues` test. */
export function namesTagKeys(): Conditions {
  return condition('Null', 'aws:TagKeys', 'false');
}

/** Every one of the conditions holds. */
export function allOf(...parts: readonly (Conditions | undefined)[]): Conditions {
  const merged: Record<string, Record<string, ConditionValue>> = {};
  for (const part of parts) {
    for (const [operator, tests] of Object.entries(part ?? {})) {
      const into = merged[operator] ??= {};
      for (const [key, value] of Object.entries(tests)) {
        if (key in into) {
          throw new Error(`Two ${operator} tests of ${key} cannot share a statement: one would replace the other.`);
        }
        into[key] = value;
      }
    }
  }
  return merged;
}

function tagTest(key: string, value: ConditionValue | undefined): Conditions {
  return value === undefined ? condition('StringLike', key, '*') : equals(key, value);
}
