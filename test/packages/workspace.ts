import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

export const ROOT = path.join(__dirname, '..', '..');
export const MANIFEST = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));

/** Installing takes minutes on a slow connection. */
export const INSTALL_TIMEOUT = 900_000;

/** Runs a program and gives its output. A failure shows everything that it printed. */
export function run(cwd: string, program: string, ...args: string[]) {
  const env = { ...process.env, CDK_DISABLE_CLI_TELEMETRY: 'true', CDK_DISABLE_VERSION_CHECK: 'true', CDK_VALIDATION: undefined };
  const result = spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: Infinity });
  if (result.status !== 0) {
    throw new Error(`${program} ${args.join(' ')} failed:\n${result.error ?? ''}${result.stdout}${result.stderr}`);
  }
  return result.stdout;
}

/** A program of this project's own dependencies. */
export function tool(name: string) {
  return path.join(ROOT, 'node_modules', '.bin', name);
}

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A folder far from the checkout, so that nothing resolves to it by accident. It may start with one of `apps/`. */
export function freshFolder(app?: string) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'least-privilege-'));
  folders.push(folder);
  if (app) {
    fs.cpSync(path.join(__dirname, 'apps', app), folder, { recursive: true });
  }
  return folder;
}

/** Runs an app through the CDK CLI, where a finding or a warning is a failure, and gives its template. */
export function synthesize(folder: string, command: string) {
  run(folder, tool('cdk'), 'synth', '--app', command, '--quiet', '--strict', '--no-lookups', '--no-notices', '--no-path-metadata');
  return JSON.parse(fs.readFileSync(path.join(folder, 'cdk.out', 'Iam.template.json'), 'utf8'));
}

/** What the TypeScript app synthesizes from the checkout itself. */
export function referenceTemplate() {
  const app = path.join(__dirname, 'apps', 'typescript', 'app.ts');
  const template = synthesize(freshFolder(), `node "${tool('ts-node')}" --transpileOnly "${app}"`);
  expect(Object.values<any>(template.Resources).filter(({ Type }) => /IAM::(Role|User)$/.test(Type))).toHaveLength(6);
  return template;
}

/** Builds the package for one language, from the compiled checkout or from a dependency, and gives the folder that holds it. */
export function buildPackage(target: string, source = ROOT, ...flags: string[]) {
  const folder = freshFolder();
  run(source, tool('jsii-pacmak'), '--target', target, '--outdir', folder, '--force', '--no-npmignore', ...flags);
  return path.join(folder, target);
}
