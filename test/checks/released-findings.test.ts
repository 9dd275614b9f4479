import * as fs from 'node:fs';
import * as path from 'node:path';
import { errorsIn, faultyApp } from './faulty-app';
import { LeastPrivilegeChecks, TfsecChecks } from '../../src/checks';

// Users have these IDs in acknowledgements on these constructs. The list is what the first release reports: add to it, and change no line.
const RELEASED = fs.readFileSync(path.join(__dirname, 'released-findings.txt'), 'utf8').trim().split('\n');

test('every released finding keeps its ID and its resource, and an app gets no other error', () => {
  const app = faultyApp();
  expect([LeastPrivilegeChecks, TfsecChecks].flatMap((Pack) => errorsIn(new Pack().validateScope(app)))).toEqual(RELEASED);
});

test('the list has each of the 146 released rules', () => {
  expect(new Set(RELEASED.map((line) => /: ([\w-]+)/.exec(line)![1])).size).toBe(146);
});
