import * as fs from 'node:fs';
import { findingOf } from './findings';
import { findingsAsJson, findingsAsText } from './print';
import { readFailure } from '../../private/text';
import { readIdentities } from '../../app-model/assembly';
import { ExitCode, inputPaths, Io, STANDARD_INPUT, Subcommand } from '../command';
import { Denials } from '../log/log';
import { painter, printable } from '../terminal';

const MEGABYTE = 1024 * 1024;
const PROGRESS_STEP = 16 * MEGABYTE;

const EXAMPLES = `
Examples:
  kubectl logs -n kube-system deploy/karpenter | cdk-k8s-least-privilege explain --assembly cdk.out
  cdk-k8s-least-privilege explain trail/*.json.gz --json`;

export const explain: Subcommand = {
  name: 'explain',

  configure(command) {
    command
      .summary('say what a log shows was refused, why, and how to fix it')
      .description('Read logs, events or CloudTrail records, and explain each AWS or Kubernetes denial in them. Nothing leaves this machine.')
      .argument('[files...]', 'logs, plain or gzip, where - is standard input (default: standard input)')
      .option('--assembly <folder>', 'the cdk.out of the app, to name the construct and the prop')
      .option('--json', 'print JSON')
      .addHelpText('after', EXAMPLES);
  },

  async run(command, io) {
    const { assembly, json } = command.opts<{ assembly?: string; json?: boolean }>();
    const identities = assembly === undefined ? undefined : readIdentities(assembly);
    const denials = new Denials();
    for (const path of inputPaths(command.args, io)) {
      const source = path === '-' ? STANDARD_INPUT : path;
      try {
        await denials.read(withProgress(path === '-' ? io.stdin : fs.createReadStream(path), io.stderr), source);
      } catch (error) {
        throw readFailure(error, source);
      }
    }
    const findings = denials.groups.map((group) => findingOf(group, identities));
    io.stdout.write(json ? findingsAsJson(findings) : findingsAsText(findings, painter(io.stdout)));
    denials.warnings.forEach((warning) => io.stderr.write(`warning: ${printable(warning)}\n`));
    return ExitCode.DONE;
  },
};

/** On a terminal, keeps one line up to date with how much has been read, and clears it at the end. */
async function* withProgress(bytes: AsyncIterable<Uint8Array>, stderr: Io['stderr']): AsyncGenerator<Uint8Array> {
  let [read, shown] = [0, 0];
  try {
    for await (const chunk of bytes) {
      read += chunk.length;
      if (stderr.isTTY && read - shown >= PROGRESS_STEP) {
        shown = read;
        stderr.write(`\rRead ${Math.round(read / MEGABYTE)} MB`);
      }
      yield chunk;
    }
  } finally {
    if (shown > 0) {
      stderr.write('\r\x1b[K');
    }
  }
}
