import { isObject, JsonObject, member } from '../../private/json';
import { Tags } from '../requests';

/** The text at a path of keys. The CLI prints an empty one for some things that are absent. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = path.reduce(member, value);
  return ['string', 'number'].includes(typeof found) ? String(found) || undefined : undefined;
}

/** The objects under a key, which may hold a list of them or one. */
export function itemsAt(value: unknown, key: string): JsonObject[] {
  return [member(value, key)].flat().filter(isObject);
}

export function tagsAt(value: unknown, key: string): Tags {
  return Object.fromEntries(itemsAt(value, key).map((tag) => [textAt(tag, 'Key'), String(tag.Value ?? '')]));
}
