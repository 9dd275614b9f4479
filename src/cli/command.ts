import type { Command } from 'commander';
import { InputError } from '../private/input-error';
import { readTextFile, readTextStream } from '../private/text';

/** What the command's exit code means. */
export enum ExitCode {
  DONE = 0,
  /** A failing result that the user asked to fail on. */
  FAILED = 1,
  /** Bad input or usage. */
  BAD_INPUT = 2,
}

/** The process's streams, or a test's stand-ins. */
export interface Io {
  readonly stdin: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: { readonly isTTY?: boolean; write(text: string): unknown };
  readonly stderr: { write(text: string): unknown };
}

/** One subcommand. To refuse its input, `run` throws an error whose message says why. */
export interface Subcommand {
  readonly name: string;
  /** Declares the description, arguments and options. */
  configure(command: Command): void;
  /** Does the work, given the parsed command: `command.args` and `command.opts()`. */
  run(command: Command, io: Io): Promise<ExitCode>;
}

/** Decoded text, and the name to call it by in messages. */
export interface Input {
  readonly source: string;
  readonly text: string;
}

/** Reads the named files, where `-` is standard input. With no names, reads standard input. */
export async function readInputs(paths: readonly string[], io: Io): Promise<Input[]> {
  const source = 'standard input';
  if (paths.length === 0 && io.stdin.isTTY) {
    throw new InputError(source, 'Nothing is piped in. Pipe the input to the command, or name a file.');
  }
  const inputs: Input[] = [];
  for (const path of new Set(paths.length > 0 ? paths : ['-'])) {
    inputs.push(path === '-' ? { source, text: await readTextStream(io.stdin, source) } : { source: path, text: readTextFile(path) });
  }
  return inputs;
}
