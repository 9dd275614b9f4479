// Answers judge.py, one line of JSON for each line of input: synthesizes a setup, or simulates requests against its policies.
import '../test/support/environment';
import { createInterface } from 'node:readline';
import { deployedPolicies } from '../test/support/deploy';
import { allFixtures, titleOf } from '../test/support/fixture';
import { Setup } from '../test/support/recordings';
import { buildSetup } from '../test/support/setup';
import { allows, Request } from '../test/support/simulate';

type Question = { setup: Setup } | { requests: Request[] };

function policiesOf(title: string, setup: Setup): unknown[] {
  const fixture = allFixtures().find((each) => titleOf(each) === title);
  if (!fixture) {
    throw new Error(`No fixture is called ${title}.`);
  }
  return deployedPolicies(buildSetup(fixture, setup));
}

async function main(): Promise<void> {
  let policies: unknown[] = [];
  for await (const line of createInterface({ input: process.stdin })) {
    const question: Question = JSON.parse(line);
    try {
      if ('setup' in question) {
        policies = policiesOf(process.argv[2], question.setup);
        console.log('{}');
      } else {
        console.log(JSON.stringify({ answer: await Promise.all(question.requests.map((request) => allows(policies, request))) }));
      }
    } catch (error) {
      console.log(JSON.stringify({ error: String(error) }));
    }
  }
}

void main();
