import { ANY_RUN, exactly, includes, isOpen, like, matches, Pattern, spell } from './patterns';
import { hasPlaceholder, UNKNOWN } from './text';
import { every, Truth } from './truth';
import { withVariables } from './variables';
import { memoize, memoizeText } from '../private/memoize';

/** `arn`, partition, service, region, account and resource. Only the last may hold colons. */
const FIELD_COUNT = 6;

export interface ArnFields {
  readonly partition: string;
  readonly service: string;
  readonly region: string;
  readonly account: string;
  readonly resource: string;
}

/** The fields of an ARN, which may have unknown parts. Those that a text lacks are empty. */
export function fieldsOf(arn: string): ArnFields {
  const fields = hasPlaceholder(arn) ? splitArn(exactly(arn)).map(spell) : arn.split(':');
  const [, partition = '', service = '', region = '', account = '', ...resource] = fields;
  return { partition, service, region, account, resource: resource.join(':') };
}

/** A `Resource` entry as a pattern, with each policy variable as an unknown part. */
export const resourcePattern = memoizeText((entry): Pattern => completed(withVariables(entry, like)!));

/** Whether a `Resource` entry matches a resource. Either may have unknown parts. */
export function matchesResource(entry: string, resource: string): Truth {
  return matchesArn(resourcePattern(entry), exactly(resource));
}

/** Yes if the `Resource` entry `outer` surely has all that `inner` names, and no if they surely have nothing in common. */
export function coversResource(outer: string, inner: string): Truth {
  return matchesArn(resourcePattern(outer), resourcePattern(inner));
}

/** Any one of the resources that a `Resource` entry names, as the resource of a request. */
export function someResourceOf(entry: string): string {
  return spell(resourcePattern(entry)).replace(/[*?]+/g, UNKNOWN);
}

/** `matches` for ARNs, which IAM compares field by field. */
export function matchesArn(outer: Pattern, inner: Pattern): Truth {
  const [outerFields, innerFields] = [splitArn(outer), splitArn(inner)];
  if (outerFields.length < FIELD_COUNT || innerFields.length < FIELD_COUNT) {
    return matches(outer, inner);
  }
  const truth = every([5, 4, 3, 2, 1], (index) => matches(outerFields[index], innerFields[index]));
  // AWS says both that fields are matched one by one, and that a `*` at the end of one can take in the next.
  return truth === false && includes(outer, inner) ? undefined : truth;
}

/** IAM fills in the fields that a `Resource` entry leaves out with `*`. An unknown part at its end may hold them, and a `/` shows that a `*` does. */
export function completed(entry: Pattern): Pattern {
  const fields = splitArn(entry);
  const isCutShort = fields.length > 0 && fields.length < FIELD_COUNT
    && fields.at(-1)!.every((symbol) => symbol === ANY_RUN || !(isOpen(symbol) || symbol === '/'));
  return isCutShort ? [...entry, ...like(':*'.repeat(FIELD_COUNT - fields.length))] : entry;
}

export function hasAllFields(arn: Pattern): boolean {
  return splitArn(arn).length === FIELD_COUNT;
}

/** As many of an ARN's fields as can be seen. None for what does not start with `arn:`. */
export const splitArn = memoize((arn: Pattern): readonly Pattern[] => {
  if (arn[0] !== 'a' || arn[1] !== 'r' || arn[2] !== 'n' || arn[3] !== ':') {
    return [];
  }
  const fields: Pattern[] = [];
  let start = 0;
  for (let end = arn.indexOf(':'); end >= 0 && fields.length < FIELD_COUNT - 1; end = arn.indexOf(':', start)) {
    fields.push(arn.slice(start, end));
    start = end + 1;
  }
  return [...fields, arn.slice(start)];
});
