const PLACEHOLDER = /<[\w:.-]+>/g;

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

export function replacePlaceholders(text: string, replace: (found: string) => string): string {
  return text.replace(PLACEHOLDER, replace);
}
