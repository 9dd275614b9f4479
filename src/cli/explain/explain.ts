import * as fs from 'node:fs';
import { explanationOf } from './explanation';
import { findingsAsJson, findingsAsText } from './print';
import { readAssembly } from '../../app-model/from-assembly';
import { InputError } from '../../private/input-error';
import { readFailure } from '../../private/text';
import { ExitCode, inputPaths, Io, STANDARD_INPUT, Subcommand, untilAborted } from '../command';
import { Denials } from '../log/log';
import { painter, Progress, warn } from '../terminal';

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
    const app = assembly === undefined ? undefined : readAssembly(assembly);
    const interrupt = io.catchInterrupt?.();
    const denials = await readLogs(inputPaths(command.args, io), io, interrupt);
    const explanations = denials.groups.map((group) => explanationOf(group, app));
    io.stdout.write(json ? findingsAsJson(explanations) : findingsAsText(explanations, painter(io.stdout)));
    denials.warnings.forEach((warning) => warn(io.stderr, warning));
    if (interrupt?.aborted) {
      warn(io.stderr, 'Stopped by Ctrl-C. The rest of the input was not read.');
    }
    return interrupt?.aborted ? ExitCode.INTERRUPTED : ExitCode.DONE;
  },
};

async function readLogs(paths: readonly string[], io: Io, interrupt: AbortSignal | undefined): Promise<Denials> {
  const denials = new Denials();
  const progress = new Progress(io.stderr);
  const empty: string[] = [];
  for (const path of paths) {
    const source = path === '-' ? STANDARD_INPUT : path;
    try {
      const bytes = (): AsyncIterable<Uint8Array> => progress.of(untilAborted<Uint8Array>(path === '-' ? io.stdin : fs.createReadStream(path), interrupt));
      if (!interrupt?.aborted && !await denials.read(bytes(), source)) {
        empty.push(source);
      }
    } catch (error) {
      throw readFailure(error, source);
    } finally {
      progress.clear();
    }
  }
  // A quiet pod's log is empty, which is no reason to lose the others.
  if (empty.length === paths.length && !interrupt?.aborted) {
    throw new InputError(empty[0], 'It is empty. Give a log or an error message.');
  }
  empty.forEach((source) => denials.warnings.add(`${source}: It is empty.`));
  return denials;
}
