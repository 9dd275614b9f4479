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

/** Whether some text matches both patterns. */
export function patternsOverlap(first: string, second: string): boolean {
  if (!hasWildcard(first) || !hasWildcard(second)) {
    return hasWildcard(first) ? matchesPattern(first, second) : matchesPattern(second, first);
  }
  // After row i, reachable[j] says that the first i characters of `first` and the first j of `second` can spell the same text.
  let reachable: boolean[] = [];
  for (let i = 0; i <= first.length; i++) {
    const above = reachable;
    reachable = [];
    for (let j = 0; j <= second.length; j++) {
      const [a, b] = [first[i - 1], second[j - 1]];
      reachable[j] = (i === 0 && j === 0)
        || (above[j] && (a === '*' || second[j] === '*'))
        || (reachable[j - 1] && (b === '*' || first[i] === '*'))
        || (above[j - 1] && (a === b || a === '?' || b === '?'));
    }
  }
  return Boolean(reachable[second.length]);
}
