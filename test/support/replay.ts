import { deployedPolicies } from './deploy';
import { Fixture } from './fixture';
import { Recording } from './recordings';
import { buildSetup } from './setup';
import { refused } from './simulate';

/** Judges every decided call of a recording against today's policies. */
export function describeReplay(fixture: Fixture, { name, setups, calls }: Recording) {
  test.each([...new Set(calls.map(({ setup }) => setup))])(`replays the recording ${name}, setup %s`, async (setup) => {
    const policies = deployedPolicies(buildSetup(fixture, setups[setup]));
    const wrong: string[] = [];
    for (const call of calls.filter((each) => each.setup === setup && each.expect !== 'undecided')) {
      const refusals = await refused(policies, call.requests);
      if ((refusals.length === 0) !== (call.expect === 'allow')) {
        wrong.push(`${call.scenario}: ${call.operation} is ${refusals.length === 0 ? 'allowed' : `refused ${refusals.join(', ')}`}`);
      }
    }
    expect(wrong).toEqual([]);
  });
}
