import * as fs from 'node:fs';
import * as path from 'node:path';
import { deployedPolicies } from '../../test/support/deploy';
import { allFixtures, build, Case, Fixture, readCases } from '../../test/support/fixture';
import { refused } from '../../test/support/simulate';
import { newStack } from '../../test/support/world';
import { table } from '../markdown';

/** Prints how many needed calls each policy allows, and how much overreach it refuses. A peer is a file `CASES--PEER.json`. */
export async function printScoreboard(peersFolder: string | undefined): Promise<void> {
  const peerFiles = peersFolder === undefined ? [] : fs.readdirSync(peersFolder);
  const rows: string[][] = [];
  for (const [file, fixture] of caseFiles()) {
    const cases = readCases(file);
    rows.push([file, '**this library**', ...await score(cases, ({ needs }) => deployedPolicies(build(fixture, newStack(), needs)))]);
    for (const peer of peerFiles.filter((name) => name.startsWith(`${file}--`))) {
      const policy: unknown = JSON.parse(fs.readFileSync(path.join(peersFolder!, peer), 'utf8'));
      rows.push([file, path.basename(peer, '.json').slice(`${file}--`.length), ...await score(cases, () => [policy])]);
    }
  }
  console.log('\nThe cases are our own, model-labelled and simulated. None was run on AWS.\n');
  console.log(table(['Cases', 'Policy', 'Needed calls allowed', 'Overreach refused'], rows));
}

/** The `-more` files test our own props, which would be unfair to a peer. */
function caseFiles(): [string, Fixture][] {
  const pairs = allFixtures().flatMap((fixture) => fixture.cases.map((file): [string, Fixture] => [file, fixture]));
  return [...new Map(pairs.filter(([file]) => !file.endsWith('-more')))].sort(([a], [b]) => a.localeCompare(b));
}

async function score(cases: Case[], policiesFor: (each: Case) => unknown[]): Promise<string[]> {
  const held = { allow: 0, deny: 0 };
  for (const each of cases) {
    const allowed = (await refused(policiesFor(each), each.requests)).length === 0;
    held[each.expect] += Number(allowed === (each.expect === 'allow'));
  }
  return (['allow', 'deny'] as const).map((kind) => `${held[kind]} of ${cases.filter((each) => each.expect === kind).length}`);
}
