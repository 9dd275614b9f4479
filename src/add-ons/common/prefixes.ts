import { Format } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';

/** A prefix that ends in a slash, which is added if it is missing. Without one, `alpha` would admit `alpha-2`. */
export function readFolder(inputs: Inputs, prop: string, value: string | undefined, format: Format): string {
  return `${withoutFinalSlash(inputs.text(prop, value, format))}/`;
}

/** A prefix of names that need not be folders. One that ends in no separator gets a slash. */
export function endAtSeparator(prefix: string): string {
  return /[/_.-]$/.test(prefix) ? prefix : `${prefix}/`;
}

export function withoutFinalSlash(path: string): string {
  return path.replace(/\/$/, '');
}
