import type { ResourceType } from './actions/action-table';
import { ArnFields, splitArn, hasAllFields, resourcePattern } from './arns';
import { includes, like, matchesPattern, patternsOverlap, spell } from './patterns';
import { hasPlaceholder, PARTITION, replacePlaceholders } from './text';
import { memoize, memoizeText } from '../private/memoize';

/** Stands for any name at all: only a wildcard matches it. */
const ANY_NAME = '\x01'.repeat(8);
/** What follows the type in `role/?*`, `log-group:*:*` or `secret:*-??????`. It has the shape of a name, and singles out none. */
const NAMELESS = /(?<=^[\w-]+[/:])[*?/:-]*[*?][*?/:-]*$/;
/** Every ID of a type starts alike, and a load balancer's ARN starts with its kind. */
const COMMON_PREFIXES = new Map([
  ['ec2', /(?<=^(?!key-pair|placement-group)[\w-]+\/)[a-z-]*0?(?=[*?])|(?<=^\*\/)(ami|eni|i|lt|sg|snap|subnet|vol|vpc)-0?/],
  ['cloudfront', /(?<=\/)E(?=[*?])/],
  ['elasticfilesystem', /(?<=\/)fs(ap)?-?0?(?=[*?])/],
  ['elasticmapreduce', /(?<=\/)j-?(?=[*?])/],
  ['route53', /(?<=\/)Z(?=[*?])/],
  ['elasticloadbalancing', /(?<=\/)(app|gwy|net)\//],
]);

/** Where a role or user lives. Either part may be a placeholder. */
export interface Home {
  readonly partition: string;
  readonly account: string;
}

type Arn = Omit<ArnFields, 'partition'>;

const formsOf = memoize((type: ResourceType): Arn[] => type.arns.map((form) => parse(form) ?? parse('*')!));

/** An app asks the same of the same entries for each of its roles. */
function cached(test: (entry: string, type: ResourceType) => boolean): typeof test {
  const testOf = memoize((type: ResourceType) => memoizeText((entry) => test(entry, type)));
  return (entry, type) => testOf(type)(entry);
}

/** Whether a statement's `Resource` entry matches every resource of a type, at least in one region and account. */
export const coversEvery = cached((entry, type) => {
  const arn = parse(entry);
  return arn !== undefined && formsOf(type).some((form) => (
    matchesPattern(arn.service, form.service)
    && [arn.resource, widened(arn)].some((resource) => matchesPattern(resource, form.resource.replaceAll('*', ANY_NAME)))
  ));
});

/**
 * `Resource` entries that have all that an entry names of a type, and little else: `*` gives `arn:aws:ec2:*:ACCOUNT:instance/*`.
 * They leave out other partitions, and other accounts unless the entry names one.
 */
export function resourcesOfType(entry: string, type: ResourceType, home: Home): string[] {
  const arn = parse(entry);
  if (arn === undefined || !coversEvery(entry, type)) {
    return [inPartition(entry, home.partition)];
  }
  return formsOf(type).map((form) => {
    const [region, account] = [form.region && arn.region, form.account && (arn.account === '*' ? home.account : arn.account)];
    return inPartition(`arn:*:${form.service}:${region}:${account}:${form.resource}`, home.partition);
  });
}

/** For an entry that ends in a type and a `*`, such as `…:loadbalancer/*`: the entry with each of those types' forms for its end. */
export function wholeForms(entry: string, types: readonly ResourceType[]): string[] {
  const [, start, prefix] = /^(arn:.*:)([a-z][\w/-]*\/)\*$/.exec(entry) ?? [];
  const forms = prefix === undefined ? [] : types.filter((type) => mayMatch(entry, type)).flatMap(formsOf).map(({ resource }) => resource);
  return forms.every((form) => form.startsWith(prefix)) ? forms.map((form) => start + form) : [];
}

/** An entry as it reads in one partition. Where that is known only at deploy time, `arn:aws:` is taken to mean it. */
export function inPartition(entry: string, partition: string): string {
  const prefix = ['arn:*:', `arn:${PARTITION}:`].find((open) => entry.startsWith(open));
  return prefix === undefined ? entry : `arn:${hasPlaceholder(partition) ? 'aws' : partition}:${entry.slice(prefix.length)}`;
}

/** Whether a text is an ARN pattern that names no resource, only a service or a type. */
export function namesNoResource(text: string): boolean {
  const arn = text.startsWith('arn:') ? parse(text) : undefined;
  // In S3 the first word is a bucket's name, not a type.
  return arn !== undefined && (arn.service === 's3' ? /^\*[/*]*$/ : /^([\w-]+[/:])?\*$/).test(widened(arn));
}

/** Whether a statement's `Resource` entry can match some resource of a type. A deploy-time value can be anything. */
export const mayMatch = cached((entry, type) => {
  const arn = parse(entry);
  return arn === undefined || formsOf(type).some((form) => (overlaps(arn, form) || overlapsPastType(arn, form))
    && (form.region !== '' || /^\**$/.test(withoutPlaceholders(arn.region)))
    && !(type.name === 'bucket' && form.service === 's3' && withoutPlaceholders(arn.resource).includes('/')));
});

/** Whether two `Resource` entries surely or probably name a common resource. Different deploy-time values count as different. */
export function shareResource(first: string, second: string): boolean {
  const asName = (found: string): string => found.replace(/[<>:${}]/g, '');
  const [a, b] = [first, second].map((entry) => parse(entry) && parse(replacePlaceholders(entry, asName).replace(/\$\{[^}]*\}/g, asName)));
  if (a === undefined || b === undefined) {
    return first === second || first === '*' || second === '*';
  }
  return overlaps(a, b);
}

/** What follows the account in a `Resource` entry, if the entry is an ARN of the service. */
export function resourceIn(service: string, entry: string): string | undefined {
  const arn = parse(entry);
  return arn !== undefined && matchesPattern(arn.service, service) ? arn.resource : undefined;
}

/** The resource without the parts that narrow it only in appearance. */
function widened({ service, resource }: Arn): string {
  return resource.replace(COMMON_PREFIXES.get(service) ?? '', '').replace(NAMELESS, '*');
}

function overlaps(a: Arn, b: Arn): boolean {
  return (['service', 'resource'] as const).every((field) => patternsOverlap(a[field], b[field]));
}

/** A `*` for the account can take in the type too, so `arn:aws:logs:*:*:/app/*` matches log groups. */
function overlapsPastType(arn: Arn, form: Arn): boolean {
  return arn.account.endsWith('*') && overlaps(arn, { ...form, resource: form.resource.replace(/^[\w-]+:/, '') });
}

function withoutPlaceholders(text: string): string {
  return replacePlaceholders(text, () => '');
}

/** Gives `undefined` for what is no ARN, and where a deploy-time value hides the ARN's structure. */
const parse = memoizeText((entry): Arn | undefined => {
  const pattern = resourcePattern(entry);
  const [, , service = '*', region = '*', account = '*', resource = '*'] = splitArn(pattern).map(spell);
  if (hasAllFields(pattern) || includes(pattern, like('arn:*'))) {
    return { service, region, account, resource };
  }
  // In `arn:aws:ec2:*:instance/*` one `*` stands for the region and the account.
  return region === '*' && withoutPlaceholders(account).includes('/') ? { service, region, account: '*', resource: account } : undefined;
});
