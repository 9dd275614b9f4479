import { HIDDEN_DEPENDENCIES, HiddenDependency } from '../../../permissions/hidden-dependencies';
import { Action, findAction, isWrite, ResourceType } from '../../../policy/actions/action-table';
import { mayMatch, shareResource } from '../../../policy/arns';
import { demands, isPresenceTest, readsRequestTags } from '../../../policy/conditions';
import { appliesTo, Statement } from '../../../policy/document';
import { hasWildcard, matchesAction } from '../../../policy/patterns';
import { hasPlaceholder } from '../../../policy/text';
import { append } from '../../../template/template';
import { describe, Grant, grantRule, Principal } from '../grants';

const DEPENDENCIES_BY_CALL = new Map<string, HiddenDependency[]>();
HIDDEN_DEPENDENCIES.forEach((dependency) => dependency.calls.forEach((call) => append(DEPENDENCIES_BY_CALL, call.toLowerCase(), dependency)));

export const missingDependency = grantRule(
  'MissingDependency',
  'AWS makes further checks against the caller during some calls, and refuses the call if one fails.',
  (grant, principal) => (principal.hasUnseenPolicies ? [] : grant.actions).flatMap((call) => (DEPENDENCIES_BY_CALL.get(call.name.toLowerCase()) ?? [])
    .filter(({ when }) => when === 'always' || (when === 'tags-in-call' && mustCarryTags(call, grant.statement, principal)))
    .flatMap(({ needs, when, source }) => needs
      .filter((need) => isCertain(grant, call, need, when) && !principal.allows.some((statement) => supplies(statement, need, call, grant)))
      .map((need) => ({
        detail: need,
        message: `${describe(grant, call)} also needs ${need}${when === 'always' ? '' : ' for the tags that its condition demands'}, `
          + `which this template does not give the principal. Grant it too. (Source: ${source}.)`,
      })))),
);

/** Whether the policy leaves no way to make the call without tags. */
function mustCarryTags(call: Action, statement: Statement, principal: Principal): boolean {
  const demandsTags = (candidate: Statement): boolean => demands(candidate).some(({ key }) => readsRequestTags(key));
  const offersUntagged = (entry: string): boolean => principal.allows.some((other) => (
    appliesTo(other, call.name) && !demandsTags(other) && other.resources.some((otherEntry) => shareResource(entry, otherEntry))
  ));
  return demandsTags(statement) && !statement.resources.every(offersUntagged);
}

function isCertain({ pattern, statement }: Grant, call: Action, need: string, when: string): boolean {
  const needed = findAction(need);
  if (needed === undefined || isWrite(needed)) {
    // A wildcard takes in calls that nobody means to make, which is no reason to ask for a right such as iam:PassRole.
    return when !== 'always' || !hasWildcard(pattern);
  }
  return call.resourceTypes.some((type) => statement.resources.some((entry) => mayMatch(entry, type)));
}

function supplies(statement: Statement, need: string, call: Action, grant: Grant): boolean {
  const callName = call.name.split(':')[1];
  const names = ({ resources }: Statement, type: ResourceType): boolean => resources.length === 0 || resources.some((entry) => mayMatch(entry, type));
  // The right to tag instances is of no use to a call that creates a volume.
  const tagged = need === 'ec2:CreateTags' ? call.resourceTypes.filter((type) => names(grant.statement, type)) : [];
  const fitsType = tagged.length === 0 || tagged.some((type) => names(statement, type));
  return (appliesTo(statement, need) || statement.actions.some(hasPlaceholder)) && fitsType && demands(statement)
    .filter((condition) => /:CreateAction$/i.test(condition.key) && !isPresenceTest(condition))
    .every(({ values }) => values.some((value) => hasPlaceholder(value) || matchesAction(value, callName)));
}
