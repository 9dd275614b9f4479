import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

const folders: string[] = [];
afterAll(() => folders.forEach((directory) => fs.rmSync(directory, { recursive: true })));

/** A new folder that holds these files, and that goes when the test file ends. */
export function folder(files: Record<string, string | Buffer>) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'openshift-'));
  folders.push(directory);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), content);
  }
  return directory;
}
