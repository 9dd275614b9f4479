/** The characters that would command a terminal, break a line or reorder one. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu;

export function hasControls(text: string): boolean {
  return text.search(CONTROLS) >= 0;
}

/** With a space in place of each run of control characters. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, ' ');
}

/**
 * Spells each control character as `\u001b`, which JSON, YAML and bash all read back.
 *
 * @param except the characters to leave as they are
 */
export function escapeControls(text: string, except = ''): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(CONTROLS, (run) => [...run].map((character) => (except.includes(character) ? character : escape(character))).join(''));
}
