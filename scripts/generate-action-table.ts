// Writes src/policy/actions/table.json from @cloud-copilot/iam-data. Run it with `npx projen data:actions`.
import * as fs from 'node:fs';
import * as path from 'node:path';
import {
  getAllGlobalConditionKeys, getGlobalConditionKeyByName, iamActionDetails, iamActionsForService, iamConditionKeyDetails, iamConditionKeysForService,
  iamDataUpdatedAt, iamResourceTypeDetails, iamResourceTypesForService, iamServiceKeys,
} from '@cloud-copilot/iam-data';
import { PackedService, PackedTable } from '../src/policy/actions/table-format';

type Action = Awaited<ReturnType<typeof iamActionDetails>>;

const OUTPUT = path.join(__dirname, '../src/policy/actions/table.json');

/** Gives each distinct text a position. */
class Pool {
  private readonly positions = new Map<string, number>();

  public positionOf(text: string): number {
    if (text.includes('|')) {
      throw new Error(`${text} holds the table's separator.`);
    }
    if (!this.positions.has(text)) {
      this.positions.set(text, this.positions.size);
    }
    return this.positions.get(text)!;
  }

  public toString(): string {
    return [...this.positions.keys()].join('|');
  }
}

/** AWS spells the variable part of a key or an ARN in several ways. */
function withWildcards(text: string): string {
  return text.replace(/\$\{[^}]*\}|<[^>]*>|(?<=\/)tag-key$/g, '*');
}

type ResourceUse = Action['resourceTypes'][number];

function withKeys(use: ResourceUse, ...keys: string[]): ResourceUse {
  return { ...use, conditionKeys: [...use.conditionKeys, ...keys] };
}

/** An action's resource types, with the gaps mended that AWS's own managed policies reveal. */
async function resourceTypesOf(service: string, action: Action): Promise<ResourceUse[]> {
  switch (`${service}:${action.name}`) {
    // Both versions of the API have these actions, and the data keeps only the classic one's type.
    case 'elasticloadbalancing:AddTags':
    case 'elasticloadbalancing:RemoveTags':
      return (await iamResourceTypesForService(service)).map((name) => ({ name, required: false, conditionKeys: [], dependentActions: [] }));
    // The data has the keys of the copy, but not those of its source.
    case 'ec2:CopyVolumes':
      return action.resourceTypes.map((use) => withKeys(use, 'aws:ResourceTag/*', 'ec2:ResourceTag/*'));
    // A fleet is authorized on what its launches use, such as security groups and snapshots, too.
    // Karpenter's dry runs rely on the request's tags for a launch template that does not exist.
    case 'ec2:CreateFleet': {
      const launched = (await iamActionDetails(service, 'RunInstances')).resourceTypes.map((use) => ({ ...use, required: false }));
      const own = action.resourceTypes.map((use) => (use.name === 'launch-template' ? withKeys(use, 'aws:RequestTag/*', 'aws:TagKeys') : use));
      return [...own, ...launched.filter((use) => !own.some(({ name }) => name === use.name))];
    }
    default:
      return action.resourceTypes;
  }
}

async function packService(service: string): Promise<PackedService> {
  const [keys, keySets, types] = [new Pool(), new Pool(), new Pool()];
  const keySet = (names: string[]): number => (
    keySets.positionOf([...new Set(names.map((name) => keys.positionOf(withWildcards(name))))].sort((a, b) => a - b).join(','))
  );
  const actions: string[] = [];
  for (const name of await iamActionsForService(service)) {
    const action = await iamActionDetails(service, name);
    const fields = [action.name, action.accessLevel[0], keySet(action.conditionKeys)];
    for (const use of await resourceTypesOf(service, action)) {
      const type = await iamResourceTypeDetails(service, use.name);
      // EC2 lists each action's keys in full. Other services leave out those that the resource type brings.
      const typeKeys = service === 'ec2' && use.conditionKeys.length > 0 ? [] : type.conditionKeys ?? [];
      const position = types.positionOf([type.key, ...withWildcards(type.arn).split(/,\s*(?=arn:)/)].join(';'));
      fields.push(`${position}:${keySet([...use.conditionKeys, ...typeKeys])}${use.required ? '!' : ''}`);
    }
    actions.push(fields.join(';'));
  }
  return { keys: String(keys), keySets: String(keySets), types: String(types), actions: actions.join('|') };
}

/** The keys that a service declares but gives to no action, such as `states:HTTPEndpoint`. Any action may have them. */
async function unassignedKeys(services: Record<string, PackedService>): Promise<string[]> {
  const assigned = new Set(Object.values(services).flatMap(({ keys }) => keys.toLowerCase().split('|')));
  const declared = (await Promise.all(Object.keys(services).map(iamConditionKeysForService))).flat().map(withWildcards);
  return declared.filter((key) => !assigned.has(key.toLowerCase()));
}

async function multiValuedKeys(services: string[]): Promise<string[]> {
  const keys: { key: string; type: string }[] = getAllGlobalConditionKeys().map((name) => getGlobalConditionKeyByName(name)!);
  for (const service of services) {
    keys.push(...await Promise.all((await iamConditionKeysForService(service)).map((name) => iamConditionKeyDetails(service, name))));
  }
  return [...new Set(keys.filter(({ type }) => type.startsWith('ArrayOf')).map(({ key }) => withWildcards(key)))];
}

async function main(): Promise<void> {
  const services: Record<string, PackedService> = {};
  for (const service of (await iamServiceKeys()).sort()) {
    const packed = await packService(service);
    if (packed.actions) {
      services[service] = packed;
    }
  }
  const table: PackedTable = {
    date: (await iamDataUpdatedAt()).toISOString().slice(0, 10),
    globalKeys: [...new Set([...getAllGlobalConditionKeys().map(withWildcards), ...await unassignedKeys(services)])],
    multiValuedKeys: await multiValuedKeys(Object.keys(services)),
    services,
  };
  fs.writeFileSync(OUTPUT, `${JSON.stringify(table, undefined, 1)}\n`);
}

void main();
