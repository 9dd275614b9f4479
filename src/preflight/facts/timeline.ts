import { append, remembered } from '../../private/maps';

/** Things that happened, added in any order and looked up by time. */
export class Timeline<Item extends { readonly time: number }> {
  private readonly items: Item[] = [];
  private isSorted = true;

  /** @param tieBreak orders the items of one second */
  constructor(private readonly tieBreak: (a: Item, b: Item) => number = () => 0) {}

  public add(item: Item): void {
    this.items.push(item);
    this.isSorted = false;
  }

  public get all(): readonly Item[] {
    if (!this.isSorted) {
      this.items.sort((a, b) => (a.time === b.time ? this.tieBreak(a, b) : a.time - b.time));
      this.isSorted = true;
    }
    return this.items;
  }

  public get times(): number[] {
    return this.all.map(({ time }) => time);
  }

  /** The last item up to a time, and the first after it. */
  public around(time: number): { last?: Item; next?: Item } {
    const count = countWhile(this.all, (item) => item.time <= time);
    return { last: this.all[count - 1], next: this.all[count] };
  }
}

/** How many items pass a test that holds for the start of the list and not for the rest. */
export function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    [low, high] = test(items[middle]) ? [middle + 1, high] : [low, middle];
  }
  return low;
}

/** The timeline under a key, which is begun if there is none. */
export function timelineIn<Item extends { readonly time: number }>(
  timelines: Map<string, Timeline<Item>>, key: string, tieBreak?: (a: Item, b: Item) => number,
): Timeline<Item> {
  return remembered(timelines, key, () => new Timeline(tieBreak));
}

/** Parts times into runs during which nothing changes. The second of a change is a run of its own. Both lists are in order. */
export function splitAt(times: number[], changes: readonly number[]): number[][] {
  if (changes.length === 0 || times.length === 1) {
    return [times];
  }
  const runs = new Map<number, number[]>();
  times.forEach((time) => append(runs, countWhile(changes, (change) => change < time) + countWhile(changes, (change) => change <= time), time));
  return [...runs.values()];
}
