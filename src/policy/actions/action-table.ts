import { ACCESS_LEVELS, PackedService, PackedTable } from './table-format';
import { memoizeText } from '../../private/memoize';
import { hasWildcard, matchesAction } from '../patterns';

/** A type of resource, as one action uses it. */
export interface ResourceType {
  readonly name: string;
  /** The forms of its ARN, with `*` for each variable part: `arn:*:ec2:*:*:instance/*`. */
  readonly arns: string[];
  /** Whether every request names a resource of this type. */
  readonly isRequired: boolean;
  /** The condition keys that the action has on this type. A variable part is `*`: `aws:ResourceTag/*`. */
  readonly conditionKeys: string[];
}

/** An action in AWS's Service Authorization Reference. */
export interface Action {
  /** With its service, in AWS's letter case: `ec2:RunInstances`. */
  readonly name: string;
  readonly service: string;
  readonly accessLevel: (typeof ACCESS_LEVELS)[keyof typeof ACCESS_LEVELS];
  /** Empty when AWS cannot scope the action to a resource. */
  readonly resourceTypes: ResourceType[];
  /** The condition keys that the action has whatever the resource. */
  readonly conditionKeys: string[];
}

let loaded: PackedTable | undefined;

function table(): PackedTable {
  // The type import makes the compiler ship the file; `require` puts off reading it until now.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return loaded ??= require('./table.json') as typeof import('./table.json');
}

/** The day on which the table was read from AWS, as `2026-09-26`. */
export function actionTableDate(): string {
  return table().date;
}

export function isKnownService(prefix: string): boolean {
  return Object.hasOwn(table().services, prefix.toLowerCase());
}

/** Looks up one action, in any letter case. */
export const findAction = memoizeText((name): Action | undefined => actionsOf(name.split(':')[0].toLowerCase()).get(name.toLowerCase()));

/** The actions that a pattern such as `ec2:Describe*` or `*` grants. */
export const expandAction = memoizeText((pattern): Action[] => {
  const prefix = pattern.split(':')[0].toLowerCase();
  const services = hasWildcard(prefix) ? Object.keys(table().services) : [prefix];
  return services.flatMap((service) => [...actionsOf(service).values()].filter((action) => matchesAction(pattern, action.name)));
});

/** The condition keys that do not depend on the action. A variable part is `*`. */
export function globalConditionKeys(): string[] {
  return table().globalKeys;
}

/** Whether a request can have several values for a condition key. An identity provider's `amr` claim is a list too. */
export function isMultiValuedKey(key: string): boolean {
  return /:amr$/i.test(key) || table().multiValuedKeys.some((known) => matchesAction(known, key));
}

/** Whether the action needs `Resource: "*"`. CloudWatch's datasets do not count: its classic metrics are in none. */
export function isUnscopable(action: Action): boolean {
  return action.resourceTypes.every((type) => action.service === 'cloudwatch' && type.name === 'dataset');
}

/** Whether an action changes something. */
export function isWrite(action: Action): boolean {
  return action.accessLevel !== 'List' && action.accessLevel !== 'Read';
}

const actionsOf = memoizeText((service): Map<string, Action> => (
  isKnownService(service) ? unpackService(service, table().services[service]) : new Map()
));

function unpackService(service: string, packed: PackedService): Map<string, Action> {
  const keys = packed.keys.split('|');
  const keySets = packed.keySets.split('|').map((set) => (set ? set.split(',').map((index) => keys[Number(index)]) : []));
  const types = packed.types.split('|').map((type) => type.split(';'));
  return new Map(packed.actions.split('|').map((entry) => {
    const [name, level, keySet, ...uses] = entry.split(';');
    const action: Action = {
      name: `${service}:${name}`,
      service,
      accessLevel: ACCESS_LEVELS[level as keyof typeof ACCESS_LEVELS],
      conditionKeys: keySets[Number(keySet)],
      resourceTypes: uses.map((use) => {
        const [type, typeKeySet] = use.split(':').map((index) => parseInt(index, 10));
        const [typeName, ...arns] = types[type];
        return { name: typeName, arns, isRequired: use.endsWith('!'), conditionKeys: keySets[typeKeySet] };
      }),
    };
    return [action.name.toLowerCase(), action];
  }));
}
