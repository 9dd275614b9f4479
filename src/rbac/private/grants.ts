import { groupBy } from '../../private/maps';

/** What a verb acts on. */
export interface Target {
  /** Undefined for the whole cluster. */
  readonly namespace?: string;
  /** Undefined if `resource` is a non-resource URL. */
  readonly group?: string;
  readonly resource: string;
  /** Undefined for every object. */
  readonly name?: string;
}

/** One verb on one target: the unit in which the API server compares roles. */
export interface RbacGrant extends Target {
  readonly verb: string;
}

/** An RBAC rule, as Kubernetes writes it. */
export interface PolicyRule {
  readonly apiGroups?: string[];
  readonly resources?: string[];
  readonly resourceNames?: string[];
  readonly nonResourceURLs?: string[];
  readonly verbs: string[];
}

export function allow({ namespace, group, resource, name }: Target, ...verbs: string[]): RbacGrant[] {
  return verbs.map((verb) => ({ namespace, group, resource, name, verb }));
}

/** For the verbs whose requests carry no name, which `resourceNames` would therefore refuse. */
export function allowUnnamed(target: Target, ...verbs: string[]): RbacGrant[] {
  return allow({ ...target, name: undefined }, ...verbs);
}

/** Drops each grant that a wider one implies, and sorts the rest so that the output does not depend on the input's order. */
export function minimize(grants: readonly RbacGrant[]): RbacGrant[] {
  const unique = new Map(grants.map((grant) => [keyOf(grant), grant]));
  return [...unique.keys()].sort().map((key) => unique.get(key)!)
    .filter((grant) => !widenings(grant).some((wider) => unique.has(keyOf(wider))));
}

/** Packs the grants of one scope into few rules that allow exactly the same. */
export function toRules(grants: readonly RbacGrant[]): PolicyRule[] {
  const byObject = groupBy(grants, ({ group, resource, name }) => [group, resource, name])
    .map((same) => ({ ...same[0], verbs: same.map(({ verb }) => verb) }));
  const byResource = groupBy(byObject, ({ group, resource, name, verbs }) => [group, resource, name === undefined, verbs])
    .map((same) => ({ ...same[0], names: same.flatMap(({ name }) => name ?? []) }));

  return groupBy(byResource, ({ group, names, verbs }) => [group, names, verbs]).map((same) => {
    const { group, names, verbs } = same[0];
    const resources = same.map(({ resource }) => resource);
    return group === undefined
      ? { nonResourceURLs: resources, verbs }
      : { apiGroups: [group], resources, ...names.length > 0 && { resourceNames: names }, verbs };
  });
}

function keyOf({ namespace, group, resource, name, verb }: RbacGrant): string {
  return JSON.stringify([namespace ?? '', group, resource, name, verb]);
}

/** Every other grant that implies this one. */
function widenings(grant: RbacGrant): RbacGrant[] {
  const widest: RbacGrant = { namespace: undefined, group: grant.group === undefined ? undefined : '*', resource: '*', name: undefined, verb: '*' };
  return (Object.keys(widest) as (keyof RbacGrant)[])
    .filter((key) => grant[key] !== widest[key])
    .reduce((found, key) => [...found, ...found.map((narrower) => ({ ...narrower, [key]: widest[key] }))], [grant])
    .slice(1);
}
