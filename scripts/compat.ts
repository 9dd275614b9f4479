// npm run compat [-- REVISION]: fails if this tree breaks a program or a deployed stack that was written against the revision.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { exampleNames } from './examples';

const ROOT = path.join(__dirname, '..');
const revision = process.argv[2] ?? 'HEAD';

function bin(name: string): string {
  return path.join(ROOT, 'node_modules', '.bin', name);
}

/** The revision's files, built with this tree's dependencies. */
function checkOut(folder: string): void {
  const archive = execFileSync('git', ['archive', '--end-of-options', revision], { cwd: ROOT, maxBuffer: Infinity });
  execFileSync('tar', ['-x', '-C', folder], { input: archive });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
  execFileSync(bin('projen'), ['compile'], { cwd: folder, stdio: 'inherit' });
}

/** Each resource of the folder's examples, as its stack, its logical ID and its type. */
function resources(folder: string): string[] {
  return exampleNames(path.join(folder, 'examples')).flatMap((name) => {
    const cwd = path.join(folder, 'examples', name);
    execFileSync(bin('cdk'), ['synth', '--quiet', '--no-lookups', '--no-notices'], { cwd, env: { ...process.env, CDK_VALIDATION: 'false' } });
    return fs.readdirSync(path.join(cwd, 'cdk.out')).filter((file) => file.endsWith('.template.json')).flatMap((file) => {
      const { Resources } = JSON.parse(fs.readFileSync(path.join(cwd, 'cdk.out', file), 'utf8'));
      return Object.entries<{ Type: string }>(Resources).map(([id, { Type }]) => `${name}/${file}: ${id} (${Type})`);
    });
  });
}

const old = fs.mkdtempSync(path.join(os.tmpdir(), 'compat-'));
try {
  checkOut(old);
  const api = spawnSync(bin('jsii-diff'), [old, ROOT, '--keys', '--error-on', 'all'], { stdio: 'inherit' });

  // The old examples run on the old library and then on the new one, so that an edit to an example is never taken for a break.
  const before = resources(old);
  fs.rmSync(path.join(old, 'lib'), { recursive: true });
  fs.cpSync(path.join(ROOT, 'lib'), path.join(old, 'lib'), { recursive: true });
  const after = new Set(resources(old));
  const lost = before.filter((resource) => !after.has(resource));

  lost.forEach((resource) => console.error(`Lost or replaced: ${resource}`));
  console.log(`Since ${revision}: the API ${api.status === 0 ? 'is compatible' : 'breaks'}, and ${lost.length} of ${before.length} logical IDs are lost.`);
  process.exitCode = api.status === 0 && lost.length === 0 ? 0 : 1;
} finally {
  fs.rmSync(old, { recursive: true });
}
