import * as fs from 'node:fs';
import { resultAsJson, resultAsText } from './print';
import { readAssembly } from '../../app-model/from-assembly';
import { filesAt } from '../../input/files';
import { collectScript } from '../../preflight/collect/collect';
import { Evidence } from '../../preflight/evidence';
import { judgeEvidence } from '../../preflight/preflight';
import { readReplacement } from '../../preflight/replacements';
import { InputError } from '../../private/input-error';
import { counted, listOf } from '../../private/words';
import { ExitCode, inputPaths, Io, STANDARD_INPUT, Subcommand, untilAborted } from '../command';
import { painter, Progress } from '../terminal';

interface Options {
  readonly assembly: string;
  readonly replaces?: string[];
  readonly json?: boolean;
  readonly strict?: boolean;
  readonly collect?: boolean;
}

const EXAMPLES = `
Examples:
  cdk-k8s-least-privilege preflight --replaces KarpenterController=Prod/Karpenter --collect > collect.sh
  sh collect.sh input
  cdk-k8s-least-privilege preflight --replaces KarpenterController=Prod/Karpenter input`;

export const preflight: Subcommand = {
  name: 'preflight',

  configure(command) {
    command
      .summary('say what a new role would refuse, before you switch to it')
      .description('Judge the old role\'s CloudTrail history, your Kubernetes objects and your inventories against the identities of an app. '
        + 'It exits with 1 if a needed call would be refused. Nothing leaves this machine.')
      .argument('[paths...]', 'files, plain or gzip, and folders of them, where - is standard input (default: standard input)')
      .option('--assembly <folder>', 'the cdk.out of the app', 'cdk.out')
      .option(
        '--replaces <old=path>',
        'the name or ARN of today\'s role or user, and the construct that replaces it; repeat it for each',
        (value: string, earlier: string[] = []) => [...earlier, value],
      )
      .option('--json', 'print JSON')
      .option('--strict', 'exit with 1 also if anything is unknown')
      .option('--collect', 'print a read-only shell script that gathers the input, and judge nothing')
      .addHelpText('after', EXAMPLES);
  },

  async run(command, io) {
    const { assembly, replaces = [], json, strict, collect } = command.opts<Options>();
    const app = readAssembly(assembly);
    const evidence = new Evidence(app, replaces.map((text) => readReplacement(text, app)));
    if (evidence.identities.length === 0) {
      throw new InputError(assembly, 'It has no role or user of this library. To judge another, name it with --replaces.');
    }
    if (collect) {
      if (command.args.length > 0 || json) {
        throw new InputError('--collect', 'It prints a script, and takes neither paths nor --json. Run the script, then give its folder.');
      }
      io.stdout.write(collectScript(evidence.identities, evidence.replacements));
      return ExitCode.DONE;
    }

    const isInterrupted = await readAll(filesAt(inputPaths(command.args, io)), evidence, io);
    const result = judgeEvidence(evidence);
    if (result.identities.length === 0 && !isInterrupted) {
      throw new Error(nothingConcerns(evidence));
    }
    io.stdout.write(json ? resultAsJson(result) : resultAsText(result, painter(io.stdout)));
    const hasFailed = result.verdict === 'refused' || (strict && result.verdict === 'unknown');
    return isInterrupted ? ExitCode.INTERRUPTED : hasFailed ? ExitCode.FAILED : ExitCode.DONE;
  },
};

/** @returns whether Ctrl-C ended the reading */
async function readAll(files: readonly string[], evidence: Evidence, io: Io): Promise<boolean> {
  const [interrupt, progress] = [io.catchInterrupt?.(), new Progress(io.stderr)];
  try {
    for (const file of files) {
      const source = file === '-' ? STANDARD_INPUT : file;
      await evidence.read(progress.of(untilAborted(file === '-' ? io.stdin : fs.createReadStream(file), interrupt)), source);
      if (interrupt?.aborted) {
        evidence.fail(new InputError(source, 'Reading was interrupted here, so the rest of the input was not judged.'), source);
        return true;
      }
    }
    return false;
  } finally {
    progress.clear();
  }
}

function nothingConcerns({ history, replacements, problems }: Evidence): string {
  const callers = listOf([...history.callers.keys()].map((id) => id.replace(/^(\d*):(.*)/, '$2 of $1')), 'and', 8);
  const wanted = replacements.length > 0
    ? `None is by ${listOf(replacements.map(({ old }) => old), 'or')} in its stack's account`
    : 'Name the old role with --replaces OLD=Stack/Construct';
  return [
    ...[...problems.keys()].slice(0, 5),
    'Nothing in the input concerns any identity of the assembly.',
    history.events === 0 ? 'It has no CloudTrail events, and no Kubernetes objects that their controllers act on.'
      : `It has ${counted(history.events, 'event')}${callers && `, with calls by ${callers}`}. ${wanted}.`,
  ].join(' ');
}
