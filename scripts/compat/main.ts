// npm run compat [-- REVISION]: fails if this tree breaks a program, a deployed stack or an assembly from the release or another revision.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { commandPromises } from './command';
import { findingPromises } from './findings';
import { resourcePromises, synthesizeExamples } from './stacks';
import { checkOut, ROOT, tool } from './trees';

/** The last release. */
const RELEASED = '6394c82';

const revision = process.argv[2] ?? RELEASED;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'compat-'));

/** Prints what the old tree had and this one lacks, and tells whether there was none. */
function keeps(what: string, before: readonly string[], after: readonly string[]): boolean {
  const kept = new Set(after);
  const lost = [...new Set(before)].filter((each) => !kept.has(each));
  lost.forEach((each) => console.error(`Lost or changed: ${each}`));
  console.log(`${lost.length} of ${new Set(before).size} ${what} are lost since ${revision}.`);
  return before.length > 0 && lost.length === 0;
}

try {
  const old = checkOut(revision, path.join(scratch, 'tree'));
  const results = [spawnSync(tool('jsii-diff'), [old, ROOT, '--keys', '--error-on', 'all'], { stdio: 'inherit' }).status === 0];
  console.log(`The API ${results[0] ? 'is compatible with' : 'breaks programs written for'} ${revision}.`);

  const stored = synthesizeExamples(old, path.join(scratch, 'before'));
  results.push(keeps('finding IDs', findingPromises(old), findingPromises(ROOT)));
  results.push(keeps('flags, JSON members and facts read from its assemblies', commandPromises(old, stored), commandPromises(ROOT, stored)));

  // The old examples run on the old library and then on the new one, so that an edit to an example is never taken for a break.
  fs.rmSync(path.join(old, 'lib'), { recursive: true });
  fs.cpSync(path.join(ROOT, 'lib'), path.join(old, 'lib'), { recursive: true });
  const current = synthesizeExamples(old, path.join(scratch, 'after'));
  results.push(keeps('logical IDs and physical names', stored.flatMap(resourcePromises), current.flatMap(resourcePromises)));
  process.exitCode = results.includes(false) ? 1 : 0;
} finally {
  fs.rmSync(scratch, { recursive: true });
}
