import { PLAIN_TEXT } from './formats';

/** Stands for a part of a value that only CloudFormation knows. */
export const UNKNOWN = '<deploy-time value>';

const DYNAMIC_REFERENCE = /\{\{resolve:.+?\}\}/g;
const SUBSTITUTION = /\$\{[^!}][^}]*\}/g;
const ARN_WITHOUT_NAME = /^arn:.*[:/]$/;

/** What synthesis can read of a resolved value, with `UNKNOWN` in place of the rest. */
export function knownText(resolved: unknown): string {
  return flatten(resolved).replace(DYNAMIC_REFERENCE, UNKNOWN);
}

/** Whether the known parts leave the value a chance to be valid. Its format can be tested only when all of it is known. */
export function isPlausible(text: string): boolean {
  return PLAIN_TEXT.test(text.split(UNKNOWN).join('')) && !ARN_WITHOUT_NAME.test(text);
}

function flatten(resolved: unknown): string {
  if (typeof resolved !== 'object' || resolved === null) {
    return String(resolved);
  }
  const { 'Fn::Join': join, 'Fn::Sub': sub } = resolved as { 'Fn::Join'?: [string, unknown]; 'Fn::Sub'?: unknown };
  if (join && Array.isArray(join[1])) {
    return join[1].map(flatten).join(join[0]);
  }
  return sub === undefined ? UNKNOWN : flatten(Array.isArray(sub) ? sub[0] : sub).replace(SUBSTITUTION, UNKNOWN);
}
