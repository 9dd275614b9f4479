import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from './trees';

/** Members of `report --json` whose values must be read from a stored assembly as they always were. */
const FACTS = /\.(path|construct|constructs|name|reason|prop|actions)(\[\])?$/;

/** What a script can rely on in a tree's command: its flags, its JSON members with their types, and what it reads from the assemblies. */
export function commandPromises(tree: string, assemblies: readonly string[]): string[] {
  const run = (args: string[], input?: string): string => (
    execFileSync(process.execPath, [path.join(tree, 'lib', 'cli', 'bin.js'), ...args], { input, encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' })
  );
  const json = (args: string[], input?: string): Leaf[] => leavesOf(JSON.parse(run([...args, '--json'], input)), args[0]);

  const subcommands = [...run(['--help']).split('Commands:')[1].matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name).filter((name) => name !== 'help');
  const flags = subcommands.flatMap((name) => [...run([name, '--help']).matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <)?/gm)]
    .flatMap(([, short, long, value]) => [short ?? [], long].flat().map((flag) => `${name} ${flag}${value ? ' VALUE' : ''}`)));

  const reports = assemblies.map((assembly) => ({ name: path.basename(assembly), leaves: json(['report', assembly]) }));
  const log = JSON.parse(fs.readFileSync(path.join(ROOT, 'test', 'cli', 'denials.json'), 'utf8')).map((sample: { log: string }) => sample.log).join('\n');
  const members = [
    ...reports.flatMap(({ leaves }) => leaves),
    ...assemblies.slice(1).flatMap((assembly, index) => json(['diff', assemblies[index], assembly])),
    ...json(['explain'], log),
    ...assemblies.flatMap((assembly) => json(['explain', '--assembly', assembly], log)),
  ];
  return [
    ...flags,
    ...members.map(({ member, value }) => `${member} (${typeof value})`),
    ...reports.flatMap(({ name, leaves }) => leaves.filter(({ member }) => FACTS.test(member)).map(({ member, value }) => `${name}: ${member} = ${value}`)),
  ];
}

interface Leaf {
  /** Such as `report.identities[].path`. */
  readonly member: string;
  readonly value: unknown;
}

function leavesOf(value: unknown, member: string): Leaf[] {
  if (Array.isArray(value)) {
    return value.flatMap((item) => leavesOf(item, `${member}[]`));
  }
  return typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, `${member}.${key}`))
    : [{ member, value }];
}
