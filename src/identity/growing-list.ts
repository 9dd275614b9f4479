import { IResolvable, Lazy, Tokenization } from 'aws-cdk-lib';

const producers = new WeakMap<IResolvable, () => string[]>();

/** A lazy list whose items can also be read without resolving them, so that they keep their references. */
export function growingList(produce: () => string[]): string[] {
  const list = Lazy.uncachedList({ produce });
  producers.set(Tokenization.reverseList(list)!, produce);
  return list;
}

/** What a growing list holds by now. Any other value is given back. */
export function itemsSoFar(value: unknown): unknown {
  const token = Array.isArray(value) && value.length === 1 && typeof value[0] === 'string' ? Tokenization.reverseList(value) : undefined;
  return (token && producers.get(token)?.()) ?? value;
}
