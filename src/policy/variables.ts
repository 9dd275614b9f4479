import { exactly, Pattern } from './patterns';

/** The values of a condition key: none if the request lacks it, and `undefined` if it is not known whether it has it. */
export type KeyValues = readonly string[] | undefined;

const VARIABLE = /\$\{([^}]*)\}/;
const WITH_DEFAULT = /^(.*?)\s*,\s*'(.*)'$/s;
const SPECIAL_CHARACTERS = ['*', '?', '$'];

/** The condition keys that a text reads through policy variables. */
export function variablesIn(text: string): string[] {
  return text.split(VARIABLE).filter((piece, index) => index % 2 === 1 && !SPECIAL_CHARACTERS.includes(piece)).map((body) => parse(body).key);
}

/**
 * Reads a resource or a condition's value, with the request's values for its policy variables. What a variable gives is never a wildcard.
 * Gives `undefined` where a variable has no value, since such a text matches nothing.
 *
 * @param read how to take the text around the variables
 * @param valuesOf where it is left out, each variable is a placeholder of its own
 */
export function withVariables(text: string, read: (text: string) => Pattern, valuesOf?: (key: string) => KeyValues): Pattern | undefined {
  if (!text.includes('${')) {
    return read(text);
  }
  const pieces = text.split(VARIABLE).map((piece, index) => (index % 2 === 0 ? read(piece) : valueOf(piece, valuesOf)));
  return pieces.every((piece) => piece !== undefined) ? pieces.flat() : undefined;
}

function valueOf(body: string, valuesOf?: (key: string) => KeyValues): Pattern | undefined {
  if (SPECIAL_CHARACTERS.includes(body)) {
    return [body];
  }
  const { key, fallback } = parse(body);
  const values = valuesOf?.(key);
  if (values === undefined) {
    return [`<${key.toLowerCase()}, ${fallback}>`];
  }
  // A key with several values cannot be a variable.
  const value = values.length === 1 ? values[0] : fallback;
  return value === undefined ? undefined : exactly(value);
}

function parse(body: string): { key: string; fallback?: string } {
  const [, key = body, fallback] = WITH_DEFAULT.exec(body.trim()) ?? [];
  return { key: key.trim(), fallback };
}
