/** A JSON object. */
export type JsonObject = { readonly [key: string]: unknown };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A member of what may or may not be an object. */
export function member(value: unknown, key: string): unknown {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** The members of what may or may not be an object. */
export function membersOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

/** A JSON value with each text changed, keys included. What has no change in it is not copied. */
export function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => mapTexts(item, change));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (isObject(value)) {
    const keys = Object.keys(value);
    const items = keys.map((key) => mapTexts(value[key], change));
    return keys.every((key, index) => change(key) === key && items[index] === value[key])
      ? value
      : Object.fromEntries(keys.map((key, index) => [change(key), items[index]]));
  }
  return typeof value === 'string' ? change(value) : value;
}

/** Gives `undefined` for a text that is not JSON. */
export function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Every string in a value, down to a depth that no API's parameters and no manifest's settings pass. */
export function textsIn(value: unknown, depth = 12): string[] {
  if (typeof value === 'string') {
    return [value];
  }
  return typeof value === 'object' && value !== null && depth > 0 ? Object.values(value).flatMap((item) => textsIn(item, depth - 1)) : [];
}
