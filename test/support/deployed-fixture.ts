import { deployedPolicies } from './deploy';
import { build, Fixture, titleOf } from './fixture';
import { CLUSTER, deployTime, newStack } from './world';

/** What only a deployment can tell: nothing, the cluster's name, or the name, the account and the region. */
export type Unknowns = 'nothing' | 'name' | 'everything';

const built = new Map<string, { subject: any; policies: any[] }>();

/** A fixture's construct and its deployed policies, synthesized once for each test file. */
export function deploy(fixture: Fixture, needs: readonly string[], unknowns: Unknowns = 'nothing') {
  const key = `${titleOf(fixture)} ${unknowns} ${needs}`;
  if (!built.has(key)) {
    const stack = newStack(unknowns === 'everything' ? { env: undefined } : {}, { treeMetadata: false, stackTraces: false });
    const subject = build(fixture, stack, needs, unknowns === 'nothing' ? CLUSTER : deployTime(stack, 'Name', CLUSTER));
    built.set(key, { subject, policies: deployedPolicies(subject) });
  }
  return built.get(key)!;
}
