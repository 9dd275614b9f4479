import { Call } from './call';
import { Launch } from './launch';
import { Facts } from '../facts/facts';
import { NeededRequest, Reference, UNTOLD } from '../need';

/**
 * The resources that a call names: a function, or a template such as `eks:cluster/{name|clusterName}`.
 *
 * - Braces hold paths for `Call.texts`, and each value gives a resource. A value that is an ARN stands for the whole.
 * - `iam::role/…` has no region in its ARN, and `s3:::…` has no account either.
 * - A template that starts with `?` gives nothing where the call lacks its parameters. Any other then has untold parts.
 */
export type Target = string | ((call: Call) => (string | Reference)[]);

/** A resource that a call creates, with the call's tags. */
export interface Creation {
  /** Its ARN while IAM decides. */
  readonly arn: Target;
  /** Its ARN afterwards, if that differs. */
  readonly made?: Target;
  /** The action under which AWS authorizes the tags, if that is not the call's own. */
  readonly taggedBy?: string;
  /** Whether only the tags are authorized on it, and the call itself on its parent. */
  readonly isChild?: boolean;
}

/** How IAM sees the calls of one operation. */
export interface Operation {
  /** The existing resources on which the action is authorized. */
  readonly on?: readonly Target[];
  readonly creates?: Creation;
  /** Whether the call writes or removes tags on the resources of `on`. */
  readonly tags?: 'tag' | 'untag';
  /** The condition keys that the parameters set. */
  readonly context?: (call: Call) => Record<string, string | readonly string[] | undefined>;
  /** Further requests: those under other actions, which AWS makes as the caller. */
  readonly implies?: (call: Call) => NeededRequest[];
  /** The launches that the call makes or tests. */
  readonly launches?: (call: Call) => Launch[];
  /** What a successful call shows, beyond tags. */
  readonly shows?: (call: Call, facts: Facts) => void;
}

/** Operations by their IAM actions. */
export type Operations = Record<string, Operation>;

/** Operations of a service, where a key lists the names of those that are alike. */
export function operationsOf(service: string, byNames: Record<string, Operation>): Operations {
  return Object.fromEntries(Object.entries(byNames).flatMap(([names, shared]) => names.split(' ').map((name) => [`${service}:${name}`, shared])));
}

/** An operation that is authorized on existing resources, and on nothing else. */
export function on(...targets: Target[]): Operation {
  return { on: targets };
}

/** A resource that the call names, and whose ARN depends on facts. */
export function named(kind: Reference['kind'], paths: string): (call: Call) => Reference[] {
  return (call) => orUntold(call.texts(paths)).map((name) => ({ kind, name }));
}

export function resourcesOf(target: Target, call: Call): (string | Reference)[] {
  if (typeof target !== 'string') {
    return target(call);
  }
  const isOptional = target.startsWith('?');
  const [start, ...pieces] = target.slice(Number(isOptional)).split(/[{}]/);
  let resources = [withPlace(start, call)];
  for (let index = 0; index < pieces.length; index += 2) {
    const values = call.texts(pieces[index]);
    if (isOptional && values.length === 0) {
      return [];
    }
    if (index === 0 && values.length > 0 && values.every((value) => value.startsWith('arn:'))) {
      return values;
    }
    resources = resources.flatMap((before) => orUntold(values).map((value) => before + value + pieces[index + 1]));
  }
  return resources;
}

function orUntold(values: string[]): string[] {
  return values.length > 0 ? values : [UNTOLD];
}

function withPlace(start: string, { place }: Call): string {
  const [, service, colons, rest] = /^([\w-]+)(:{1,3})(.*)$/.exec(start) ?? [];
  return service === undefined ? start
    : `arn:${place.partition}:${service}:${colons.length > 1 ? '' : place.region}:${colons.length > 2 ? '' : place.account}:${rest}`;
}
