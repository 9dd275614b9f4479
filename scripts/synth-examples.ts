// Synthesizes the named examples, or all of them, with the CDK CLI. It needs no network and no credentials.
import { execFile } from 'node:child_process';
import * as os from 'node:os';
import * as path from 'node:path';
import { promisify } from 'node:util';
import { exampleNames, EXAMPLES_FOLDER } from './examples';

const known = exampleNames();
const waiting = process.argv.length > 2 ? process.argv.slice(2) : [...known];

const unknown = waiting.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no example "${unknown}". Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

async function synthesizeWaiting(): Promise<void> {
  const args = [require.resolve('aws-cdk/bin/cdk'), 'synth', '--quiet', '--strict', '--no-lookups', '--no-notices'];
  for (let name = waiting.shift(); name !== undefined; name = waiting.shift()) {
    try {
      await promisify(execFile)(process.execPath, args, { cwd: path.join(EXAMPLES_FOLDER, name) });
      console.log(`Synthesized examples/${name}/cdk.out`);
    } catch (error) {
      const { stdout, stderr } = error as { stdout: string; stderr: string };
      console.error(`${stdout}${stderr}examples/${name} failed to synthesize.`);
      process.exitCode = 1;
    }
  }
}

void Promise.all(Array.from({ length: os.availableParallelism() }, synthesizeWaiting));
