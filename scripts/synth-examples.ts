// Synthesizes the named examples, or all of them, with the CDK CLI. It needs no network and no credentials.
import { spawnSync } from 'node:child_process';
import * as path from 'node:path';
import { exampleNames, EXAMPLES_FOLDER } from './examples';

const known = exampleNames();
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;

for (const name of wanted) {
  if (!known.includes(name)) {
    console.error(`There is no example "${name}". Choose from: ${known.join(', ')}.`);
    process.exit(2);
  }
  const cdk = spawnSync(process.execPath, [require.resolve('aws-cdk/bin/cdk'), 'synth', '--quiet', '--strict', '--no-lookups', '--no-notices'], {
    cwd: path.join(EXAMPLES_FOLDER, name),
    stdio: 'inherit',
  });
  if (cdk.status !== 0) {
    console.error(`examples/${name} failed to synthesize.`);
    process.exit(1);
  }
  console.log(`Synthesized examples/${name}/cdk.out`);
}
