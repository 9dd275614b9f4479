import * as fs from 'node:fs';
import { Option } from 'commander';
import { Comparison } from './change';
import { compareApps } from './compare';
import { FORMATS } from './formats';
import { comparePolicyFile } from './policy-file';
import { readAssembly } from '../../app-model/from-assembly';
import { InputError } from '../../private/input-error';
import { ExitCode, Subcommand } from '../command';

interface Options {
  readonly format: keyof typeof FORMATS;
  readonly failOnWidening?: boolean;
  readonly strict?: boolean;
  readonly identity?: string[];
}

export const diff: Subcommand = {
  name: 'diff',

  configure(command) {
    command
      .summary('compare two assemblies by what they grant')
      .description('Print what each identity gained and lost between two cloud assemblies. Reordered or regrouped statements are no change.')
      .argument('<old>', 'the cdk.out folder from before the change, or the JSON file of a policy that is being replaced')
      .argument('<new>', 'the cdk.out folder from after it')
      .option('--fail-on-widening', 'exit with 1 if any identity can do more, or can be assumed by more')
      .option('--strict', 'the same, and also if something changed that could not be compared')
      .option('--identity <path>', 'the role or user that replaces the policy\'s file; may be repeated', (path, earlier: string[] = []) => [...earlier, path])
      .addOption(new Option('--format <format>', 'the format; markdown is for a pull request').choices(Object.keys(FORMATS)).default('text'))
      .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }));
  },

  async run(command, io) {
    const { format, failOnWidening, strict, identity = [] } = command.opts<Options>();
    const comparison = compare(command.args[0], command.args[1], identity);
    io.stdout.write(FORMATS[format](comparison, io));
    const isUnsure = comparison.uncompared.some(({ status }) => status !== 'same');
    return ((failOnWidening || strict) && comparison.widened) || (strict && isUnsure) ? ExitCode.FAILED : ExitCode.DONE;
  },
};

function compare(old: string, current: string, identities: readonly string[]): Comparison {
  if (fs.existsSync(old) && !fs.statSync(old).isDirectory()) {
    return comparePolicyFile(old, readAssembly(current), identities);
  }
  const before = readAssembly(old);
  if (identities.length > 0) {
    throw new InputError(old, 'This is an assembly, and --identity is for a policy\'s JSON file. Leave --identity out.');
  }
  return compareApps(before, readAssembly(current));
}
