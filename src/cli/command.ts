import type { Command } from 'commander';
import type { Output } from './terminal';
import { InputError } from '../private/input-error';
import { readTextFile, readTextStream } from '../private/text';

/** What the command's exit code means. */
export enum ExitCode {
  DONE = 0,
  /** A failing result that the user asked to fail on. */
  FAILED = 1,
  /** Bad input or usage, or output that could not be written. */
  BAD_INPUT = 2,
  /** Ctrl-C ended the reading, and the result covers only what had been read. */
  INTERRUPTED = 130,
}

/** The process's streams, or a test's stand-ins. */
export interface Io {
  readonly stdin: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  /** From this call on, the first Ctrl-C aborts the signal instead of ending the process. */
  catchInterrupt?(): AbortSignal;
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

/** What messages call `-`. */
export const STANDARD_INPUT = 'standard input';

/** The files to read, each once, where `-` is standard input. With no names, that is standard input. */
export function inputPaths(paths: readonly string[], io: Io): string[] {
  if (paths.length === 0 && io.stdin.isTTY) {
    throw new InputError(STANDARD_INPUT, 'Nothing is piped in. Pipe the input to the command, or name a file.');
  }
  return [...new Set(paths.length > 0 ? paths : ['-'])];
}

/** Reads the files that `inputPaths` gives, each as a whole. */
export async function readInputs(paths: readonly string[], io: Io): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const path of inputPaths(paths, io)) {
    const source = path === '-' ? STANDARD_INPUT : path;
    inputs.push({ source, text: path === '-' ? await readTextStream(io.stdin, source) : readTextFile(path) });
  }
  return inputs;
}

/** The stream, ending as soon as the signal is aborted, even while it waits for more. */
export async function* untilAborted<Item>(stream: AsyncIterable<Item>, signal: AbortSignal | undefined): AsyncGenerator<Item> {
  const iterator = stream[Symbol.asyncIterator]();
  let stopWaiting = (): void => {};
  const onAbort = (): void => stopWaiting();
  signal?.addEventListener('abort', onAbort);
  try {
    while (!signal?.aborted) {
      const next = await new Promise<IteratorResult<Item> | void>((resolve, reject) => {
        stopWaiting = resolve;
        iterator.next().then(resolve, reject);
      });
      if (!next || next.done) {
        return;
      }
      yield next.value;
    }
  } finally {
    signal?.removeEventListener('abort', onAbort);
    // Not awaited: it queues behind a read that may never end.
    void iterator.return?.();
  }
}
