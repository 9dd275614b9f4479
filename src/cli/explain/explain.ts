import * as fs from 'node:fs';
import { findingOf } from './findings';
import { findingsAsJson, findingsAsText } from './print';
import { readFailure } from '../../private/text';
import { readIdentities } from '../../app-model/assembly';
import { ExitCode, inputPaths, STANDARD_INPUT, Subcommand, untilAborted } from '../command';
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
    const identities = assembly === undefined ? undefined : readIdentities(assembly);
    const denials = new Denials();
    const interrupt = io.catchInterrupt?.();
    const progress = new Progress(io.stderr);
    for (const path of inputPaths(command.args, io)) {
      const source = path === '-' ? STANDARD_INPUT : path;
      try {
        await denials.read(progress.of(untilAborted<Uint8Array>(path === '-' ? io.stdin : fs.createReadStream(path), interrupt)), source);
      } catch (error) {
        throw readFailure(error, source);
      } finally {
        progress.clear();
      }
    }
    const findings = denials.groups.map((group) => findingOf(group, identities));
    io.stdout.write(json ? findingsAsJson(findings) : findingsAsText(findings, painter(io.stdout)));
    denials.warnings.forEach((warning) => warn(io.stderr, warning));
    return interrupt?.aborted ? ExitCode.INTERRUPTED : ExitCode.DONE;
  },
};
