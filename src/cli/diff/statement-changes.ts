import { Change, ChangeKind, describeClause, Restoration, toChange } from './change';
import { Side, Traced } from './side';
import { describeCondition } from '../../policy/conditions';
import { PrincipalEntry } from '../../policy/document';
import { groupBy } from '../../private/maps';
import { unique } from '../../private/words';

/** What is made of one part that a side has beyond the other. */
export interface Judge {
  readonly isGain?: boolean;
  widens(part: Traced): boolean;
  restoredBy?(part: Traced): Restoration[];
}

/** What one side has beyond the other. Actions with the same story share a change. */
export function statementChanges(kind: ChangeKind, side: Side, other: Side, judge: Judge): Change[] {
  const parts = side.beyond(other).map((part) => ({ part, action: entries(part.actions, part.notActions)[0], widens: judge.widens(part) }));
  const positions = new Map([...side.allows, ...side.denies].map(({ source }, index) => [source, index]));
  const changes = groupBy(parts, ({ part, action, widens }) => [positions.get(part.source), action, widens]).map((same) => {
    const [{ part: first, action, widens }] = same;
    const all = (describe: (part: Traced) => string[]): string[] => unique(same.flatMap(({ part }) => describe(part)));
    const principals = all((part) => entries(part.principals.map(describePrincipal), part.notPrincipals.map(describePrincipal)));
    const { policy, rationale } = first.source;
    return toChange(kind, {
      effect: first.effect,
      actions: [action],
      ...kind === 'trust' ? { resources: principals } : { resources: all((part) => entries(part.resources, part.notResources)), principals },
      conditions: conditionsOf(same.map(({ part }) => part)),
      droppedConditions: judge.isGain && first.effect === 'Allow' ? all((part) => other.allowed.unmetBy(part).map(describeCondition)) : [],
      rescoped: other.hasActionOf(first),
      widens,
      managedPolicy: policy.origin === 'aws' ? policy.path : null,
      reason: rationale?.reason ?? null,
      prop: rationale?.prop ?? null,
      restoredBy: groupBy(same.flatMap(({ part }) => judge.restoredBy?.(part) ?? []), (restoration) => restoration).map(([one]) => one),
    });
  });
  return groupBy(changes, (change) => ({ ...change, actions: undefined }))
    .map((same) => ({ ...same[0], actions: unique(same.flatMap(({ actions }) => actions)) }));
}

function entries(listed: readonly string[], excluded: readonly string[]): string[] {
  return excluded.length > 0 ? [`all but ${excluded.join(', ')}`] : [...listed];
}

function describePrincipal({ type, id }: PrincipalEntry): string {
  return id === '*' ? id : `${type} ${id}`;
}

/** Parts of one statement have the same tests in the same order, so their values can be put together again. */
function conditionsOf(parts: readonly Traced[]): string[] {
  const [{ conditions, onlyIf = [] }] = parts;
  return [
    ...conditions.map((condition, index) => (
      describeCondition({ ...condition, values: unique(parts.flatMap((part) => part.conditions[index].values)) })
    )),
    ...onlyIf.map(describeClause),
  ];
}
