const TOKEN_MARKER = /\$\{Token\[[\w:.-]+\]\}/g;

/** Whether a string holds a deploy-time value. */
export function hasToken(text: string): boolean {
  return text.includes('${Token[');
}

/** The markers that stand for deploy-time values inside a string. */
export function tokenMarkers(text: string): string[] {
  return text.match(TOKEN_MARKER) ?? [];
}

/** Replaces each deploy-time value inside a string. */
export function replaceTokens(text: string, replacement: (marker: string) => string): string {
  return text.replace(TOKEN_MARKER, replacement);
}
