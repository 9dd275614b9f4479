#!/usr/bin/env node
import { main } from './main';

// A reader that stops early, as `head` does, is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') {
    throw error;
  }
});

void main(process.argv.slice(2), process).then((exitCode) => { process.exitCode = exitCode; });
