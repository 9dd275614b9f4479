import * as fs from 'node:fs';
import * as path from 'node:path';
import { readFailure } from '../private/text';

/** What file managers and Athena leave beside the files that matter. */
const CLUTTER = /^\.|^Thumbs\.db$|^desktop\.ini$|\.csv\.metadata$/;

/** The files at these paths, each once. A folder stands for all the files below it, in order of name. */
export function filesAt(paths: readonly string[]): string[] {
  const visited = new Set<string>();
  const below = (file: string): string[] => {
    try {
      const stats = fs.statSync(file, { bigint: true });
      // Links can lead to one file twice, or in a circle.
      const identity = stats.ino > 0 ? `${stats.dev}:${stats.ino}` : path.resolve(file);
      if (visited.has(identity)) {
        return [];
      }
      visited.add(identity);
      const names = stats.isDirectory() ? fs.readdirSync(file).filter((name) => !CLUTTER.test(name)) : undefined;
      return names?.sort().flatMap((name) => below(path.join(file, name))) ?? [file];
    } catch (error) {
      throw readFailure(error, file);
    }
  };
  return paths.flatMap((file) => (file === '-' ? [file] : below(file)));
}
