import { Inputs } from '../../permissions/inputs';

/** The distinct values of a list that must be given, and hold something. */
export function requiredList<T>(
  inputs: Inputs, prop: string, items: readonly T[] | undefined, what: string, read: (itemProp: string, item: T) => string,
): string[] {
  return inputs.list(prop, inputs.notEmpty(prop, inputs.required(prop, items, what), `Give ${what}.`), read);
}
