import { append } from '../../private/maps';
import { UNTOLD } from '../need';
import { fieldsOf, lastPartOf } from '../place';
import { Tags } from '../requests';

/** What an inventory or a call shows of a resource. A member that is absent is not known: no tags is `{}`. */
export interface Description {
  readonly tags?: Tags;
  readonly vpcId?: string;
  /** The account that owns it, where that may be another: an image, a snapshot, a shared subnet or group. */
  readonly ownerId?: string;
  /** An image's `ImageOwnerAlias`, such as `amazon`. */
  readonly ownerAlias?: string;
  /** The key that encrypts a volume or a snapshot. */
  readonly keyId?: string;
  /** The name of a group or a target group, by which an object may select it. */
  readonly name?: string;
}

/** A point in a trail. */
export interface Moment {
  /** In milliseconds. CloudTrail gives whole seconds. */
  readonly time: number;
  /** The ARN of the role or user that made the call. */
  readonly caller: string;
}

/** A call that changed tags. */
export interface TagChange extends Moment {
  /** The new values, with `null` for a tag that was removed. */
  readonly tags: Readonly<Record<string, string | null>>;
  /** Whether the resource has no other tags afterwards, as when it is created. */
  readonly isWhole?: boolean;
}

/** What is known of a resource's tags. */
export interface KnownTags {
  /** With `null` for a tag that it is known not to have. */
  readonly tags: ReadonlyMap<string, string | null>;
  /** Whether it has no others. */
  readonly isWhole: boolean;
}

/** The tags, VPCs and owners of resources. A resource is named by its ARN, by its ID in EC2, or as `loadbalancer/NAME` if classic. */
export class Resources {
  private readonly described = new Map<string, Description>();
  private readonly seen = new Map<string, Description>();
  private readonly changes = new Map<string, TagChange[]>();

  public get size(): number {
    return this.described.size + Math.max(this.seen.size, this.changes.size);
  }

  /** Records what an inventory says of a resource today. */
  public describe(resource: string, description: Description): void {
    merge(this.described, keyOf(resource), description);
  }

  /** Records what a call shows of a resource, and cannot change. */
  public see(resource: string, description: Omit<Description, 'tags'>): void {
    merge(this.seen, keyOf(resource), description);
  }

  public changeTags(resource: string, change: TagChange): void {
    const key = keyOf(resource);
    append(this.changes, key, change);
  }

  /** Every resource that an inventory describes, by its ID in EC2 and otherwise by its ARN. */
  public inventory(): ReadonlyMap<string, Description> {
    return this.described;
  }

  /** All that is known of a resource. Its `tags` are those of the inventory alone. */
  public descriptionOf(resource: string): Description {
    return { ...this.seen.get(keyOf(resource)), ...this.inventoried(resource) };
  }

  /** The times at which the trail shows the resource's tags to change. */
  public changeTimes(resource: string): number[] {
    return this.changes.get(keyOf(resource))?.map(({ time }) => time) ?? [];
  }

  /**
   * The tags that a call met, or with no call those of today. An inventory overrules the trail, so that tagging a resource cures
   * a refusal. It does not for a tag that the caller itself went on to change: it will meet the next resource as it met this one.
   *
   * @param isChange whether the call changes these tags, so that what changed in its second is not yet there
   */
  public tagsAt(resource: string, call?: Moment, isChange = false): KnownTags {
    const changes = this.changes.get(keyOf(resource)) ?? [];
    // Within one second, the order in which calls can succeed: create, tag, use, untag.
    const rank = ({ tags, isWhole }: TagChange): number => (isWhole && Object.keys(tags).length === 0 ? 0 : isWhole ? 1 : removes(tags) ? 3 : 2);
    changes.sort((a, b) => a.time - b.time || rank(a) - rank(b));
    const isEarlier = (change: TagChange): boolean => call === undefined || change.time < call.time
      || (change.time === call.time && rank(change) < (isChange && change.caller === call.caller ? 2 : 3));
    const before = replay(changes.filter(isEarlier));
    const today = this.inventoried(resource)?.tags;
    if (today === undefined) {
      return before;
    }
    const tags = new Map<string, string | null>(Object.entries(today));
    const ownLater = changes.filter((change) => !isEarlier(change) && change.caller === call?.caller);
    for (const [key, value] of ownLater.flatMap((change) => Object.entries(change.tags))) {
      if (before.isWhole || before.tags.has(key)) {
        tags.set(key, before.tags.get(key) ?? null);
      } else if (value === null && !tags.has(key)) {
        tags.set(key, UNTOLD);
      }
    }
    return { tags, isWhole: true };
  }

  /** The classic ELB API prints names and no ARNs. */
  private inventoried(resource: string): Description | undefined {
    return this.described.get(keyOf(resource)) ?? this.described.get(fieldsOf(resource).resource);
  }
}

function removes(tags: TagChange['tags']): boolean {
  return Object.values(tags).includes(null);
}

function replay(changes: readonly TagChange[]): KnownTags {
  const start = changes.map(({ isWhole }) => isWhole).lastIndexOf(true);
  return { tags: new Map(changes.slice(Math.max(start, 0)).flatMap(({ tags }) => Object.entries(tags))), isWhole: start >= 0 };
}

/** EC2's IDs are unique, and its inventories often print no ARN. */
function keyOf(resource: string): string {
  return resource.includes(':ec2:') ? lastPartOf(resource) : resource;
}

function merge(into: Map<string, Description>, key: string, description: Description): void {
  into.set(key, { ...into.get(key), ...Object.fromEntries(Object.entries(description).filter(([, value]) => value !== undefined)) });
}
