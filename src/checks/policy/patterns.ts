/**
 * Whether a text matches an IAM pattern, in which `*` stands for any run of characters and `?` for one.
 * It backtracks only to the last `*`, so no pattern makes it slow.
 */
export function matchesPattern(pattern: string, text: string): boolean {
  let [p, t, star, resume] = [0, 0, -1, 0];
  while (t < text.length) {
    if (pattern[p] === '*') {
      [star, resume] = [p++, t];
    } else if (pattern[p] === '?' || pattern[p] === text[t]) {
      p++;
      t++;
    } else if (star >= 0) {
      [p, t] = [star + 1, ++resume];
    } else {
      return false;
    }
  }
  return /^\**$/.test(pattern.slice(p));
}

/** Whether an action matches a pattern. IAM ignores the case of both. */
export function matchesAction(pattern: string, action: string): boolean {
  return matchesPattern(pattern.toLowerCase(), action.toLowerCase());
}

export function hasWildcard(text: string): boolean {
  return /[*?]/.test(text);
}
