import { matchesPattern, patternsOverlap } from './patterns';
import type { ResourceType } from '../actions/action-table';
import { memoize } from '../memoize';
import { replacePlaceholders } from '../template/intrinsics';

/** Stands for a deploy-time value or a policy variable, whose text may hold colons and slashes. */
const UNKNOWN = '\0';
/** Stands for any name at all: only a wildcard matches it. */
const ANY_NAME = '\x01'.repeat(8);
/** Every EC2 ID of a type starts alike, so `instance/i-*` is no narrower than `instance/*`. */
const EC2_ID_PREFIX = /(?<=\/)(ami|eni|i|igw|lt|rtb|sg|snap|subnet|vol|vpc)-(?=\*+$)/;

interface Arn {
  readonly service: string;
  readonly region: string;
  readonly account: string;
  readonly resource: string;
}

const formsOf = memoize((type: ResourceType): Arn[] => type.arns.map((form) => parse(form) ?? parse('*')!));

/** Whether a statement's `Resource` entry matches every resource of a type, at least in one region and account. */
export function coversEvery(entry: string, type: ResourceType): boolean {
  const arn = parse(entry);
  const resource = arn?.service === 'ec2' ? arn.resource.replace(EC2_ID_PREFIX, '') : arn?.resource;
  return arn !== undefined && formsOf(type).some((form) => (
    matchesPattern(arn.service, form.service) && matchesPattern(resource!, form.resource.replaceAll('*', ANY_NAME))
  ));
}

/** Whether a statement's `Resource` entry can match some resource of a type. A deploy-time value can be anything. */
export function mayMatch(entry: string, type: ResourceType): boolean {
  const arn = parse(entry);
  return arn === undefined || formsOf(type).some((form) => (overlaps(arn, form) || overlapsPastType(arn, form))
    && (form.region !== '' || /^[*\0]*$/.test(arn.region))
    && !(type.name === 'bucket' && form.service === 's3' && arn.resource.includes('/')));
}

/** Whether two `Resource` entries surely or probably name a common resource. Different deploy-time values count as different. */
export function shareResource(first: string, second: string): boolean {
  const [a, b] = [first, second].map((entry) => parse(entry, (found) => found.replaceAll(':', '')));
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

function overlaps(a: Arn, b: Arn): boolean {
  return (['service', 'resource'] as const).every((field) => patternsOverlap(a[field].replaceAll(UNKNOWN, '*'), b[field].replaceAll(UNKNOWN, '*')));
}

/** A `*` for the account can take in the type too, so `arn:aws:logs:*:*:/app/*` matches log groups. */
function overlapsPastType(arn: Arn, form: Arn): boolean {
  return arn.account.endsWith('*') && overlaps(arn, { ...form, resource: form.resource.replace(/^[\w-]+:/, '') });
}

/** Gives `undefined` where a deploy-time value hides the ARN's structure. */
function parse(entry: string, replace: (found: string) => string = () => UNKNOWN): Arn | undefined {
  const text = replacePlaceholders(entry, replace).replace(/\$\{[^}]*\}/g, replace);
  const fields = text.split(':');
  if (/^[<\0]/.test(text) || (fields.length < 6 && !text.endsWith('*'))) {
    return undefined;
  }
  // A final `*` also stands for the fields that are left out.
  const [, , service = '*', region = '*', account = '*', ...resource] = fields;
  return { service, region, account, resource: resource.length > 0 ? resource.join(':') : '*' };
}
