import { countWhile } from './timeline';
import { UNTOLD } from '../need';
import { Tags } from '../requests';

/** A point in a trail. */
export interface Moment {
  /** In milliseconds. CloudTrail gives whole seconds. */
  readonly time: number;
  /** The role or user that made the call. */
  readonly caller: string;
}

/** A call that wrote tags. */
export interface TagChange extends Moment {
  readonly kind: 'create' | 'tag' | 'untag';
  /** For `untag`, a value that is not empty removes the tag only if it has that value. */
  readonly tags: Tags;
  /** Whether the resource has no other tags afterwards. */
  readonly isWhole: boolean;
}

/** What is known of a resource's tags. */
export interface KnownTags {
  /** With `null` for a tag that it is known not to have. */
  readonly tags: ReadonlyMap<string, string | null>;
  /** Whether it has no others. */
  readonly isWhole: boolean;
}

/** Within one second, the order in which calls can succeed. Any other call comes after the tagging. */
const ORDER = { create: 0, tag: 1, use: 2, untag: 3 };

const NOTHING_KNOWN: KnownTags = { tags: new Map(), isWhole: false };

/** The tags of one resource over time. */
export class TagHistory {
  private readonly changes: readonly TagChange[];
  /** What was known after each change. */
  private readonly states: KnownTags[] = [];
  /** For each caller and key, the position of its last change. */
  private readonly lastChanges = new Map<string, Map<string, number>>();

  /** @param today what an inventory shows */
  constructor(changes: readonly TagChange[], private readonly today?: Tags) {
    this.changes = [...changes].sort((a, b) => a.time - b.time || ORDER[a.kind] - ORDER[b.kind]);
    this.changes.forEach((change, index) => {
      this.states.push(applied(this.states[index - 1] ?? NOTHING_KNOWN, change));
      const own = this.lastChanges.get(change.caller) ?? new Map<string, number>();
      Object.keys(change.tags).forEach((key) => own.set(key, index));
      this.lastChanges.set(change.caller, own);
    });
  }

  public get times(): number[] {
    return this.changes.map(({ time }) => time);
  }

  /**
   * The tags that a call met, or with no call those of today. An inventory overrules the trail, so that tagging a resource cures
   * a refusal. It does not for a tag that the caller itself went on to change: it will meet the next resource as it met this one.
   *
   * @param isTagging whether the call itself changes tags, so that those of its second are not yet there
   */
  public at(call?: Moment, isTagging = false): KnownTags {
    const place = isTagging ? ORDER.tag : ORDER.use;
    const count = countWhile(this.changes, ({ time, kind }) => !call || time < call.time || (time === call.time && ORDER[kind] < place));
    const before = this.states[count - 1] ?? NOTHING_KNOWN;
    if (this.today === undefined) {
      return before;
    }
    const tags = new Map<string, string | null>(Object.entries(this.today));
    for (const [key, index] of (call && this.lastChanges.get(call.caller)) ?? []) {
      if (index >= count && (before.isWhole || before.tags.has(key))) {
        tags.set(key, before.tags.get(key) ?? null);
      } else if (index >= count && this.changes[index].kind === 'untag') {
        tags.set(key, UNTOLD);
      }
    }
    return { tags, isWhole: true };
  }
}

function applied(before: KnownTags, { kind, tags, isWhole }: TagChange): KnownTags {
  const isKept = (key: string, value: string): boolean => kind === 'untag' && value !== '' && (before.tags.get(key) ?? value) !== value;
  const written = Object.entries(tags).filter(([key, value]) => !isKept(key, value))
    .map(([key, value]): [string, string | null] => [key, kind === 'untag' ? null : value]);
  if (isWhole) {
    return { tags: new Map(written), isWhole };
  }
  return written.every(([key, value]) => before.tags.get(key) === value) ? before : { ...before, tags: new Map([...before.tags, ...written]) };
}
