import { Action, ResourceType } from '../../actions/action-table';
import { memoize } from '../../memoize';
import { mayMatch } from '../../policy/arns';
import { acceptsAnyValue, demands, demandsAbsence, isNegated, isPresenceTest, isTagKeys, requestTagOf, resourceTagOf } from '../../policy/conditions';
import { Condition, Statement } from '../../policy/document';
import { matchesPattern, patternsOverlap } from '../../policy/patterns';
import { isUnbounded } from '../bounds';
import { appliesTo, describe, grantRule, Principal } from '../grants';

/** A tag that a resource must have, with the patterns of which its value must match one. */
interface Guard {
  readonly tag: string;
  readonly values: string[];
}

/** A right to put tags on every resource of a type. */
interface Tagger {
  readonly action: Action;
  readonly type: ResourceType;
  readonly statement: Statement;
}

export const defeatableTagGuard = grantRule(
  'DefeatableTagGuard',
  'A condition on a resource\'s tag protects nothing from a principal that can put that tag on any resource.',
  (grant, principal) => {
    const guards = guardsOf(grant.statement);
    // Only AWS writes the tags that start with aws:.
    if (guards.length === 0 || guards.some(({ tag }) => /^aws:/i.test(tag))) {
      return [];
    }
    for (const tagger of taggersOf(principal).filter((candidate) => guards.every((guard) => canWrite(candidate, guard, principal)))) {
      const action = grant.actions.find(({ resourceTypes }) => resourceTypes.some(({ arns }) => arns[0] === tagger.type.arns[0]));
      if (action && grant.statement.resources.some((entry) => entry.includes('*') && mayMatch(entry, tagger.type))) {
        return [{
          detail: tagger.action.name,
          message: `${describe(grant, action)} is guarded by the tag ${guards.map(({ tag }) => tag).join(' and ')}, but the same principal can put that on any `
            + `${tagger.type.name} with ${tagger.action.name}. Allow tagging only on creation or on resources that have the tag, or exclude it with aws:TagKeys.`,
        }];
      }
    }
    return [];
  },
);

function guardsOf(statement: Statement): Guard[] {
  return demands(statement).flatMap((condition) => {
    const tag = resourceTagOf(condition.key);
    return tag === undefined ? [] : [{ tag, values: acceptsAnyValue(condition) ? ['*'] : condition.values }];
  });
}

const taggersOf = memoize((principal: Principal): Tagger[] => principal.grants.flatMap(({ actions, statement }) => actions
  .filter(({ accessLevel, name }) => accessLevel === 'Tagging' && !/:(Untag|Remove|Delete|TagSession)/.test(name))
  .flatMap((action) => action.resourceTypes
    .filter((type) => isUnbounded(statement, action, type, principal))
    .map((type) => ({ action, type, statement })))));

function canWrite({ action, statement }: Tagger, guard: Guard, principal: Principal): boolean {
  return statement.conditions.every((condition) => permits(condition, guard))
    && !principal.denies.some((deny) => appliesTo(deny, action.name) && deny.conditions.some((condition) => catches(condition, guard)));
}

/** Whether an Allow's condition can hold for a request that writes the guard's tag. */
function permits(condition: Condition, guard: Guard): boolean {
  if (isTagKeys(condition.key)) {
    // ForAnyValue is content with one listed key, whatever comes with it.
    return isPresenceTest(condition) || /^ForAnyValue/i.test(condition.operator) || listsTag(condition, guard) !== isNegated(condition);
  }
  if (!readsTag(condition, guard)) {
    return true;
  }
  if (isPresenceTest(condition)) {
    return !demandsAbsence(condition);
  }
  return isNegated(condition)
    ? !guard.values.every((value) => condition.values.some((banned) => matchesPattern(banned, value)))
    : guard.values.some((value) => condition.values.some((allowed) => patternsOverlap(allowed, value)));
}

/** Whether a Deny's condition is aimed at requests that write the guard's tag. */
function catches(condition: Condition, guard: Guard): boolean {
  return isTagKeys(condition.key)
    ? !isPresenceTest(condition) && listsTag(condition, guard) !== isNegated(condition)
    : readsTag(condition, guard) && permits(condition, guard);
}

function listsTag({ values }: Condition, { tag }: Guard): boolean {
  return values.some((pattern) => matchesPattern(pattern.toLowerCase(), tag.toLowerCase()));
}

function readsTag({ key }: Condition, { tag }: Guard): boolean {
  return requestTagOf(key)?.toLowerCase() === tag.toLowerCase();
}
