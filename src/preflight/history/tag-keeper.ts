import { Statement } from '../../policy/document';
import { hasPlaceholder } from '../../policy/text';
import { Tags } from '../requests';

/** Tags that say which cluster or group a resource is in. Advice reads their values, whether or not a policy does. */
const TELLING_KEY = /cluster\/|\/cluster(-name)?$|groupName$/i;

/**
 * Gives tags without the values that no statement reads, and equal tags as one object. A volume's tags then are those of every other
 * volume, so that a million calls need no more memory than their IDs.
 */
export function tagKeeper(statements: readonly Statement[]): (tags: Tags) => Tags {
  const texts = statements.flatMap(({ conditions, resources, notResources }) => (
    [...resources, ...notResources, ...conditions.flatMap(({ key, values }) => [key, ...values])]
  )).filter((text) => /tag\//i.test(text)).map((text) => text.toLowerCase());
  const readsAny = texts.some((text) => hasPlaceholder(text.slice(text.indexOf('tag/'))));
  const [read, kept] = [new Map<string, boolean>(), new Map<string, Tags>()];
  const isRead = (key: string): boolean => (
    read.get(key) ?? read.set(key, readsAny || TELLING_KEY.test(key) || texts.some((text) => text.includes(`tag/${key.toLowerCase()}`))).get(key)!
  );
  return (tags) => {
    const entries = Object.entries(tags).map(([key, value]) => [key, isRead(key) ? value : '']);
    const text = JSON.stringify(entries);
    return kept.get(text) ?? kept.set(text, Object.fromEntries(entries)).get(text)!;
  };
}
