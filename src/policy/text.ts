// Text with unknown parts. Each is a placeholder such as `<AWS::Region>`, and two equal placeholders stand for equal text.

const PLACEHOLDER = /<[\w@:.-][\w:./ @#-]*>/g;

/** An invisible character that keeps the `<` or `$` before it from opening a placeholder or a policy variable. */
const ESCAPE = '\u2060';

/** Text of which nothing is known. Unlike other placeholders, two of these may differ. */
export const UNKNOWN = '<Unknown>';

export const PARTITION = '<AWS::Partition>';
export const REGION = '<AWS::Region>';
export const ACCOUNT = '<AWS::AccountId>';

/** The text that stands for a deploy-time value, such as `<AWS::Partition>` or `<Bucket.Arn>`. */
export function placeholder(name: string): string {
  return `<${name.replace(/[^\w:.-]/g, '') || 'Unknown'}>`;
}

/** Whether some of the text is known only at deploy time. */
export function hasPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

/** Whether all of the value is known only at deploy time. */
export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && value !== '' && replacePlaceholders(value, () => '') === '';
}

export function placeholdersIn(text: string): string[] {
  return text.match(PLACEHOLDER) ?? [];
}

export function replacePlaceholders(text: string, replace: (found: string) => string): string {
  return text.includes('<') ? text.replace(PLACEHOLDER, replace) : text;
}

/** Known text and placeholders in turn: the placeholders are at the odd positions. */
export function splitAtPlaceholders(text: string): string[] {
  return text.includes('<') ? text.split(new RegExp(`(${PLACEHOLDER.source})`)) : [text];
}

/** Marks a user's text as fully known, even where it looks like a placeholder, or would once more text is joined to it. */
export function literal(text: string): string {
  return text.includes('<') ? text.replace(/<(?=[\w:./ @#-]*(>|$))/g, `<${ESCAPE}`) : text;
}

/** Marks `${…}` as plain text, which it is in a policy whose Version is not 2012-10-17. */
export function withoutVariables(text: string): string {
  return text.replaceAll('${', `$${ESCAPE}{`);
}

/** The text as the user wrote it, for printing and hashing. Undoes `literal` and `withoutVariables`. */
export function asWritten(text: string): string {
  return text.includes(ESCAPE) ? text.replaceAll(`<${ESCAPE}`, '<').replaceAll(`$${ESCAPE}`, '$') : text;
}
