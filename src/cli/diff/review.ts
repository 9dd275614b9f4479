import { Change, Comparison, HolderChanges, isWidened, Restoration, Uncompared } from './change';
import { fold, Folded } from './fold';
import { groupBy } from '../../private/maps';
import { counted, listOf, unique } from '../../private/words';

/** A line of the review. Its tone is for the format to show. */
export interface Line {
  readonly text: string;
  readonly tone?: 'title' | 'wider' | 'narrower' | 'doubt';
}

/** The lines about one holder and those like it, or about what was not compared. */
export interface Section {
  readonly widens: boolean;
  readonly lines: Line[];
}

/** Lost actions, and the advice that gives them back. */
interface Loss {
  readonly actions: string;
  readonly props: string;
}

/** Some AWS managed policies have thousands of actions. `--json` has them all. */
const MAX_ACTIONS = 60;
const MAX_ACTIONS_OF_MANAGED_POLICY = 8;

/** The widened holders come first. */
export function reviewSections({ identities }: Comparison): Section[] {
  return fold(identities).map((folded) => ({ widens: isWidened(folded.first), lines: describeHolder(folded) }))
    .sort((a, b) => Number(b.widens) - Number(a.widens));
}

export function summaryOf({ identities, uncompared }: Comparison): string {
  const others = identities.filter(({ kind }) => ['policy', 'resource', 'identity-provider'].includes(kind)).length;
  const subjects = [
    ...identities.length > others ? [counted(identities.length - others, 'identity', 'identities')] : [],
    ...others > 0 ? [counted(others, 'other resource')] : [],
  ];
  const doubts = uncompared.filter(({ widens }) => widens).length;
  const isUnsure = uncompared.some(({ status }) => status !== 'same');
  const start = identities.length > 0
    ? `${listOf(subjects)} changed, ${identities.filter(isWidened).length || 'none'} widened.`
    : `No change in what ${isUnsure ? 'could be compared' : 'is granted'}.`;
  return [
    ...migrationSummary(identities.filter(({ migrated }) => migrated)),
    start,
    ...doubts > 0 ? [`${counted(doubts, 'change')} to a grant could not be compared, and may widen it.`] : [],
  ].join(' ');
}

function migrationSummary(migrated: readonly HolderChanges[]): string[] {
  const count = (side: 'gained' | 'lost', rescoped: boolean): number => unique(migrated.flatMap((holder) => holder[side])
    .filter((change) => change.kind === 'permission' && change.effect === 'Allow' && change.rescoped === rescoped)
    .flatMap(({ actions }) => actions)).length;
  return migrated.length === 0 ? [] : [
    `The move to this library drops ${counted(count('lost', false), 'action')}, narrows ${count('lost', true)}, adds ${count('gained', false)}, `
    + `and allows ${count('gained', true)} in some case that the old policies did not.`,
  ];
}

function describeHolder({ first, alike }: Folded): Line[] {
  const isTakenOver = (change: Change): boolean => first.migrated && change.kind === 'permission' && change.effect === 'Allow';
  const title = ({ title: text, status, oldPath }: HolderChanges): string => (
    `${text}${status === 'changed' ? '' : `, ${status}`}${oldPath === null ? '' : `, was ${oldPath}`}`
  );
  const fromAws = (change: Change): boolean => change.managedPolicy !== null && change.kind !== 'boundary' && change.effect === 'Allow';
  const isRebound = (change: Change): boolean => isTakenOver(change) && change.reason !== null && change.droppedConditions.length > 0;
  return [
    { text: title(first), tone: 'title' },
    ...describeTakeover(first.lost.filter(isTakenOver)),
    ...groupBy(first.gained.filter(fromAws), ({ managedPolicy }) => managedPolicy).flatMap(describeManagedPolicy),
    ...first.gained.filter((change) => !fromAws(change) && !isRebound(change)).flatMap((change) => describeChange(change, '+ gained')),
    ...groupBy(first.gained.filter(isRebound), ({ droppedConditions, widens }) => [droppedConditions, widens]).flatMap(describeRebound),
    ...first.lost.filter((change) => !isTakenOver(change)).flatMap((change) => describeChange(change, '- lost')),
    ...alike.map(({ holder, swaps }): Line => ({
      text: `${title(holder)}: the same${swaps.size > 0 ? `, with ${listOf([...swaps].map(([from, to]) => `${to} for ${from}`), 'and', swaps.size)}` : ''}`,
      tone: 'title',
    })),
  ];
}

function describeChange(change: Change, verb: string): Line[] {
  const { kind, effect, actions, resources, principals, conditions, droppedConditions, rescoped, widens, reason, prop, restoredBy } = change;
  const conditional = conditions.map((condition) => `if ${condition}`);
  if (actions.length === 0) {
    return entry(`${verb} ${kind === 'policy' || kind === 'boundary' ? `the ${kind} ` : ''}${resources[0]}`, widens, conditional);
  }
  const where = kind === 'trust' ? ' in its trust policy' : kind === 'boundary' ? ' in its boundary' : '';
  const isHeldBack = verb.startsWith('+') && effect === 'Allow' && !widens && kind !== 'resource-policy';
  return entry(`${verb} ${rescoped ? 'part of ' : ''}${effect === 'Deny' ? 'a Deny of ' : ''}${actionList(actions)}${where}`, widens, [
    ...principals.map((principal) => `for ${principal}`),
    ...resources.map((resource) => `${kind === 'trust' ? 'by' : 'on'} ${resource}`),
    ...conditional,
    ...droppedConditions.map((condition) => `no longer only if ${condition}`),
    ...isHeldBack ? ['but a Deny or the boundary holds it back'] : [],
    ...reason === null ? [] : [`why: ${reason}${prop === null ? '' : ` (prop ${prop})`}`],
    ...restoredBy.length > 0 ? [`to get it back: ${advice(restoredBy)}`] : [],
  ]);
}

function describeManagedPolicy(changes: Change[]): Line[] {
  const actions = listOf(changes.flatMap((change) => change.actions), 'and', MAX_ACTIONS_OF_MANAGED_POLICY);
  return entry(`+ gained the policy ${changes[0].managedPolicy}`, changes.some(({ widens }) => widens), actions ? [`which adds ${actions}`] : []);
}

/** What a construct of this library holds to other conditions than the copied policy did. */
function describeRebound(changes: Change[]): Line[] {
  const [{ droppedConditions, conditions, widens }] = changes;
  return entry(`+ gained part of ${actionList(unique(changes.flatMap(({ actions }) => actions)))}`, widens, [
    ...droppedConditions.map((condition) => `no longer only if ${condition}`),
    ...conditions.filter((condition) => changes.every((change) => change.conditions.includes(condition))).map((condition) => `but only if ${condition}`),
  ]);
}

/**
 * Nearly every action of a copied policy is narrowed, and how wide it was is of little interest.
 * So these are listed by what gives them back, and those that are gone altogether first.
 */
function describeTakeover(lost: readonly Change[]): Line[] {
  const byAction = groupBy(lost.flatMap((change) => change.actions.map((action) => ({ ...change, action }))), ({ action }) => action.toLowerCase())
    .map((same) => ({ action: same[0].action, rescoped: same[0].rescoped, props: advice(same.flatMap(({ restoredBy }) => restoredBy)) }));
  const groups = (rescoped: boolean): Loss[] => groupBy(byAction.filter((item) => item.rescoped === rescoped), ({ props }) => props)
    .map((same) => ({ actions: actionList(same.map(({ action }) => action).sort()), props: same[0].props }))
    .sort((a, b) => Number(a.props === '') - Number(b.props === ''));
  return [
    ...groups(false).flatMap(({ actions, props }) => entry(`- lost ${actions}`, false, [props ? `to get it back: ${props}` : 'no prop gives it back'])),
    ...groups(true).flatMap(({ actions, props }) => entry(`- lost part of ${actions}`, false, [props ? `to get more of it back: ${props}` : 'no prop widens it'])),
  ];
}

function advice(restorations: readonly Restoration[]): string {
  const props = (inverse: boolean): string[] => unique(restorations.filter((item) => item.inverse === inverse).map(({ prop }) => prop)).sort();
  return [false, true].filter((inverse) => props(inverse).length > 0)
    .map((inverse) => `${inverse ? 'leave out' : 'set'} ${listOf(props(inverse), 'or', Infinity)}`).join(', or ');
}

function actionList(actions: readonly string[]): string {
  return actions.length > MAX_ACTIONS ? listOf(actions, 'and', MAX_ACTIONS) : actions.join(', ');
}

function entry(text: string, widens: boolean, details: readonly string[]): Line[] {
  return [{ text: `  ${text}`, tone: widens ? 'wider' : 'narrower' }, ...details.map((detail) => ({ text: `      ${detail}` }))];
}

/** What changed comes first. The same thing in several places is one line. */
export function describeUncompared(uncompared: readonly Uncompared[]): Line[] {
  const sorted = [...uncompared].sort((a, b) => Number(a.status === 'same') - Number(b.status === 'same'));
  const lines = groupBy(sorted, ({ what, status }) => [what, status]).map((same): Line => {
    const [{ what, status }] = same;
    const text = `${what}, in ${listOf(same.map(({ path }) => path))}`;
    return status === 'same' ? { text: `    ${text}` } : { text: `  ! ${status}: ${text}`, tone: 'doubt' };
  });
  return lines.length === 0 ? [] : [{ text: 'Not compared', tone: 'title' }, ...lines];
}
