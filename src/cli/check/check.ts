import { Option } from 'commander';
import { Baseline } from './baseline';
import { toJsonReport } from './json';
import { Outcome, outcomeOf } from './outcome';
import { toSarif } from './sarif';
import { addSelectionOptions, selectPacks, Selection } from './selection';
import { toText } from './text';
import { readAssembly } from '../../app-model/from-assembly';
import { runChecks } from '../../checks/run';
import { InputError } from '../../private/input-error';
import { counted } from '../../private/words';
import { ExitCode, Io, Subcommand } from '../command';
import { painter, toJson } from '../terminal';

const FORMATS = {
  text: (outcome: Outcome, io: Io): string => toText(outcome, painter(io.stdout)),
  json: (outcome: Outcome): string => toJson(toJsonReport(outcome)),
  sarif: (outcome: Outcome): string => toJson(toSarif(outcome)),
};

interface Options extends Selection {
  readonly format: keyof typeof FORMATS;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  readonly strict?: boolean;
}

export const check: Subcommand = {
  name: 'check',

  configure(command) {
    command
      .summary('run both packs on an assembly, and fail on a new finding')
      .description('Run TfsecChecks and LeastPrivilegeChecks on every stack and stage of an assembly, whether or not the app registered them. '
        + 'It exits with 1 for a finding that is neither acknowledged nor in the baseline.')
      .argument('[assembly]', 'the folder that `cdk synth` wrote', 'cdk.out')
      .addOption(new Option('--format <format>', 'the format').choices(Object.keys(FORMATS)).default('text'))
      .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
      .option('--baseline <file>', 'accept the findings that this file lists')
      .option('--update-baseline', 'write today\'s findings to the baseline file')
      .option('--strict', 'also fail if something that could grant access was not read');
    addSelectionOptions(command);
  },

  async run(command, io) {
    const options = command.opts<Options>();
    if (options.updateBaseline && options.baseline === undefined) {
      throw new Error('--update-baseline needs the file to write. Add --baseline FILE.');
    }
    const packs = selectPacks(options);
    let baseline = options.baseline === undefined ? undefined : Baseline.read(options.baseline, options.updateBaseline);
    const app = readAssembly(command.processedArgs[0]);
    if (app.stacks.length === 0) {
      throw new InputError(command.processedArgs[0], 'The assembly has no stacks, so there is nothing to check. Run `cdk synth` again.');
    }
    const findings = runChecks(app, packs);
    if (baseline && options.updateBaseline) {
      const { open, stale } = outcomeOf(app, packs, findings, baseline);
      baseline = baseline.updated(app, open, stale);
      baseline.write();
      io.stderr.write(`Wrote the baseline: ${counted(open.length, 'finding')} added, ${counted(stale.length, 'stale entry', 'stale entries')} removed.\n`);
    }
    const outcome = outcomeOf(app, packs, findings, baseline);
    io.stdout.write(FORMATS[options.format](outcome, io));
    return outcome.open.length > 0 || (options.strict && outcome.unread.length > 0) ? ExitCode.FAILED : ExitCode.DONE;
  },
};
