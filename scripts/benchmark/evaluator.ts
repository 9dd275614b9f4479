// npm run benchmark:evaluator
// The CPU time in which the evaluator and iam-simulate judge every request of the recordings, by the same JSON policies.
import { runUnsafeSimulation, Simulation } from '@cloud-copilot/iam-simulate';
import { evaluate } from '../../src/policy/evaluate';
import { readPolicyDocument } from '../../src/template/policy-document';
import { deployedPolicies } from '../../test/support/deploy';
import { allFixtures, titleOf } from '../../test/support/fixture';
import { readRecordings } from '../../test/support/recordings';
import { buildSetup } from '../../test/support/setup';
import { run, simulationOf } from '../../test/support/simulate';
import { table } from '../markdown';

/** The requests that were made under one set of policies. */
interface Batch {
  readonly policies: unknown[];
  readonly simulations: Simulation[];
}

/** Gives, for each request, whether it is allowed. */
type Judge = (batch: Batch) => Promise<boolean[]>;

/** The time includes reading the policies, once for each batch. */
const ours: Judge = async ({ policies, simulations }) => {
  const permissions = { statements: policies.flatMap((policy) => readPolicyDocument(policy).statements) };
  return simulations.map(({ request: { action, resource, contextVariables } }) => (
    evaluate(permissions, { action, resource: resource.resource, context: contextVariables, absentKeys: ['*'] }).verdict === 'allow'
  ));
};

const JUDGES: [string, Judge][] = [
  ['the evaluator', ours],
  ['iam-simulate', ({ simulations }) => Promise.all(simulations.map(run))],
  // Without its checks the simulator throws on a key policy.
  ['iam-simulate, without its checks of the input', ({ simulations }) => Promise.all(simulations.map((simulation) => (
    simulation.resourcePolicy ? run(simulation) : runUnsafeSimulation(simulation, {}) === 'Allowed'
  )))],
];

function readBatches(): Batch[] {
  const fixtures = allFixtures();
  return readRecordings().flatMap(({ fixture, setups, calls }) => Object.entries(setups).map(([name, setup]) => {
    const policies = deployedPolicies(buildSetup(fixtures.find((each) => titleOf(each) === fixture)!, setup));
    const requests = calls.filter((call) => call.setup === name).flatMap((call) => call.requests);
    return { policies, simulations: requests.map((request) => simulationOf(policies, request)) };
  }));
}

async function pass(judge: Judge, batches: Batch[]): Promise<{ seconds: number; verdicts: boolean[] }> {
  const start = process.cpuUsage();
  const verdicts: boolean[] = [];
  for (const batch of batches) {
    verdicts.push(...await judge(batch));
  }
  const { user, system } = process.cpuUsage(start);
  return { seconds: (user + system) / 1e6, verdicts };
}

async function main(): Promise<void> {
  const batches = readBatches();
  const results = [];
  for (const [name, judge] of JUDGES) {
    // The first pass also pays for loading data and for compiling.
    results.push({ name, first: await pass(judge, batches), second: await pass(judge, batches) });
  }
  const [own] = results;
  console.log(`${own.first.verdicts.length} requests, of which ${own.first.verdicts.filter(Boolean).length} are allowed.\n`);
  console.log(table(
    ['Judge', 'CPU seconds, first / second pass', 'Times the evaluator\'s', 'Other verdicts'],
    results.map(({ name, first, second }) => [
      name,
      `${first.seconds.toFixed(3)} / ${second.seconds.toFixed(3)}`,
      `${(first.seconds / own.first.seconds).toFixed(0)} / ${(second.seconds / own.second.seconds).toFixed(0)}`,
      String(first.verdicts.filter((verdict, index) => verdict !== own.first.verdicts[index]).length),
    ]),
  ));
}

void main();
