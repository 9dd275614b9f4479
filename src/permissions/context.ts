import type { Environment } from './environment';
import type { Inputs } from './inputs';

/** What a component's permission function is given, beside its options. */
export interface Context {
  readonly env: Environment;
  readonly inputs: Inputs;
}
