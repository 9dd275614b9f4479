/** Yes, no, or `undefined` for "only a deployment or the request itself can tell". */
export type Truth = boolean | undefined;

export function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

/** Yes if one item surely passes, no if all surely fail. */
export function some<Item>(items: readonly Item[], test: (item: Item) => Truth): Truth {
  let result: Truth = false;
  for (const item of items) {
    const truth = test(item);
    if (truth) {
      return true;
    }
    result = truth === undefined ? undefined : result;
  }
  return result;
}

/** No if one item surely fails, yes if all surely pass. */
export function every<Item>(items: readonly Item[], test: (item: Item) => Truth): Truth {
  return not(some(items, (item) => not(test(item))));
}

export function and(...truths: Truth[]): Truth {
  return every(truths, (truth) => truth);
}

/** The answer that all possibilities share, if they share one. */
export function agreed(first: Truth, ...others: Truth[]): Truth {
  return others.every((truth) => truth === first) ? first : undefined;
}
