import { nameOf, Offer, offersOf } from './catalogue';
import { Cause, Diagnosis, NamedDenial, nextStep, POLICY_OWNER, props, shown } from './diagnosis';
import { hiddenBehind, linkedServiceOf } from './hidden';
import { actionTableDate, findAction, isUnscopable } from '../../policy/actions/action-table';
import { requestTagOf } from '../../policy/conditions';
import { shellWord } from '../../private/shell';
import { listOf, unique } from '../../private/words';

/** What the library's own permission sets say about a denial, when the caller's policies are not at hand. */
export function fromCatalogue(denial: NamedDenial): Diagnosis {
  const { action, resource, policyType, context } = denial;
  const known = findAction(action);
  if (!known) {
    return {
      cause: 'unknown',
      why: [`AWS's list of actions, as of ${actionTableDate()}, has no ${action}. The line may be cut short, or the action is newer.`],
      who: POLICY_OWNER,
      how: [nextStep(denial)],
    };
  }
  const offers = likelyOffers(denial);
  const statements = offers.flatMap((offer) => offer.statements);
  const entries = offers.map(({ entry }) => entry);
  const hidden = hiddenBehind(denial, (call) => entries.length === 0 || offersOf(call).some(({ entry }) => entries.includes(entry)));
  // AWS words a missing action, a resource that is not listed and a failed condition alike. Only an action with nothing to scope is clear.
  const hasNoScope = statements.every(({ conditionKeys }) => !conditionKeys)
    && (isUnscopable(known) || (!resource?.startsWith('arn:') && statements.length > 0 && statements.every(({ anyResource }) => anyResource)));
  const isCreation = action === 'iam:CreateServiceLinkedRole';
  // People who grant a read that AWS makes for them do not scope it, unlike tagging or passing a role.
  const isHidden = hidden?.isCertain && (hasNoScope || isCreation || /:(Describe|Get)/.test(action));
  const cause: Cause = isHidden ? 'hidden-dependency' : hasNoScope && policyType !== 'other' ? 'missing-action' : 'unknown';
  const keys = unique(statements.flatMap(({ conditionKeys }) => conditionKeys ?? []));
  const tags = Object.keys(context ?? {}).flatMap((key) => /^\w+:(?:resource|request)tag\/(.+)/.exec(key)?.[1] ?? []);

  return {
    cause,
    why: [
      cause === 'unknown'
        ? `The log cannot tell whether the caller lacks ${action}, has it for other resources, or failed a condition such as a tag.`
        : `No policy of the caller allows ${action}.`,
      ...hidden ? [hidden.sentence] : [],
      ...policyType === undefined || policyType === 'other' ? ['The message names no kind of policy, so a boundary or an SCP is possible too.'] : [],
      ...context ? [tags.length > 0 ? `The request and its resource had only these tags: ${listOf(tags.map(shown), 'and', 8)}.` : 'The request had no tags.'] : [],
    ],
    who: POLICY_OWNER,
    how: [
      ...isCreation ? [createLinkedRole(linkedServiceOf(denial))] : [],
      ...offers.length > 0 ? describeOffers(action, offers) : [
        `No construct of this library needs ${action}. If the caller should make this call, add that one action to its policy`
        + `${hasNoScope ? '' : `, for ${resource && !resource.includes('*') ? resource : 'the resources that it works on'}`}.`,
        'For a workload of your own, the construct WorkloadRole writes a role from a list of permissions.',
      ],
      ...cause === 'unknown' && keys.length > 0 && offers.length <= 2 ? [`Compare the request with the policy's conditions. The library's own statements test ${listOf(keys.map(shown))}.`] : [],
      ...cause === 'unknown' && offers.length === 1 && keys.some(requestTagOf) && entries[0].clusterValues.length > 0
        ? [`The controller tags what it creates with the name in the Helm value ${props(entries[0].clusterValues)}, so check that first.`] : [],
      ...action === 'iam:CreateRole' ? ['An account may admit only roles with a certain boundary or path: see the props `permissionsBoundary` and `path`.'] : [],
      ...cause === 'unknown' && !context && (denial.encodedMessage !== undefined || resource === undefined) ? [nextStep(denial)] : [],
    ],
  };
}

export function createLinkedRole(service: string | undefined): string {
  return 'An administrator can create the service-linked role once for the account: '
    + `\`aws iam create-service-linked-role --aws-service-name ${shellWord(service ?? 'SERVICE')}\`.`;
}

/** Which constructs grant an action, and through which props. */
export function describeOffers(action: string, offers: readonly Offer[]): string[] {
  const names = offers.map(({ entry, statements }) => {
    const all = unique([...statements.flatMap(({ prop }) => prop ?? []), ...entry.decidedBy[action] ?? []]);
    // Long lists of props for several constructs would say nothing.
    return all.length === 0 || (all.length > 2 && offers.length > 1) ? nameOf(entry) : `${nameOf(entry)} (see ${props(all)})`;
  });
  const reasons = unique(offers.flatMap(({ statements }) => statements.map(({ reason }) => reason)));
  return [`This library grants ${action} in ${listOf(names, 'and', 6)}.`, ...reasons.length === 1 ? reasons : []];
}

/** The components that grant the action. If the principal's name or the user agent holds the name of some, as `prod-karpenter` does, only those. */
export function likelyOffers(denial: NamedDenial): readonly Offer[] {
  const { action, principal = '', userAgent = '' } = denial;
  const squeezed = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
  const linkedService = linkedServiceOf(denial);
  const offers = offersOf(action)
    .map((offer) => ({ ...offer, statements: offer.statements.filter((each) => !linkedService || each.linkedService === linkedService) }))
    .filter(({ statements }) => statements.length > 0);
  const named = offers.filter(({ entry }) => entry.constructs.some((name) => (
    squeezed(`${principal} ${userAgent}`).includes(squeezed(name.replace(/(Driver|Instance)?(Role|User)$/, '')))
  )));
  return named.length > 0 ? named : offers;
}
