import { memoize } from '../../../private/memoize';
import { Action, ResourceType } from '../../../policy/actions/action-table';
import { coversEvery, mayMatch } from '../../../policy/arns';
import {
  acceptsAnyValue, demands, demandsAbsence, isNegated, isPresenceTest, isTagKeys, readsRequestTags, requestTagOf, resourceTagOf,
} from '../../../policy/conditions';
import { appliesTo, Condition, Statement } from '../../../policy/document';
import { matchesPattern, patternsOverlap } from '../../../policy/patterns';
import { append } from '../../../template/template';
import { confines, isBounded } from '../bounds';
import { describe, grantRule, Principal } from '../grants';

/** A tag that a resource must have, with the patterns of which its value must match one. */
interface Guard {
  readonly tag: string;
  readonly values: string[];
}

/** A right to put tags on resources of a type, which no condition bounds. */
interface Tagger {
  readonly action: Action;
  readonly type: ResourceType;
  readonly statement: Statement;
}

export const defeatableTagGuard = grantRule(
  'DefeatableTagGuard',
  'A condition on a resource\'s tag protects nothing from a principal that can put that tag on any resource.',
  (grant, principal) => {
    if (![grant.statement, ...principal.denies].some(({ conditions }) => conditions.some(({ key }) => resourceTagOf(key) !== undefined))) {
      return [];
    }
    for (const [form, taggers] of taggersOf(principal)) {
      const action = grant.actions.find(({ resourceTypes }) => resourceTypes.some(({ arns }) => arns[0] === form));
      const { type } = taggers[0];
      const guards = action ? guardsOf(grant.statement, action, type, principal) : [];
      const reaching = taggers.filter((tagger) => grant.statement.resources.some((entry) => reaches(tagger, entry)));
      const writers = guards.map((guard) => reaching.find((tagger) => canWrite(tagger, guard, principal)));
      if (action && writers[0] && !writers.includes(undefined)) {
        return [{
          detail: writers[0].action.name,
          message: `${describe(grant, action)} is guarded by the tag ${guards.map(({ tag }) => tag).join(' and ')}, but the same principal can put that on any `
            + `${type.name} in reach with ${writers[0].action.name}. `
            + 'Allow tagging only on creation or on resources that have the tag, or exclude it with aws:TagKeys.',
        }];
      }
    }
    return [];
  },
);

/** The tags that the statement demands, and those without which a Deny applies. */
function guardsOf(statement: Statement, action: Action, type: ResourceType, principal: Principal): Guard[] {
  const exemptions = principal.denies.filter((deny) => confines(deny, action, type)).flatMap(({ conditions }) => conditions);
  return [...demands(statement), ...exemptions].flatMap((condition) => {
    const tag = resourceTagOf(condition.key);
    return tag === undefined ? [] : [{ tag, values: acceptsAnyValue(condition) ? ['*'] : condition.values }];
  });
}

/** By the form of their type's ARN, which services share: Systems Manager reads the tags that EC2 writes. */
const taggersOf = memoize((principal: Principal): Map<string, Tagger[]> => {
  const taggers = new Map<string, Tagger[]>();
  for (const { actions, statement } of principal.grants) {
    for (const action of actions.filter(({ accessLevel, name }) => accessLevel === 'Tagging' && !/:(Untag|Remove|Delete|TagSession)/.test(name))) {
      action.resourceTypes.filter((type) => !isBounded(statement, action, type, principal))
        .forEach((type) => append(taggers, type.arns[0], { action, type, statement }));
    }
  }
  return taggers;
});

/** Whether a guarded `Resource` entry stands for many resources, all of which the tagger can tag. */
function reaches({ statement, type }: Tagger, guarded: string): boolean {
  // A name prefix with request tags is as near to tagging on creation as most services come.
  const isForCreation = statement.conditions.some(({ key }) => readsRequestTags(key));
  return guarded.includes('*') && mayMatch(guarded, type)
    && statement.resources.some((entry) => coversEvery(entry, type) || (!isForCreation && matchesPattern(entry, guarded)));
}

function canWrite({ action, type, statement }: Tagger, guard: Guard, principal: Principal): boolean {
  const stops = (deny: Statement): boolean => appliesTo(deny, action.name)
    && (deny.notResources.length > 0 || deny.resources.some((entry) => mayMatch(entry, type)))
    && deny.conditions.some((condition) => catches(condition, guard));
  // Only AWS writes the tags that start with aws:.
  return !/^aws:/i.test(guard.tag) && statement.conditions.every((condition) => permits(condition, guard)) && !principal.denies.some(stops);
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
