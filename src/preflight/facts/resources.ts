import { KnownTags, TagChange, TagHistory } from './tag-history';
import { fieldsOf } from '../../policy/arns';
import { append } from '../../private/maps';
import { lastPartOf } from '../place';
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
  /** What it is joined to: a volume's or a scaling group's instances, an instance's interfaces, an interface's groups, a target group's load balancers. */
  readonly uses?: readonly string[];
}

/** The parts of ARNs that AWS makes up or that calls leave out, each with what to put in their place. */
const GENERATED_PARTS: [RegExp, string][] = [
  [/^(arn:[^:]+:iam::\d+:[\w-]+\/).*\//, '$1'],
  [/^(arn:[^:]+:secretsmanager:.*)-.{6}$/, '$1'],
  [/^(arn:[^:]+:autoscaling:.*:autoScalingGroup):[^:]*/, '$1'],
  [/^(arn:[^:]+:eks:.*:(?:nodegroup|addon)\/.*)\/[^/]*$/, '$1'],
];

/** The tags, VPCs and owners of resources. A resource is named by its ARN, by its ID in EC2, or as `loadbalancer/NAME` if classic. */
export class Resources {
  private readonly described = new Map<string, Description>();
  private readonly seen = new Map<string, Description>();
  private readonly changes = new Map<string, TagChange[]>();
  private readonly originals = new Map<string, string>();

  /** Records what an inventory says of a resource today. */
  public describe(resource: string, description: Description): void {
    const key = keyOf(resource);
    // Objects look resources up by the ARN that the inventory gave.
    const name = this.originals.get(key) ?? (isEc2(resource) ? key : resource);
    this.originals.set(key, name);
    merge(this.described, name, description);
  }

  /** Records what a call shows of a resource, and cannot change. */
  public see(resource: string, description: Omit<Description, 'tags'>): void {
    merge(this.seen, keyOf(resource), description);
  }

  public changeTags(resource: string, change: TagChange): void {
    append(this.changes, keyOf(resource), change);
  }

  /** Every resource that an inventory describes, by its ID in EC2 and otherwise by its ARN. */
  public inventory(): ReadonlyMap<string, Description> {
    return this.described;
  }

  /** All that is known of a resource. Its `tags` are those of the inventory alone. */
  public descriptionOf(resource: string): Description {
    return { ...this.seen.get(keyOf(resource)), ...this.inventoried(resource) };
  }

  public tagHistoryOf(resource: string): TagHistory {
    return new TagHistory(this.changes.get(keyOf(resource)) ?? [], this.inventoried(resource)?.tags);
  }

  /** The tags that a resource has today. */
  public tagsAt(resource: string): KnownTags {
    return this.tagHistoryOf(resource).at();
  }

  /** The classic ELB API prints names and no ARNs. */
  private inventoried(resource: string): Description | undefined {
    return this.described.get(this.originals.get(keyOf(resource)) ?? fieldsOf(resource).resource);
  }
}

/** What all the spellings of one resource have in common. EC2's IDs are unique, and its inventories often print no ARN. */
export function keyOf(resource: string): string {
  return isEc2(resource) ? lastPartOf(resource) : GENERATED_PARTS.reduce((key, [part, rest]) => key.replace(part, rest), resource);
}

function isEc2(resource: string): boolean {
  return !resource.startsWith('arn:') ? !resource.includes('/') : resource.includes(':ec2:');
}

function merge(into: Map<string, Description>, key: string, description: Description): void {
  into.set(key, { ...into.get(key), ...Object.fromEntries(Object.entries(description).filter(([, value]) => value !== undefined)) });
}
