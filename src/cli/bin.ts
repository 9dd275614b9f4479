#!/usr/bin/env node
import * as fs from 'node:fs';
import { ExitCode } from './command';
import { main } from './main';
import { Output } from './terminal';

let writeFailure: NodeJS.ErrnoException | undefined;

function output(stream: NodeJS.WriteStream & { fd: number }): Output {
  // A reader that stops early, as `head` does, is not a failure.
  const fail = (error: NodeJS.ErrnoException): void => { writeFailure ??= error.code === 'EPIPE' ? undefined : error; };
  if (!fs.fstatSync(stream.fd).isFile()) {
    return stream.on('error', fail);
  }
  return {
    write(text) {
      try {
        // Node's own stream does not notice when a disk fills up in the middle of a write.
        fs.writeFileSync(stream.fd, text);
      } catch (error) {
        fail(error as NodeJS.ErrnoException);
      }
    },
  };
}

function catchInterrupt(): AbortSignal {
  const controller = new AbortController();
  process.once('SIGINT', () => {
    controller.abort();
    // An open pipe would keep the process alive after it has printed its result.
    process.stdin.pause().unref?.();
  });
  return controller.signal;
}

const [stdout, stderr] = [output(process.stdout), output(process.stderr)];

process.once('beforeExit', () => {
  if (writeFailure) {
    process.exitCode = ExitCode.BAD_INPUT;
    stderr.write(`error: The output could not be written (${writeFailure.code}), so it is incomplete.\n`);
  }
});

void main(process.argv.slice(2), { stdin: process.stdin, stdout, stderr, catchInterrupt }).then((exitCode) => { process.exitCode = exitCode; });
