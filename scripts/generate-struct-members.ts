// Writes src/private/struct-members.json from the compiled API. Run it with `npx projen data:structs`.
import * as fs from 'node:fs';
import * as path from 'node:path';

interface TypeReference {
  readonly fqn?: string;
  readonly collection?: { readonly kind: string; readonly elementtype: TypeReference };
}

interface Type {
  readonly name: string;
  readonly datatype?: boolean;
  readonly interfaces?: string[];
  readonly properties?: { readonly name: string; readonly type: TypeReference }[];
}

const ROOT = path.join(__dirname, '..');

const typesOf = (folder: string): Record<string, Type> => JSON.parse(fs.readFileSync(path.join(folder, '.jsii'), 'utf8')).types;
const own = typesOf(ROOT);
// The packs' props extend cdk-nag's.
const all = { ...typesOf(path.join(ROOT, 'node_modules', 'cdk-nag')), ...own };

/** Each member, with the name of its struct where it holds one or a list of them. */
function membersOf({ interfaces = [], properties = [] }: Type): string[] {
  return [...interfaces.flatMap((base) => membersOf(all[base])), ...properties.map(({ name, type }) => {
    const held = own[(type.collection?.kind === 'array' ? type.collection.elementtype : type).fqn ?? ''];
    return held?.datatype ? `${name}:${held.name}` : name;
  })];
}

const table = Object.values(own).filter(({ datatype }) => datatype).map((type) => [type.name, [...new Set(membersOf(type))].sort().join(' ')]);
fs.writeFileSync(path.join(ROOT, 'src', 'private', 'struct-members.json'), `${JSON.stringify(Object.fromEntries(table), undefined, 1)}\n`);
