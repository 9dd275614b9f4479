import { LinkedStatement } from '../../../app-model/model';
import { DEFEATABLE_TAG_GUARD } from '../../../permissions/findings';
import { ResourceType } from '../../../policy/actions/action-table';
import { confiningDenies, isBounded, isConfined, Use } from '../../../policy/bounds';
import {
  acceptsAnyValue, demands, demandsAbsence, isNegated, isPresenceTest, isTagKeys, readsRequestTags, requestTagOf, resourceTagOf,
} from '../../../policy/conditions';
import { appliesTo, Condition, existsWith, Statement } from '../../../policy/document';
import { findOperator } from '../../../policy/operators';
import { matchesPattern, patternsOverlap } from '../../../policy/patterns';
import { coversEvery, mayMatch } from '../../../policy/resource-types';
import { append } from '../../../private/maps';
import { memoize } from '../../../private/memoize';
import { Holder, Permit, permitsOf } from '../holders';
import { describe, permitRule, Verdict } from '../permit-rule';

/** A tag that a resource must have, with the patterns of which its value must match one. */
interface Guard {
  readonly tag: string;
  readonly values: string[];
}

/** A right to put tags on one type of resource. */
interface Tagger extends Use {
  readonly allow: LinkedStatement;
}

export const defeatableTagGuard = permitRule({
  name: 'DefeatableTagGuard',
  summary: 'A principal can put on any resource the tag that is meant to confine it.',
  explanation: 'A condition on a resource\'s tag protects nothing from a principal that can put that tag on any resource.',
}, (permit, holder) => {
  if (![permit.statement, ...limitsOf(holder)].some(({ conditions }) => conditions.some(({ key }) => resourceTagOf(key) !== undefined))) {
    return [];
  }
  // A risk that the library states must not hide a tagger that the user adds.
  const unstated = defeat(permit, holder, ({ allow }) => !allow.rationale?.findings?.includes(DEFEATABLE_TAG_GUARD));
  return unstated.length > 0 ? unstated : defeat(permit, holder, () => true);
});

/** How some of the holder's rights to tag defeat a permit's guards. */
function defeat(permit: Permit, holder: Holder, counts: (tagger: Tagger) => boolean): Verdict[] {
  const { statement: allow } = permit;
  for (const [form, taggers] of taggersOf(holder)) {
    const action = permit.actions.find(({ resourceTypes }) => resourceTypes.some(({ arns }) => arns[0] === form));
    const { type } = taggers[0];
    const guards = action ? guardsOf({ allow, action, type }, holder) : [];
    const reaching = taggers.filter((tagger) => counts(tagger) && allow.resources.some((entry) => reaches(tagger, entry)));
    const writers = guards.map((guard) => reaching.find((tagger) => canWrite(tagger, guard, holder)));
    if (action && writers[0] && !writers.includes(undefined)) {
      return [{
        detail: writers[0].action.name,
        cause: writers[0].allow.written,
        message: `${describe(permit, action)} is guarded by the tag ${guards.map(({ tag }) => tag).join(' and ')}, but the same principal can put that on any `
          + `${type.name} in reach with ${writers[0].action.name}. `
          + 'Allow tagging only on creation or on resources that have the tag, or exclude it with aws:TagKeys.',
      }];
    }
  }
  return [];
}

/** The statements that can narrow an Allow: the Denies, and all of the boundary. */
const limitsOf = memoize(({ statements, boundary }: Holder): Statement[] => (
  [...statements.filter(({ effect }) => effect === 'Deny'), ...boundary?.statements ?? []]
));

/** The tags that the statement or the boundary demands, and those without which a Deny applies. */
function guardsOf(use: Use, holder: Holder): Guard[] {
  const exemptions = use.allow.resources.flatMap((entry) => (mayMatch(entry, use.type) ? confiningDenies(holder, use, entry) : []));
  const ceilings = holder.boundary?.statements.filter((statement) => statement.effect === 'Allow' && appliesTo(statement, use.action.name)) ?? [];
  return [
    ...demands(use.allow),
    ...[...new Set(exemptions)].flatMap(({ conditions }) => conditions),
    ...ceilings.length === 1 ? demands(ceilings[0]) : [],
  ].flatMap((condition) => {
    const tag = resourceTagOf(condition.key);
    return tag === undefined ? [] : [{ tag, values: acceptsAnyValue(condition) ? ['*'] : condition.values }];
  });
}

/**
 * The rights to put tags on resources that no condition bounds.
 * They go by the form of their type's ARN, which services share: Systems Manager reads the tags that EC2 writes.
 */
const taggersOf = memoize((holder: Holder): Map<string, Tagger[]> => {
  const taggers = new Map<string, Tagger[]>();
  for (const { actions, statement: allow } of holder.statements.flatMap(permitsOf)) {
    for (const action of actions.filter(({ accessLevel, name }) => accessLevel === 'Tagging' && !/:(Untag|Remove|Delete|TagSession)/.test(name))) {
      const isFree = (type: ResourceType): boolean => allow.resources.some((entry) => !isConfined(holder, { allow, action, type }, entry));
      const types = isBounded(allow, action) === false ? action.resourceTypes.filter(isFree) : [];
      types.forEach((type) => append(taggers, type.arns[0], { allow, action, type }));
    }
  }
  return taggers;
});

/** Whether a guarded `Resource` entry stands for many resources, all of which the tagger can tag. */
function reaches({ allow, type }: Use, guarded: string): boolean {
  // A name prefix with request tags is as near to tagging on creation as most services come.
  const isForCreation = allow.conditions.some(({ key }) => readsRequestTags(key));
  return guarded.includes('*') && mayMatch(guarded, type)
    && allow.resources.some((entry) => coversEvery(entry, type) || (!isForCreation && matchesPattern(entry, guarded)));
}

function canWrite({ action, type, allow }: Use, guard: Guard, holder: Holder): boolean {
  // A Deny stops the write if its conditions are aimed at the guard's tag, and it covers all that the tagger can tag.
  const stops = (deny: Statement): boolean => deny.effect === 'Deny' && existsWith(deny, allow) && !deny.hasUnknownConditions
    && deny.conditions.some((condition) => catches(condition, guard))
    && deny.conditions.every((condition) => catches(condition, guard) || sparesOnlyChosen(condition))
    && allow.resources.filter((entry) => mayMatch(entry, type))
      .every((entry) => isConfined({ home: holder.home, statements: [{ ...deny, conditions: [] }] }, { allow, action, type }, entry));
  // Only AWS writes the tags that start with aws:.
  return !/^aws:/i.test(guard.tag) && allow.conditions.every((condition) => permits(condition, guard)) && !limitsOf(holder).some(stops);
}

/** Whether a Deny's condition lets off only new resources, or those that have a tag already. */
function sparesOnlyChosen(condition: Condition): boolean {
  return (isNegated(condition) || demandsAbsence(condition)) && (resourceTagOf(condition.key) !== undefined || /:CreateAction$/i.test(condition.key));
}

/** Whether an Allow's condition can hold for a request that writes the guard's tag. */
function permits(condition: Condition, guard: Guard): boolean {
  if (isTagKeys(condition.key)) {
    // ForAnyValue is content with one listed key, whatever comes with it.
    return isPresenceTest(condition) || findOperator(condition.operator)?.set === 'any'
      || listsTag(condition, guard) !== isNegated(condition);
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
