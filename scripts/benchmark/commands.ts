// npm run benchmark:commands [-- --roles 200 --rounds 3 --only diff]
// The CPU time of each command that reads an assembly, beside that of the synthesis that wrote it. It needs a compiled tree.
import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { HOLDERS_PER_CLUSTER, ON_ONE_CORE, prepare, run } from './cost';
import { table } from '../markdown';

const BIN = path.join(__dirname, '..', '..', 'lib', 'cli', 'bin.js');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'benchmark-'));
const [ASSEMBLY, EDITED, ELSEWHERE, METER] = ['cdk.out', 'edited.out', 'elsewhere.out', 'meter.js'].map((name) => path.join(scratch, name));

const COMMANDS = [
  { title: '`diff`, nothing changed', args: ['diff', ASSEMBLY, ASSEMBLY] },
  { title: '`diff`, an action changed in most roles', args: ['diff', ASSEMBLY, EDITED] },
  { title: '`diff`, nearly every statement changed', args: ['diff', ASSEMBLY, ELSEWHERE] },
  { title: '`report`', args: ['report', ASSEMBLY] },
  { title: '`check`', args: ['check', ASSEMBLY] },
];

const { values: options } = parseArgs({
  options: { roles: { type: 'string', multiple: true, default: ['200', '2000'] }, rounds: { type: 'string', default: '3' }, only: { type: 'string' } },
});

/** The CPU seconds of one run of the command, start-up included. */
async function cpuOf(args: string[]): Promise<number> {
  const [program, ...rest] = [...ON_ONE_CORE, process.execPath, '--require', METER, BIN, ...args];
  const child = spawn(program, rest, { stdio: ['ignore', 'ignore', 'inherit', 'pipe'] });
  const { seconds, exitCode } = await json(child.stdio[3] as NodeJS.ReadableStream) as { seconds: number; exitCode: number };
  if (exitCode > 1) {
    throw new Error(`${args.join(' ')} exited with ${exitCode}.`);
  }
  return seconds;
}

async function median<Result>(measure: () => Promise<Result>, by: (result: Result) => number): Promise<Result> {
  const results: Result[] = [];
  while (results.length < Number(options.rounds)) {
    results.push(await measure());
  }
  return results.sort((a, b) => by(a) - by(b))[Math.floor(results.length / 2)];
}

function copyAssembly(folder: string, text: string, replacement: string): void {
  fs.mkdirSync(folder);
  for (const name of fs.readdirSync(ASSEMBLY)) {
    fs.writeFileSync(path.join(folder, name), fs.readFileSync(path.join(ASSEMBLY, name), 'utf8').replaceAll(text, replacement));
  }
}

async function againstSynthesis(roles: number): Promise<string[][]> {
  const clusters = roles / HOLDERS_PER_CLUSTER;
  [ASSEMBLY, EDITED, ELSEWHERE].forEach((folder) => fs.rmSync(folder, { recursive: true, force: true }));
  await run('constructs', clusters, ASSEMBLY);
  copyAssembly(EDITED, 'ec2:DescribeInstances', 'ec2:DescribeHosts');
  copyAssembly(ELSEWHERE, 'us-west-2', 'eu-west-1');
  const rows: string[][] = [];
  for (const { title, args } of COMMANDS.filter(({ args: [name] }) => (options.only ?? name) === name)) {
    // Both run at once, because a shared machine's speed changes within seconds.
    const [ours, { cpuSeconds }] = await median(() => Promise.all([cpuOf(args), run('constructs', clusters)]), ([a, b]) => a / b.cpuSeconds);
    rows.push([title, roles.toLocaleString('en'), `${ours.toFixed(2)} / ${cpuSeconds.toFixed(2)}`, `${(ours / cpuSeconds).toFixed(2)}${ours > cpuSeconds ? ' (missed)' : ''}`]);
  }
  return rows;
}

/** An assembly with one role, whose policies each allow 10 actions on 180 prefixes. */
function oneRole(policies: number, prefix: string): string {
  const Action = ['Get', 'Put', 'Delete'].flatMap((verb) => ['Object', 'ObjectTagging', 'ObjectVersionTagging'].map((noun) => `s3:${verb}${noun}`)).concat('s3:RestoreObject');
  const Resources = Object.fromEntries(Array.from({ length: policies }, (_, policy) => {
    const Resource = Array.from({ length: 180 }, (__, index) => `arn:aws:s3:::b-${policy}-${index}/${prefix}*`);
    const PolicyDocument = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action, Resource }] };
    return [`P${policy}`, { Type: 'AWS::IAM::ManagedPolicy', Properties: { Roles: [{ Ref: 'R' }], PolicyDocument } }];
  }));
  const folder = fs.mkdtempSync(path.join(scratch, 'role-'));
  const artifacts = { S: { type: 'aws:cloudformation:stack', environment: 'aws://111122223333/us-west-2', properties: { templateFile: 'S.json' } } };
  fs.writeFileSync(path.join(folder, 'S.json'), JSON.stringify({ Resources: { R: { Type: 'AWS::IAM::Role' }, ...Resources } }));
  fs.writeFileSync(path.join(folder, 'manifest.json'), JSON.stringify({ version: '48.0.0', artifacts }));
  return folder;
}

async function bySizeOfRole(): Promise<string[][]> {
  const rows: string[][] = [];
  for (const policies of [0, 5, 10, 20, 40]) {
    const args = ['diff', oneRole(policies, ''), oneRole(policies, 'a')];
    rows.push([String(policies), (await median(() => cpuOf(args), (seconds) => seconds)).toFixed(2)]);
  }
  return rows;
}

async function main(): Promise<void> {
  fs.writeFileSync(METER, `process.on('exit', (exitCode) => {
    const { user, system } = process.cpuUsage();
    require('node:fs').writeSync(3, JSON.stringify({ seconds: (user + system) / 1e6, exitCode }));
  });`);
  await prepare();
  const rows: string[][] = [];
  for (const roles of options.roles) {
    rows.push(...await againstSynthesis(Number(roles)));
  }
  console.log(table(['Command', 'Roles', 'CPU seconds, command / synthesis', 'Ratio'], rows));
  if ((options.only ?? 'diff') === 'diff') {
    console.log(`\n${table(['Full policies on one role, every resource narrowed', 'CPU seconds of `diff`'], await bySizeOfRole())}`);
  }
}

void main().finally(() => fs.rmSync(scratch, { recursive: true }));
