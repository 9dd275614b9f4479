import { Holder } from './holders';
import { AppModel, AppResource } from '../../app-model/model';
import { replacePlaceholders } from '../../policy/text';
import { groupBy } from '../../private/maps';
import { unique } from '../../private/words';

/** One holder on both sides, or on one. */
export interface Pair {
  readonly old?: Holder;
  readonly current?: Holder;
}

/** Holders are the same if they are the only ones on their sides to share a key. A holder without that key takes no part. */
type Key = (holder: Holder, isOld: boolean) => unknown[] | false | undefined;

const KEYS: Key[] = [
  // What the app only refers to is known by its name alone: the same import may stand for another role.
  ({ resource, path, stack }) => resource && [path, stack.account],
  ({ resource, path }) => resource && [path],
  ({ name, stack }) => name !== undefined && [name.toLowerCase(), stack.account, stack.stage],
  ({ name, stack }) => name !== undefined && [name.toLowerCase(), stack.account],
  ({ resource }) => resource && deployedAs(resource),
  ({ resource, constructs, stack }) => resource && constructs.length > 0 && [stack.account, stack.stage, constructs.map(({ type }) => type)],
  ({ resource, constructs, stack }) => resource && constructs.length > 0 && [stack.account, constructs.map(({ type }) => type)],
  // One of this library's constructs takes the place of the role that served the same pods, or that had the same trust.
  takenOver(({ principal }) => unique(principal?.pods.map(({ namespace, serviceAccount }) => `${namespace}/${serviceAccount}`) ?? []).sort()),
  takenOver(({ trust }) => trust.map(({ principals, conditions }) => [principals, conditions])),
];

function takenOver(traits: (holder: Holder) => unknown[]): Key {
  return (holder, isOld) => {
    const found = holder.resource && isOld === (holder.constructs.length === 0) ? traits(holder) : [];
    return found.length > 0 && [holder.stack.stage, found];
  };
}

export function pairUp(before: readonly Holder[], after: readonly Holder[]): Pair[] {
  const unpaired = new Set(before);
  const olds = new Map<Holder, Holder>();
  for (const keyOf of KEYS) {
    const keyed = [...unpaired, ...after.filter((holder) => !olds.has(holder))]
      .map((holder) => ({ holder, isOld: unpaired.has(holder), key: keyOf(holder, unpaired.has(holder)) }))
      .filter(({ key }) => key);
    for (const [old, current, ...others] of groupBy(keyed, ({ holder, key }) => [holder.kind, key])) {
      if (old.isOld && current && !current.isOld && others.length === 0) {
        olds.set(current.holder, old.holder);
        unpaired.delete(old.holder);
      }
    }
  }
  return [...after.map((current) => ({ old: olds.get(current), current })), ...[...unpaired].map((old) => ({ old }))];
}

/** What CloudFormation knows a resource by. */
export function deployedAs({ stack, logicalId, type }: AppResource): unknown[] {
  return [stack.account, stack.region, stack.name, logicalId, type];
}

/** Rewrites the old side's references to a construct that has moved, such as `<Iam/Key.Arn>`, as the new side spells them. */
export function followMoves(before: AppModel, after: AppModel, pairs: readonly Pair[]): ((text: string) => string) | undefined {
  const paths = new Map(after.resources.map((resource) => [JSON.stringify(deployedAs(resource)), resource.path]));
  const moves = new Map([
    ...before.resources.map((resource) => [resource.path, paths.get(JSON.stringify(deployedAs(resource)))]),
    ...pairs.map(({ old, current }) => [old?.resource?.path, current?.resource?.path]),
  ].flatMap(([from, to]) => (from === undefined || to === undefined || from === to ? [] : [[from, to]])));

  return moves.size === 0 ? undefined : (text) => replacePlaceholders(text, (found) => {
    const [, start, path, attribute = ''] = /^<(part of |)(.*?)(\.[\w.]+)?>$/.exec(found)!;
    return moves.has(path) ? `<${start}${moves.get(path)}${attribute}>` : found;
  });
}
