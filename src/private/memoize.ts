/** Computes `compute(key)` once for each key, and forgets it with the key. */
export function memoize<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) {
      results.set(key, compute(key));
    }
    return results.get(key)!;
  };
}

/** Computes `compute(text)` once for each text. */
export function memoizeText<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => (results.has(text) ? results : results.set(text, compute(text))).get(text)!;
}
