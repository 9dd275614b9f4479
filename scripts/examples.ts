import * as fs from 'node:fs';
import * as path from 'node:path';

export const EXAMPLES_FOLDER = path.join(__dirname, '..', 'examples');

/** The folders in `examples/` that are CDK apps. */
export function exampleNames(root: string = EXAMPLES_FOLDER): string[] {
  return fs.readdirSync(root).filter((name) => fs.existsSync(path.join(root, name, 'cdk.json')));
}
