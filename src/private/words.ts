export function unique<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}

/** `a, b or c`, with a count in place of what is over the limit. */
export function listOf(items: readonly string[], conjunction: 'and' | 'or' = 'and', limit = 4): string {
  const all = unique(items);
  const shown = all.length > limit + 1 ? [...all.slice(0, limit), `${all.length - limit} more`] : all;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}` : shown.join('');
}

/** `1 role`, `2 roles` */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
