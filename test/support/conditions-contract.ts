import { deploy } from './deployed-fixture';
import { configurations, familyOfFixture, Fixture, knows, readCases } from './fixture';
import { ACCEPTING } from './golden';
import { conditionsOf, DenyCase, noticedConditions, proposeCase, readConditionCases, writeConditionCases } from './lost-conditions';
import { refused } from './simulate';

/** Holds a role and its twins to this: dropping any one condition lets a deny case through. */
export function describeConditions(twins: readonly Fixture[]) {
  const family = familyOfFixture(twins[0]);
  const stored = readConditionCases(family);
  const cases = [...new Set(twins.flatMap((twin) => twin.cases))].flatMap(readCases);
  const policiesFor = (needs: string[]) => deploy(twins.find((twin) => knows(twin, needs))!, needs).policies;
  const conditions = () => twins.flatMap(configurations)
    .flatMap((needs) => conditionsOf(policiesFor(needs)).map((condition) => ({ ...condition, needs })));

  async function unnoticed(more: readonly DenyCase[]) {
    const noticed = await noticedConditions([...cases.filter((each) => each.expect === 'deny'), ...more], policiesFor);
    return conditions().filter(({ name }) => !noticed.has(name));
  }

  /** Adds cases and never removes one, so that accepting a change cannot hide a lost condition. */
  async function addProposals() {
    const needed = cases.filter((each) => each.expect === 'allow').flatMap(({ requests }) => requests);
    const held = new Set(Object.keys(stored.redundant));
    for (const condition of await unnoticed(stored.cases)) {
      const proposal = !held.has(condition.name) && await proposeCase(condition, condition.needs, policiesFor(condition.needs), needed);
      if (proposal) {
        stored.cases.push(proposal);
        held.add(condition.name);
        writeConditionCases(family, stored);
      }
    }
  }

  test('has a deny case for each condition, or a reason why it is redundant', async () => {
    if (ACCEPTING) {
      await addProposals();
    }
    const names = new Set((await unnoticed(stored.cases)).map(({ name }) => name));
    expect([...names].sort()).toEqual(Object.keys(stored.redundant).sort());
  });

  test('refuses each needed request once a key that it tests is changed', async () => {
    for (const { id, needs, requests } of stored.cases) {
      expect([id, await refused(policiesFor(needs), requests)]).not.toEqual([id, []]);
    }
  });
}
