import * as fs from 'node:fs';
import * as path from 'node:path';
import { Command, CommanderError } from 'commander';
import { check } from './check/check';
import { ExitCode, Io, Subcommand } from './command';
import { diff } from './diff/diff';
import { explain } from './explain/explain';
import { preflight } from './preflight/preflight';
import { rbac } from './rbac';
import { report } from './report/report';
import { guarded, printable } from './terminal';

/** Every subcommand, in the order of the help. None may load aws-cdk-lib just to be listed here. */
const SUBCOMMANDS: Subcommand[] = [preflight, check, explain, report, diff, rbac];

const EXIT_CODES_HELP = `
Exit codes:
  ${ExitCode.DONE}  done
  ${ExitCode.FAILED}  a failing result that you asked to fail on
  ${ExitCode.BAD_INPUT}  bad input or usage, or output that could not be written
  ${ExitCode.INTERRUPTED}  stopped by Ctrl-C`;

/** Runs the command with the arguments that follow its name. It never throws, and never ends the process. */
export async function main(args: readonly string[], streams: Io, subcommands: readonly Subcommand[] = SUBCOMMANDS): Promise<ExitCode> {
  const io = { ...streams, stdout: guarded(streams.stdout), stderr: guarded(streams.stderr) };
  const { name, version, description } = JSON.parse(fs.readFileSync(path.join(__dirname, '..', '..', 'package.json'), 'utf8'));
  const program = new Command(name)
    .description(description)
    .version(version)
    .addHelpText('afterAll', EXIT_CODES_HELP)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: (text, write) => write(oneLine(text)),
    });

  let exitCode = ExitCode.DONE;
  for (const subcommand of subcommands) {
    const command = program.command(subcommand.name);
    subcommand.configure(command);
    command.action(async () => { exitCode = await subcommand.run(command, io); });
  }

  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) {
      // Commander has already printed the help, the version or its complaint.
      return error.exitCode === 0 ? ExitCode.DONE : ExitCode.BAD_INPUT;
    }
    io.stderr.write(oneLine(`error: ${(error as Error).message}`));
    return ExitCode.BAD_INPUT;
  }
}

function oneLine(text: string): string {
  return `${printable(text.trim())}\n`;
}
