/** Adds an item to the list under a key. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) {
    list.push(item);
  } else {
    lists.set(key, [item]);
  }
}

/** Groups items whose keys have the same JSON, in the order in which they first appear. */
export function groupBy<Item>(items: readonly Item[], key: (item: Item) => unknown): Item[][] {
  const groups = new Map<string, Item[]>();
  items.forEach((item) => append(groups, JSON.stringify(key(item)), item));
  return [...groups.values()];
}

/** The value under a key, which is made and stored if there is none. */
export function remembered<Key, Value>(values: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = values.get(key);
  if (value === undefined) {
    values.set(key, value = make());
  }
  return value;
}
