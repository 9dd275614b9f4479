import { Principal } from '../../app-model/model';
import { hasPlaceholder } from '../../policy/text';
import { groupBy } from '../../private/maps';
import { memoize } from '../../private/memoize';
import { Missing } from '../need';

/** The identities of an assembly. */
export interface Identities {
  readonly all: readonly Principal[];
  /** Those that `--replaces` names. */
  readonly chosen: readonly Principal[];
}

/** The identities that an object may be for, and why a refusal by one of them would prove nothing. */
export interface Route {
  readonly identities: readonly Principal[];
  readonly doubt?: Missing;
}

const WHICH_CLUSTER = { what: 'which of the assembly\'s clusters the object is in. Name that cluster\'s identity with --replaces' };

const CLUSTER_IN_KEY = /^aws:RequestTag\/(?:kubernetes\.io|sigs\.k8s\.io\/cluster-api-provider-aws)\/cluster\/(.+)$/;

/** The name that an identity's statements demand in the tags of what it creates, unless only a deployment can tell it. */
export const clusterExpectedBy = memoize(({ statements }: Principal): string | undefined => {
  const name = statements.filter(({ construct }) => construct).flatMap(({ conditions }) => conditions)
    .map(({ key, values }) => (key === 'aws:RequestTag/elbv2.k8s.aws/cluster' ? values[0] : CLUSTER_IN_KEY.exec(key)?.[1]))
    .find(Boolean);
  return name === undefined || hasPlaceholder(name) ? undefined : name;
});

/**
 * Tells apart the identities that one controller has in an app with several clusters.
 *
 * @param cluster the one that the object is known to belong to
 */
export function route(candidates: readonly Principal[], chosen: readonly Principal[], cluster: string | undefined): Route {
  const named = narrowed(candidates, (identity) => cluster !== undefined && clusterExpectedBy(identity) === cluster);
  const identities = narrowed(named, (identity) => chosen.includes(identity));
  const clusters = groupBy(identities, (each) => [each.stack.stage, each.stack.account, each.stack.region, clusterExpectedBy(each)]);
  return { identities, doubt: clusters.length > 1 ? WHICH_CLUSTER : undefined };
}

/** Those that pass the test, or all if none does. */
function narrowed(all: readonly Principal[], test: (identity: Principal) => boolean): readonly Principal[] {
  return all.some(test) ? all.filter(test) : all;
}
