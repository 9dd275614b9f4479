import { Change, HolderChanges } from './change';
import { groupBy } from '../../private/maps';

/** A holder's changes, and the holders whose changes differ from them only in some names. */
export interface Folded {
  readonly first: HolderChanges;
  readonly alike: { readonly holder: HolderChanges; readonly swaps: ReadonlyMap<string, string> }[];
}

/** Enough for a stage's account, region, cluster and issuer. With more, a reader would have to work the changes out. */
const MAX_SWAPS = 8;

/** Keeps the time linear where many holders have changes of one shape that do not fold. */
const MAX_CANDIDATES = 8;

const NAMING_MEMBERS = ['resources', 'principals', 'conditions', 'droppedConditions'] as const;
const NAME = /[\w-]+/g;

/** Nothing is hidden by it: each holder's changes follow from the first one's by its swaps. */
export function fold(holders: readonly HolderChanges[]): Folded[] {
  return groupBy(holders, shapeOf).flatMap((sameShape) => {
    const groups: (Folded & { readonly names: string[] })[] = [];
    for (const holder of sameShape) {
      const names = namesIn(holder);
      const found = groups.slice(-MAX_CANDIDATES).map((group) => ({ group, swaps: swapsBetween(group.names, names) })).find(({ swaps }) => swaps);
      if (found) {
        found.group.alike.push({ holder, swaps: found.swaps! });
      } else {
        groups.push({ first: holder, alike: [], names });
      }
    }
    return groups;
  });
}

function shapeOf({ kind, status, migrated, gained, lost }: HolderChanges): unknown {
  const blanked = (change: Change): unknown => (
    { ...change, ...Object.fromEntries(NAMING_MEMBERS.map((member) => [member, change[member].map((text) => text.replace(NAME, 'x'))])) }
  );
  return [kind, status, migrated, gained.map(blanked), lost.map(blanked)];
}

function namesIn({ gained, lost }: HolderChanges): string[] {
  return [...gained, ...lost].flatMap((change) => NAMING_MEMBERS.flatMap((member) => change[member]).join(' ').match(NAME) ?? []);
}

/** What must be swapped, everywhere, to turn one list of names into the other. */
function swapsBetween(from: readonly string[], to: readonly string[]): Map<string, string> | undefined {
  const swaps = new Map(from.flatMap((name, index) => (name === to[index] ? [] : [[name, to[index]]])));
  return swaps.size <= MAX_SWAPS && from.every((name, index) => (swaps.get(name) ?? name) === to[index]) ? swaps : undefined;
}
