import { asWritten, isPlaceholder, literal, splitAtPlaceholders, UNKNOWN } from './text';
import { Truth } from './truth';
import { memoizeText } from '../private/memoize';

/** A set of texts. Each symbol is one character, a wildcard, or a placeholder for a fixed text that is not known. */
export type Pattern = readonly string[];

export const ANY_RUN = '<*>';
const ANY_CHARACTER = '<?>';

/** The set of one text, in which `*` and `?` are ordinary characters. */
export function exactly(text: string): Pattern {
  const pieces = splitAtPlaceholders(text);
  return pieces.length === 1 ? asWritten(text).split('') : pieces.flatMap((piece, index) => (index % 2 === 1 ? [piece] : exactly(piece)));
}

/** The texts that match, where `*` stands for any run of characters and `?` for one. */
export const like = memoizeText((text): Pattern => {
  // `*?` and `?*` mean the same, and `includes` needs them spelt alike.
  const ordered = text.includes('?') ? text.replace(/\*[*?]+/g, (run) => `${run.replaceAll('*', '')}*`) : text;
  return exactly(ordered).map((symbol) => (symbol === '*' ? ANY_RUN : symbol === '?' ? ANY_CHARACTER : symbol));
});

/** The text of which `like` makes a pattern. A policy variable's value becomes `UNKNOWN`. */
export function spell(pattern: Pattern): string {
  return pattern.map((symbol) => {
    if (isWildcard(symbol)) {
      return symbol === ANY_RUN ? '*' : '?';
    }
    return symbol.length === 1 ? literal(symbol) : isPlaceholder(symbol) ? symbol : UNKNOWN;
  }).join('');
}

/** The same set for a comparison that ignores case. */
export function lowerCase(pattern: Pattern): Pattern {
  return pattern.map((symbol) => (symbol.length === 1 ? symbol.toLowerCase() : symbol));
}

export function isWildcard(symbol: string): boolean {
  return symbol === ANY_RUN || symbol === ANY_CHARACTER;
}

/** Whether a symbol stands for text of any length. */
export function isOpen(symbol: string): boolean {
  return symbol.length > 1 && symbol !== ANY_CHARACTER;
}

/** Yes if `outer` has every text of `inner` whatever the placeholders stand for, and no if it can have none. */
export function matches(outer: Pattern, inner: Pattern): Truth {
  return includes(outer, inner) || (overlaps(outer, inner) && undefined);
}

/** Whether `outer` surely has every text of `inner`. */
export function includes(outer: Pattern, inner: Pattern): boolean {
  return scan(outer, inner, (symbol) => symbol === ANY_RUN, (a, b) => (a === ANY_CHARACTER ? !isOpen(b) : a === b && a !== UNKNOWN));
}

/** Whether the two can have a text in common. */
export function overlaps(first: Pattern, second: Pattern): boolean {
  const [firstOpens, secondOpens] = [first.findIndex(isOpen), second.findIndex(isOpen)];
  if (firstOpens < 0 || secondOpens < 0) {
    return secondOpens < 0 ? scan(first, second, isOpen, canBeEqual) : scan(second, first, isOpen, canBeEqual);
  }
  // Each has room for whatever the other has in its middle, so only their ends can clash.
  return startAlike(first, second) && startAlike([...first].reverse(), [...second].reverse());
}

function canBeEqual(a: string, b: string): boolean {
  return a === b || a === ANY_CHARACTER || b === ANY_CHARACTER;
}

function startAlike(first: Pattern, second: Pattern): boolean {
  const end = Math.min(first.findIndex(isOpen), second.findIndex(isOpen));
  return first.slice(0, end).every((symbol, index) => canBeEqual(symbol, second[index]));
}

/** Matches from the left. It backtracks only to the last run, so no pattern makes it slow. */
function scan(pattern: Pattern | string, text: Pattern | string, isRun: (a: string) => boolean, fits: (a: string, b: string) => boolean): boolean {
  let [p, t, run, resume] = [0, 0, -1, 0];
  while (t < text.length || p < pattern.length) {
    if (p < pattern.length && isRun(pattern[p])) {
      run = p++;
      resume = t;
    } else if (p < pattern.length && t < text.length && fits(pattern[p], text[t])) {
      p++;
      t++;
    } else if (run >= 0 && resume < text.length) {
      p = run + 1;
      t = ++resume;
    } else {
      return false;
    }
  }
  return true;
}

/** Whether a text matches a pattern with `*` and `?`, where both are taken as fully known. */
export function matchesPattern(pattern: string, text: string): boolean {
  return scan(pattern, text, (character) => character === '*', (a, b) => a === '?' || a === b);
}

/** Whether an action or a condition key matches a pattern. IAM ignores the case of both. */
export function matchesAction(pattern: string, action: string): boolean {
  return matchesPattern(pattern.toLowerCase(), action.toLowerCase());
}

/** Whether a text matches a pattern with `*` and `?`, where either may have unknown parts. */
export function matchesText(pattern: string, text: string): Truth {
  return matches(like(pattern), exactly(text));
}

/** Whether some text can match both patterns. */
export function patternsOverlap(first: string, second: string): boolean {
  return overlaps(like(first), like(second));
}

export function hasWildcard(text: string): boolean {
  return /[*?]/.test(text);
}
