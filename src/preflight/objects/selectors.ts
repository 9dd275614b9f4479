import { calls, existing, launchWith } from './calls';
import { Scene } from './controller';
import { Field } from './field';
import { Listed } from './inventory-index';
import { matchesPattern } from '../../policy/patterns';
import { every } from '../../policy/truth';
import { Missing, NeededRequest, UNTOLD } from '../need';
import { Tags } from '../requests';

/** One filter of an EC2 Describe call. */
export interface Filter {
  readonly name: string;
  readonly values: readonly string[];
}

/** How an object chooses a resource: by its ID, or by filters that must all hold. */
export interface Selector {
  readonly id?: string;
  readonly filters: readonly Filter[];
}

/** The `{ id, filters }` of the machine API and of Cluster API. */
export function selectorIn(field: Field): Selector {
  return { id: field.text('id'), filters: field.items('filters').map((filter) => ({ name: filter.text('name') ?? '', values: filter.texts('values') })) };
}

export function tagFilters(tags: Tags): Filter[] {
  return Object.entries(tags).map(([key, value]) => ({ name: `tag:${key}`, values: [value] }));
}

/**
 * The IDs that the selectors choose, with `UNTOLD` for any that the inventories do not show.
 *
 * A filter may match nothing. That is believed where another finds something, as the inventory then covers this cluster.
 */
export function select(scene: Scene, type: string, selectors: readonly Selector[]): string[] {
  const searches = selectors.filter(({ id, filters }) => id === undefined && filters.length > 0);
  const results = searches.map(({ filters }) => scene.inventory.all(type).map((each) => ({ id: each.id, fits: fitsAll(filters, each) })));
  const found = results.flat().filter(({ fits }) => fits).map(({ id }) => id);
  const isOpen = searches.length > 0 && (found.length === 0 || results.flat().some(({ fits }) => fits === undefined));
  for (const { filters } of isOpen ? [] : searches.filter((_, index) => !results[index].some(({ fits }) => fits))) {
    scene.note(`Nothing in the inventories matches ${filters.map(({ name, values }) => `${name}=${values}`).join(' with ')}, so that is taken to select nothing. `
      + `This holds only if the input has the whole output of \`${selected(type).command}\`.`);
  }
  return [...new Set([...selectors.flatMap(({ id }) => id ?? []), ...found, ...isOpen ? [UNTOLD] : []])];
}

/** Launches with each resource that `select` gave. */
export function launchWithEach(scene: Scene, type: string, ids: readonly string[], context?: NeededRequest['context']): NeededRequest[] {
  return ids.flatMap((id) => (id === UNTOLD
    ? launchWith(scene, type, id, { missing: selected(type), context })
    : calls('ec2', ['RunInstances'], existing(scene, id, type), { context })));
}

/** A launch in a network. Its subnets and groups are all in one VPC, so any one of them shows that of the others. */
export function launchInNetwork(scene: Scene, subnets: readonly string[], groups: readonly string[]): NeededRequest[] {
  const { resources } = scene.facts;
  const ids = [...subnets, ...groups].filter((id) => id !== UNTOLD);
  const [vpcId, otherVpcId] = new Set(ids.flatMap((id) => resources.descriptionOf(id).vpcId ?? []));
  const isSettled = vpcId !== undefined && otherVpcId === undefined;
  if (isSettled) {
    ids.forEach((id) => resources.see(id, { vpcId }));
  }
  const context = isSettled ? { 'ec2:Vpc': existing(scene, vpcId) } : undefined;
  const launch = (type: string, all: readonly string[]): NeededRequest[] =>
    all.flatMap((id) => launchWithEach(scene, type, [id], id === UNTOLD ? context : undefined));
  return [...launch('subnet', subnets), ...launch('security-group', groups)];
}

function selected(type: string): Missing {
  return { what: `which ${type.replaceAll('-', ' ')}s the object selects`, command: `aws ec2 describe-${type}s` };
}

function fitsAll(filters: readonly Filter[], resource: Listed): boolean | undefined {
  return every(filters, ({ name, values }) => {
    const actual = valuesOf(name, resource);
    return actual && actual.some((value) => values.some((pattern) => matchesPattern(pattern, value)));
  });
}

/** What a filter compares, or `undefined` if the inventory's facts do not hold that. */
function valuesOf(filter: string, { id, tags, name, vpcId, ownerId }: Listed): string[] | undefined {
  if (filter.startsWith('tag')) {
    const entries = tags && Object.entries(tags);
    return filter === 'tag-key' ? entries?.map(([key]) => key)
      : filter === 'tag-value' ? entries?.map(([, value]) => value)
        : entries?.filter(([key]) => `tag:${key}` === filter).map(([, value]) => value);
  }
  const value = new Map([['group-id', id], ['subnet-id', id], ['group-name', name], ['vpc-id', vpcId], ['owner-id', ownerId]]).get(filter);
  return value === undefined ? undefined : [value];
}
