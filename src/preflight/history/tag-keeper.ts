import { acceptsAnyValue, requestTagOf, resourceTagOf } from '../../policy/conditions';
import { Condition, Statement, textsOf } from '../../policy/document';
import { hasPlaceholder } from '../../policy/text';
import { remembered } from '../../private/maps';
import { UNTOLD } from '../need';
import { Tags } from '../requests';

/** Tags that say which cluster or group a resource is in. Advice reads their values, whether or not a policy does. */
const TELLING_KEY = /cluster\/|\/cluster(-name)?$|groupName$/i;

/** Stands for any value that no condition names. */
const OTHER = '\x01';

/**
 * Gives tags without the values that no statement can tell apart, and equal tags as one object. A volume's tags then are those of
 * every other volume, so that each needs no more memory than its ID, and one evaluation serves for all.
 */
export function tagKeeper(statements: readonly Statement[]): (tags: Tags) => Tags {
  const conditions = statements.flatMap((statement) => statement.conditions);
  const texts = statements.flatMap(textsOf);
  const readsAny = texts.some((text) => /\$\{[^}]*Tag\//i.test(text));
  const tagOf = ({ key }: Condition): string | undefined => (resourceTagOf(key) ?? requestTagOf(key))?.toLowerCase();

  /** The only values of a tag that matter, or `'all'`. */
  const namedValues = (key: string): Set<string> | 'all' => {
    const tests = conditions.filter((test) => (tagOf(test) === key.toLowerCase() || hasPlaceholder(tagOf(test) ?? '')) && !isAnyValue(test));
    const areExact = tests.every(({ operator, values }) => (
      /^String(Not)?Equals(IfExists)?$/.test(operator) && !values.some((value) => hasPlaceholder(value) || value.includes('${'))
    ));
    return readsAny || TELLING_KEY.test(key) || !areExact ? 'all' : new Set(['', UNTOLD, ...tests.flatMap(({ values }) => values)]);
  };

  const [named, kept] = [new Map<string, Set<string> | 'all'>(), new Map<string, Tags>()];
  return (tags) => {
    const entries = Object.entries(tags).map(([key, value]) => {
      const values = remembered(named, key, () => namedValues(key));
      return [key, values === 'all' || values.has(value) ? value : OTHER];
    });
    return remembered(kept, JSON.stringify(entries), () => Object.fromEntries(entries));
  };
}

/** `?*` takes any value but an empty one, and empty ones are kept. */
function isAnyValue(condition: Condition): boolean {
  return acceptsAnyValue(condition) && !condition.values.some((value) => value.includes('??'));
}
