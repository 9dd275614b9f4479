import { execFile, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { promisify } from 'node:util';
import * as ts from 'typescript';
import type { Cost, Holder } from './workloads';
import { table } from '../markdown';

/** Inside the package, so that the workloads import the compiled library by its name. */
const FOLDER = path.join(__dirname, '..', '..', '.tools', 'benchmark');
export const HOLDERS_PER_CLUSTER = 5;
/** Two cores of a shared machine run at different speeds, so where Linux allows it both sides share one. */
export const ON_ONE_CORE = spawnSync('taskset', ['-c', '0', 'true']).status === 0 ? ['taskset', '-c', '0'] : [];
const FIRST_CLUSTER = 'c0000-x7k2p';

interface Comparison {
  readonly work: string;
  readonly beside: string;
  readonly workloads: [ours: string, theirs: string];
  readonly roles: number;
  readonly rounds: number;
  readonly atMost: number;
}

const BY_HAND = 'the same policies by hand';

const COMPARISONS: Comparison[] = [
  { work: 'import, and the five constructs', beside: BY_HAND, workloads: ['constructs', 'by-hand'], roles: 5, rounds: 11, atMost: 1.25 },
  { work: '200 roles', beside: BY_HAND, workloads: ['constructs', 'by-hand'], roles: 200, rounds: 7, atMost: 1.25 },
  { work: '2,000 roles', beside: BY_HAND, workloads: ['constructs', 'by-hand'], roles: 2000, rounds: 5, atMost: 1.25 },
  { work: '2,000 roles under `TfsecChecks`', beside: '`AwsSolutionsChecks`', workloads: ['tfsec', 'aws-solutions'], roles: 2000, rounds: 5, atMost: 1 },
  { work: 'Karpenter\'s IAM and chart', beside: 'cdk-eks-karpenter', workloads: ['karpenter', 'cdk-eks-karpenter'], roles: 5, rounds: 15, atMost: 1 },
];

/** Prints the CPU time of each workload beside its rival's. */
export async function compareCost(): Promise<void> {
  await prepare();
  const results: (Comparison & { readonly costs: Cost[] })[] = [];
  for (const comparison of COMPARISONS) {
    results.push({ ...comparison, costs: await measure(comparison) });
  }
  console.log(table(
    ['Work', 'Beside', 'CPU seconds', 'Peak MB', 'Ratio', 'At most'],
    results.map(({ work, beside, atMost, costs: [ours, theirs] }) => {
      const ratio = ratioOf([ours, theirs]);
      return [
        work,
        beside,
        `${ours.cpuSeconds.toFixed(2)} / ${theirs.cpuSeconds.toFixed(2)}`,
        `${ours.peakMegabytes.toFixed(0)} / ${theirs.peakMegabytes.toFixed(0)}`,
        ratio.toFixed(2),
        `${atMost.toFixed(2)}${ratio > atMost ? ' (missed)' : ''}`,
      ];
    }),
  ));

  const [five, small, large, , karpenter] = results.map(({ costs }) => costs);
  const growth = (of: 'cpuSeconds' | 'peakMegabytes'): string => ((large[0][of] - five[0][of]) / (small[0][of] - five[0][of])).toFixed(1);
  console.log(`\nTen times the roles take ${growth('cpuSeconds')} times the CPU and ${growth('peakMegabytes')} times the memory, start-up aside.`);
  const bare = await run('bare-cluster');
  console.log(`\n${table(
    ['Added to the cluster\'s stack by', 'Resources', 'Lambda functions'],
    ['`KarpenterIam` and the chart', 'cdk-eks-karpenter']
      .map((name, side) => [name, String(karpenter[side].resources - bare.resources), String(karpenter[side].functions - bare.functions)]),
  )}`);
}

/** The round with the median ratio. Both sides run at once, because a shared machine's speed changes by a third within seconds. */
async function measure({ workloads, roles, rounds }: Comparison): Promise<Cost[]> {
  const runs: Cost[][] = [];
  while (runs.length < rounds) {
    runs.push(await Promise.all(workloads.map((name) => run(name, roles / HOLDERS_PER_CLUSTER))));
  }
  return runs.sort((a, b) => ratioOf(a) - ratioOf(b))[Math.floor(rounds / 2)];
}

function ratioOf([ours, theirs]: Cost[]): number {
  return ours.cpuSeconds / theirs.cpuSeconds;
}

export async function run(name: string, clusters: number = 1, ...keepIn: string[]): Promise<Cost> {
  const [program, ...args] = [...ON_ONE_CORE, process.execPath, path.join(FOLDER, 'workloads.js'), name, String(clusters), ...keepIn];
  const { stdout } = await promisify(execFile)(program, args, { env: { ...process.env, CDK_VALIDATION: 'false', JSII_DEPRECATED: 'quiet' } });
  return JSON.parse(stdout.trim().split('\n').at(-1)!);
}

/** Compiles the workloads, so that no run pays for a compiler, and copies our policies for the hand-written app. */
export async function prepare(): Promise<void> {
  fs.mkdirSync(FOLDER, { recursive: true });
  const source = fs.readFileSync(path.join(__dirname, 'workloads.ts'), 'utf8');
  fs.writeFileSync(path.join(FOLDER, 'workloads.js'), ts.transpile(source, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 }));

  await run('constructs', 1, path.join(FOLDER, 'cdk.out'));
  const { Resources } = JSON.parse(fs.readFileSync(path.join(FOLDER, 'cdk.out', 'Stack0.template.json'), 'utf8'));
  const resources = Object.entries<{ Type: string; Properties?: any }>(Resources);
  const holders = resources.filter(([, { Type }]) => /::(Role|Group)$/.test(Type)).map(([id, { Properties }]): Holder => ({
    trust: Properties?.AssumeRolePolicyDocument.Statement[0],
    policies: resources
      .filter(([, { Type, Properties: policy }]) => Type === 'AWS::IAM::ManagedPolicy' && (policy.Roles ?? policy.Groups)[0].Ref === id)
      .map(([, policy]) => policy.Properties.PolicyDocument.Statement),
  }));
  fs.writeFileSync(path.join(FOLDER, 'holders.js'), `module.exports = (clusterName) => ${asLiteralOfClusterName(holders)};`);
}

/** The object literal that a person would write, with a variable wherever the first cluster's name stands. */
function asLiteralOfClusterName(value: unknown): string {
  return JSON.stringify(value).replace(/("[^"]*")(:?)/g, (whole, text: string, colon: string) => {
    const expression = text.replaceAll(FIRST_CLUSTER, '" + clusterName + "');
    return expression === text ? whole : colon ? `[${expression}]:` : expression;
  });
}
