import { Atom, atomsOf, includes, includesAction, Scope } from './atoms';
import { Statement } from '../../policy/document';
import { append } from '../../template/template';
import { Identity, titleOf } from '../../app-model/identity';
import { describeCondition, unique } from '../words';

/** Something that an identity has in one assembly and not in the other. */
export interface Change {
  /** `trust` is who may assume a role. `policy` is a managed policy or a group that is defined elsewhere. */
  readonly kind: 'permission' | 'trust' | 'policy' | 'boundary';
  readonly effect: 'Allow' | 'Deny';
  readonly actions: string[];
  /** For `trust`, the principals. For `policy`, and for a whole boundary, its ARN. */
  readonly resources: string[];
  readonly conditions: string[];
  /** Whether the other assembly has these actions too, on other resources or conditions. */
  readonly rescoped: boolean;
  readonly widens: boolean;
  readonly reason: string | null;
  readonly prop: string | null;
}

export interface IdentityChanges {
  readonly path: string;
  readonly title: string;
  /** Where it was in the old assembly, if it has moved. */
  readonly oldPath: string | null;
  readonly status: 'added' | 'removed' | 'changed';
  readonly gained: Change[];
  readonly lost: Change[];
}

/** What each identity gained and lost. Those with no change are left out. */
export function compare(before: readonly Identity[], after: readonly Identity[]): IdentityChanges[] {
  return pairUp(before, after).map(([old, current]): IdentityChanges => {
    const identity = (current ?? old)!;
    return {
      path: identity.path,
      title: titleOf(identity),
      oldPath: old && old.path !== identity.path ? old.path : null,
      status: !old ? 'added' : !current ? 'removed' : 'changed',
      gained: current ? onlyIn(current, old, 'Allow') : [],
      // Nothing is wider for an identity that is gone, unless it lives on outside the assembly.
      lost: old ? onlyIn(old, current, 'Deny').map((change) => ({ ...change, widens: change.widens && (!!current || !old.definedAs) })) : [],
    };
  }).filter(({ gained, lost }) => gained.length + lost.length > 0);
}

/** By path; what is left, by its IAM name; and then by its construct's class, if only one on each side has it. */
function pairUp(before: readonly Identity[], after: readonly Identity[]): [Identity | undefined, Identity | undefined][] {
  const olds = new Set(before);
  const pairs = new Map<Identity, Identity>();
  const keys: ((identity: Identity) => string | undefined)[] = [
    ({ kind, path, account }) => `${kind} ${account} ${path}`,
    ({ kind, path }) => `${kind} ${path}`,
    ({ kind, name, account }) => name && `${kind} ${account} ${name}`,
    ({ components, account }) => components[0] && `${account} ${components.map(({ construct }) => construct)}`,
  ];
  for (const keyOf of keys) {
    const [oldByKey, newByKey] = [[...olds], after.filter((identity) => !pairs.has(identity))].map((identities) => {
      const byKey = new Map<string | undefined, Identity[]>();
      identities.forEach((identity) => append(byKey, keyOf(identity), identity));
      return byKey;
    });
    for (const [key, [current, ...others]] of newByKey) {
      const matches = oldByKey.get(key);
      if (key !== undefined && others.length === 0 && matches?.length === 1) {
        pairs.set(current, matches[0]);
        olds.delete(matches[0]);
      }
    }
  }
  return [
    ...after.map((current): [Identity | undefined, Identity] => [pairs.get(current), current]),
    ...[...olds].map((old): [Identity, undefined] => [old, undefined]),
  ];
}

/** What `identity` has beyond `other`. `widening` is the effect for which that is a widening. */
function onlyIn(identity: Identity, other: Identity | undefined, widening: Change['effect']): Change[] {
  const whole = (kind: Change['kind'], effect: Change['effect'], arn: string): Change => (
    { kind, effect, actions: [], resources: [arn], conditions: [], rescoped: false, widens: effect === widening, reason: null, prop: null }
  );
  const { boundary } = identity;
  return [
    ...statementsOnlyIn('trust', identity.trust, other?.trust ?? [], widening),
    ...statementsOnlyIn('permission', identity.grants, other?.grants ?? [], widening),
    ...unique(identity.outsidePolicies).filter((arn) => !other?.outsidePolicies.includes(arn)).map((arn) => whole('policy', 'Allow', arn)),
    ...!boundary ? [] : boundary.arn === other?.boundary?.arn
      ? statementsOnlyIn('boundary', boundary.statements, other.boundary.statements, widening)
      : [whole('boundary', 'Deny', boundary.arn)],
  ];
}

function statementsOnlyIn(kind: Change['kind'], statements: readonly Statement[], others: readonly Statement[], widening: Change['effect']): Change[] {
  const otherAtoms = others.flatMap(atomsOf);
  return statements.flatMap((statement) => {
    const byAction = new Map<string, Atom[]>();
    atomsOf(statement).forEach((atom) => append(byAction, describeScope(atom.action), atom));

    // Actions with the same story share a change.
    const changes = new Map<string, Change>();
    for (const [action, atoms] of byAction) {
      const rivals = otherAtoms.filter((rival) => rival.statement.effect === statement.effect && includesAction(rival, atoms[0]));
      const extra = atoms.filter((atom) => !rivals.some((rival) => includes(rival, atom)));
      if (extra.length > 0) {
        const { effect, rationale } = extra[0].statement;
        const { reason = null, prop = null } = rationale ?? {};
        const resources = unique(extra.map(({ target }) => describeScope(target)));
        const story = { resources, conditions: conditionsOf(extra), rescoped: rivals.length > 0 };
        const key = JSON.stringify(story);
        const actions = [...changes.get(key)?.actions ?? [], action];
        changes.set(key, { kind, effect, actions, ...story, widens: effect === widening, reason, prop });
      }
    }
    return [...changes.values()];
  });
}

/** Atoms of one statement have the same tests in the same order, so their values can be put together again. */
function conditionsOf(atoms: readonly Atom[]): string[] {
  return atoms[0].conditions.map((condition, index) => (
    describeCondition({ ...condition, values: unique(atoms.flatMap(({ conditions }) => conditions[index].values)) })
  ));
}

function describeScope(scope: Scope): string {
  return typeof scope === 'string' ? scope : `all but ${scope.except.join(', ')}`;
}
