import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { run } from '../cli/run';
import { scratch } from '../cli/samples';
import { allFixtures, build } from '../support/fixture';
import { newStack } from '../support/world';

/** Input for preflight, and its verdict. The assembly holds one construct: see test/cases/README.md. */
export interface Scenario {
  readonly id: string;
  readonly component: string;
  readonly needs: string[];
  /** By name. What is not text is saved as JSON. */
  readonly files: Record<string, unknown>;
  readonly oldRole?: string;
  readonly expect: 'allowed' | 'refused' | 'unknown';
  readonly action?: string;
  readonly prop?: string;
}

export const newFolder = scratch();
const fixtures = allFixtures();
const assemblies = new Map<string, string>();

/** The component's construct, at the path `Test/Subject` unless it is given an ID. */
export function addComponent(stack: Stack, component: string, needs: readonly string[] = [], clusterName?: string, id?: string) {
  return build(fixtures.find(({ cases }) => cases.includes(component))!, stack, needs, clusterName, id);
}

export function synthesize(add: (stack: Stack) => unknown) {
  const stack = newStack({}, { outdir: newFolder(), treeMetadata: false, stackTraces: false });
  add(stack);
  return (stack.node.root as App).synth().directory;
}

export function assemblyOf(component: string, needs: readonly string[] = []) {
  const key = JSON.stringify([component, [...needs].sort()]);
  return assemblies.get(key) ?? assemblies.set(key, synthesize((stack) => addComponent(stack, component, needs))).get(key)!;
}

export function save(files: Record<string, unknown>) {
  const folder = newFolder();
  Object.entries(files).forEach(([name, content]) => fs.writeFileSync(path.join(folder, name), typeof content === 'string' ? content : JSON.stringify(content)));
  return folder;
}

/** What `preflight --json` prints, with its exit code and its standard error. */
export async function preflight(assembly: string, files: Record<string, unknown>, ...args: string[]) {
  const { exitCode, stdout, stderr } = await run(['preflight', '--assembly', assembly, '--json', ...args, save(files)]);
  return { exitCode, stderr, ...JSON.parse(stdout || '{}') };
}

export async function expectVerdict({ component, needs, files, oldRole, expect: verdict, action, prop }: Scenario) {
  const result = await preflight(assemblyOf(component, needs), files, ...oldRole ? ['--replaces', `${oldRole}=Test/Subject`] : []);
  const telling = (result.findings ?? []).filter((finding: any) => finding.verdict !== 'allowed');
  // The findings are there to be printed if the verdict is wrong.
  expect({ verdict: result.verdict, ...result.verdict !== verdict && { telling, stderr: result.stderr } }).toEqual({ verdict });
  if (action || prop) {
    expect(telling).toContainEqual(expect.objectContaining({ verdict, ...action && { action }, ...prop && { prop } }));
  }
  return result;
}
