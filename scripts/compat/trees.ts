import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';

export const ROOT = path.join(__dirname, '..', '..');

/** A program of this tree's dependencies. */
export function tool(name: string): string {
  return path.join(ROOT, 'node_modules', '.bin', name);
}

/** Puts a revision's files in a new folder, and compiles them with this tree's dependencies. */
export function checkOut(revision: string, folder: string): string {
  const archive = execFileSync('git', ['archive', '--end-of-options', revision], { cwd: ROOT, maxBuffer: Infinity });
  fs.mkdirSync(folder);
  execFileSync('tar', ['-x', '-C', folder], { input: archive });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
  execFileSync(tool('projen'), ['compile'], { cwd: folder, stdio: 'inherit' });
  return folder;
}
