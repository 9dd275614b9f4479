import { HIDDEN_DEPENDENCIES, HiddenDependency } from '../../../permissions/hidden-dependencies';
import { Action, findAction, isWrite, ResourceType } from '../../../policy/actions/action-table';
import { demands, isPresenceTest, readsRequestTags } from '../../../policy/conditions';
import { appliesTo, Statement } from '../../../policy/document';
import { hasWildcard, matchesAction } from '../../../policy/patterns';
import { mayMatch, shareResource } from '../../../policy/resource-types';
import { hasPlaceholder } from '../../../policy/text';
import { append } from '../../../private/maps';
import { allowsOf, Holder, Permit } from '../holders';
import { describe, permitRule } from '../permit-rule';

const DEPENDENCIES_BY_CALL = new Map<string, HiddenDependency[]>();
HIDDEN_DEPENDENCIES.forEach((dependency) => dependency.calls.forEach((call) => append(DEPENDENCIES_BY_CALL, call.toLowerCase(), dependency)));

export const missingDependency = permitRule({
  name: 'MissingDependency',
  summary: 'A call lacks a permission that AWS checks on its behalf.',
  explanation: 'AWS makes further checks against the caller during some calls, and refuses the call if one fails.',
}, (permit, holder) => (holder.hasUnreadPolicies ? [] : permit.actions).flatMap((call) => (DEPENDENCIES_BY_CALL.get(call.name.toLowerCase()) ?? [])
  .filter(({ when }) => when === 'always' || (when === 'tags-in-call' && mustCarryTags(call, permit.statement, holder)))
  .flatMap(({ needs, when, source }) => needs
    .filter((need) => isCertain(permit, call, need, when) && !allowsOf(holder).some((statement) => supplies(statement, need, call, permit)))
    .map((need) => ({
      detail: need,
      message: `${describe(permit, call)} also needs ${need}${when === 'always' ? '' : ' for the tags that its condition demands'}, `
        + `which the app does not give the principal. Grant it too. (Source: ${source}.)`,
    })))));

/** Whether the policy leaves no way to make the call without tags. */
function mustCarryTags(call: Action, statement: Statement, holder: Holder): boolean {
  const demandsTags = (candidate: Statement): boolean => demands(candidate).some(({ key }) => readsRequestTags(key));
  const offersUntagged = (entry: string): boolean => allowsOf(holder).some((other) => (
    appliesTo(other, call.name) && !demandsTags(other) && other.resources.some((otherEntry) => shareResource(entry, otherEntry))
  ));
  return demandsTags(statement) && !statement.resources.every(offersUntagged);
}

function isCertain({ pattern, statement }: Permit, call: Action, need: string, when: string): boolean {
  const needed = findAction(need);
  if (needed === undefined || isWrite(needed)) {
    // A wildcard takes in calls that nobody means to make, which is no reason to ask for a right such as iam:PassRole.
    return when !== 'always' || !hasWildcard(pattern);
  }
  return call.resourceTypes.some((type) => statement.resources.some((entry) => mayMatch(entry, type)));
}

function supplies(statement: Statement, need: string, call: Action, permit: Permit): boolean {
  const callName = call.name.split(':')[1];
  const names = ({ resources }: Statement, type: ResourceType): boolean => resources.length === 0 || resources.some((entry) => mayMatch(entry, type));
  // The right to tag instances is of no use to a call that creates a volume.
  const tagged = need === 'ec2:CreateTags' ? call.resourceTypes.filter((type) => names(permit.statement, type)) : [];
  const fitsType = tagged.length === 0 || tagged.some((type) => names(statement, type));
  return (appliesTo(statement, need) || statement.actions.some(hasPlaceholder)) && fitsType && demands(statement)
    .filter((condition) => /:CreateAction$/i.test(condition.key) && !isPresenceTest(condition))
    .every(({ values }) => values.some((value) => hasPlaceholder(value) || matchesAction(value, callName)));
}
