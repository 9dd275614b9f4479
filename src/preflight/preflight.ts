import { NAMING_PROPS } from './advice/props';
import { isUnrecorded } from './calls/unrecorded';
import { Evidence } from './evidence';
import { CallerHistory } from './history/caller-history';
import { Judge } from './judge/judge';
import { Need, NeededRequest } from './need';
import { notesOn } from './notes';
import { Coverage, Outcomes, periodOf, PreflightResult, timeAsText } from './outcome';
import { Place } from './place';
import { Principal } from '../app-model/model';
import { listOf, unique } from '../private/words';

/** Judges all that the input shows against the identities of the app. */
export function judgeEvidence(evidence: Evidence): PreflightResult {
  const outcomes = new Outcomes((text) => evidence.app.print(text));
  const coverages = evidence.identities.map((identity) => judgeIdentity(identity, evidence, outcomes));
  evidence.problems.forEach((origin, advice) => outcomes.add(undefined, { verdict: 'unknown', advice, count: 1 }, () => origin));
  const concerned = evidence.identities.filter((_, index) => coverages[index]);
  return {
    verdict: outcomes.verdict,
    outcomes: outcomes.all,
    period: periodOf(evidence.history),
    identities: coverages.filter((coverage) => coverage !== undefined),
    unchecked: evidence.identities.filter((identity) => !concerned.includes(identity)).map(({ path }) => evidence.app.print(path)),
    notes: notesOn(evidence, concerned, outcomes.moot),
  };
}

/** @returns nothing if no call and no object concerns the identity */
function judgeIdentity(identity: Principal, evidence: Evidence, outcomes: Outcomes): Coverage | undefined {
  const { path } = identity;
  const home = evidence.homeOf(identity);
  const judge = new Judge(evidence.app, identity, home, evidence.facts);
  const histories = evidence.historiesOf(identity);
  const needs = needsOfObjects(identity, home, evidence);
  const isPodIdentity = identity.pods.some(({ via }) => via === 'pod-identity');

  judge.ruleOnBoundary().forEach((ruling) => outcomes.add(path, ruling));
  for (const history of histories) {
    for (const { requests, times, source, shape: { place, operation, isMoot } } of history.repeatedCalls(evidence.facts)) {
      for (const ruling of judge.rule(isPodIdentity ? withSessionTags(requests) : requests, place, { times, caller: history.id })) {
        outcomes.add(path, ruling, () => ({ source, what: `${operation} at ${timeAsText(ruling.time!)}` }), isMoot);
      }
    }
  }
  needs?.forEach(({ requests, origin }) => judge.rule(requests, home).forEach((ruling) => outcomes.add(path, ruling, () => origin)));
  const isConcerned = histories.length > 0 || needs !== undefined;
  doubtsAbout(identity, evidence, isConcerned).forEach((advice) => outcomes.add(path, { verdict: 'unknown', advice, count: 1 }));
  return isConcerned ? coverageOf(identity, evidence, needs !== undefined, judge.neededProps) : undefined;
}

function needsOfObjects(identity: Principal, home: Place, evidence: Evidence): Need[] | undefined {
  const all = evidence.identities.filter(({ constructs }) => constructs.length > 0);
  const chosen = evidence.replacements.map((replacement) => replacement.identity);
  try {
    return all.includes(identity) ? evidence.objects.needsOf(identity, home, evidence.facts, { all, chosen }) : undefined;
  } catch (error) {
    evidence.fail(error, 'Kubernetes objects');
    return undefined;
  }
}

/** Pod Identity's session tags pass on to any role that is assumed, which the old role's calls may not show. */
function withSessionTags(requests: readonly NeededRequest[]): readonly NeededRequest[] {
  return requests.flatMap((request) => (request.action === 'sts:AssumeRole' ? [request, { ...request, action: 'sts:TagSession' }] : [request]));
}

/** What keeps an identity from being cleared, whatever its requests. */
function doubtsAbout(identity: Principal, evidence: Evidence, isConcerned: boolean): string[] {
  const { unread = [], boundary } = identity.permissions;
  const [unreadBoundary] = boundary?.unread ?? [];
  const absent = evidence.history.events === 0 ? [] : evidence.replacements.filter((replacement) => (
    replacement.identity === identity && !evidence.hasCallsBy(replacement)
  ));
  return [
    ...absent.map(({ old }) => `The trail has no call by ${old}. Check the name and the account, or export another period.`),
    ...isConcerned && unread.length > 0 ? [`The assembly does not hold ${listOf(unread)}. A Deny there would refuse more.`] : [],
    ...isConcerned && unreadBoundary ? [`The assembly does not hold the permissions boundary ${unreadBoundary}, which may refuse more.`] : [],
  ];
}

function coverageOf(identity: Principal, evidence: Evidence, hasObjects: boolean, needed: ReadonlySet<string>): Coverage {
  const histories = evidence.historiesOf(identity);
  const props = unique(identity.constructs.flatMap((construct) => construct.props));
  const sum = (count: (history: CallerHistory) => number): number => histories.reduce((total, history) => total + count(history), 0);
  const calls = sum((history) => history.calls);
  const grants = identity.statements.filter(({ effect }) => effect === 'Allow');
  // A trail's silence says nothing of a prop whose calls it would not show.
  const isTelling = (prop: string): boolean => !NAMING_PROPS.get(prop)?.isScope
    && !grants.some(({ rationale, actions }) => rationale?.prop === prop && (rationale.inverse || actions.some(isUnrecorded)));
  return {
    identity: evidence.app.print(identity.path),
    callers: histories.map(({ name }) => `${name.kind}/${name.name}`),
    calls,
    alreadyDenied: sum(({ denied }) => denied),
    period: periodOf({ from: Math.min(...histories.map(({ from }) => from)), to: Math.max(...histories.map(({ to }) => to)) }),
    hasObjects,
    unusedProps: calls === 0 ? [] : props.filter((prop) => !needed.has(prop) && isTelling(prop)).sort(),
    unrecordedActions: unique(grants.flatMap(({ actions }) => actions)).filter(isUnrecorded).sort(),
  };
}
