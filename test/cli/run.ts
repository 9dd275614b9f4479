import { Readable } from 'node:stream';
import { Subcommand } from '../../src/cli/command';
import { main } from '../../src/cli/main';

/** Runs the command in this process. Without `stdin`, standard input is a terminal. */
export async function run(args: string[], stdin?: string | Buffer, subcommands?: Subcommand[]) {
  const output = { stdout: '', stderr: '' };
  const exitCode = await main(args, {
    stdin: Object.assign(Readable.from([Buffer.from(stdin ?? '')]), { isTTY: stdin === undefined }),
    stdout: { write: (text) => output.stdout += text },
    stderr: { write: (text) => output.stderr += text },
  }, subcommands);
  return { exitCode, ...output };
}
