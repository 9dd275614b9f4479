/** Stands in a resource or a condition's value for text that the input does not show. No ARN and no tag can hold it. */
export const UNTOLD = '\0';

/** What the input lacks. */
export interface Missing {
  /** As it follows "The input does not show": `the tags of vol-0123`. */
  readonly what: string;
  /** The read-only command whose output, given to `preflight`, would settle it. */
  readonly command?: string;
}

/** A resource whose ARN depends on facts, which may come in a later file. */
export interface Reference {
  /**
   * - `role`, `user`, `instanceProfile`, `launchTemplate`: by name. The ARN has a path or an ID.
   * - `roleInProfile`: the role that an instance profile holds, by the profile's name or ARN.
   * - `key`: a KMS key by ID, ARN, alias or the alias's ARN.
   * - `serviceKey`: the same, where a service picked the key, so that it may be the service's own.
   * - `keyOfVolume`: the key that encrypts a volume, if any, by the volume's ID.
   * - `associated`: the route table, address or interface behind the ID of an association or an attachment.
   * - `attachedTo`: the instance behind an attachment's ID.
   * - `groupOfInstance`: the Auto Scaling group of an instance, by the instance's ID.
   */
  readonly kind: 'role' | 'user' | 'instanceProfile' | 'launchTemplate' | 'roleInProfile' | 'key' | 'serviceKey' | 'keyOfVolume'
    | 'associated' | 'attachedTo' | 'groupOfInstance';
  readonly name: string;
}

/** One request that IAM must allow. The tags, VPC and owner of its resource, and the global keys, are added when it is judged. */
export interface NeededRequest {
  readonly action: string;
  /** An ARN, or `*`. A resource that the call creates has `*` for its ID. */
  readonly resource: string | Reference;
  /** Whether the call creates the resource, which so has no tags yet. An ARN that ends in `/*` need not say so. */
  readonly isNew?: boolean;
  /** The condition keys that the call itself sets. */
  readonly context?: Readonly<Record<string, string | readonly string[]>>;
  /** Condition keys that the call may set to anything. A last `*` stands for any ending: `aws:RequestTag/*`. */
  readonly untoldKeys?: readonly string[];
  /** What would fill in `UNTOLD` and `untoldKeys`. */
  readonly missing?: Missing;
  /** Why the request may not be made at all. A refusal then counts as unknown. */
  readonly doubt?: Missing;
  /** Why the call may need more than is known. An allow then counts as unknown. */
  readonly caveat?: Missing;
  /** What to do about a refusal, where that is known better than the policy can tell. */
  readonly advice?: string;
  /** The prop that `advice` names. */
  readonly prop?: string;
}

/** Where in the input a need was seen. */
export interface Origin {
  /** The file. */
  readonly source: string;
  /** `StorageClass encrypted`, `RunInstances at 2026-11-17T09:00:07Z` */
  readonly what: string;
}

/** What a controller has called or will call, as IAM sees it. */
export interface Need {
  readonly origin: Origin;
  readonly requests: readonly NeededRequest[];
}
