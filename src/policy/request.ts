import { PrincipalEntry } from './document';
import { exactly, lowerCase, matches, matchesAction, like } from './patterns';
import { hasPlaceholder, replacePlaceholders, splitAtPlaceholders } from './text';
import { KeyValues } from './variables';

/** One authorization check, as IAM sees it. Any text in it may have unknown parts, such as `instance/i-<Unknown>`. */
export interface Request {
  readonly action: string;
  /** An ARN, or `*` for an action that has no resource. Left out where it is not known. */
  readonly resource?: string;
  /** Who calls, for the statements of a trust policy or a resource policy. Left out where it is not known. */
  readonly principal?: PrincipalEntry;
  /** Condition keys in any letter case. An empty list says that the key is absent, and `UNKNOWN` that it has some value. */
  readonly context?: Readonly<Record<string, string | readonly string[]>>;
  /** Patterns of the keys that are absent unless `context` has them, such as `aws:RequestTag/*` or `*`. Any other key is unknown. */
  readonly absentKeys?: readonly string[];
  /** Patterns of the keys that are unknown in spite of `absentKeys`. */
  readonly unknownKeys?: readonly string[];
  /** What placeholders stand for, such as `{ '<AWS::Region>': 'us-west-2' }`. */
  readonly placeholders?: Readonly<Record<string, string>>;
}

/** Answers what a request has for a condition key or a placeholder. */
export class RequestContext {
  private keys?: Map<string, readonly string[]>;

  constructor(private readonly request: Request) {}

  /** The text with the placeholders filled in that the request has values for. */
  public readonly fill = (text: string): string => replacePlaceholders(text, (found) => this.request.placeholders?.[found] ?? found);

  public readonly valuesOf = (written: string): KeyValues => {
    const key = this.fill(written);
    this.keys ??= this.readKeys();
    return this.keys.get(normalizedKey(key)) ?? (this.isAbsent(key, [...this.keys.keys()]) ? [] : undefined);
  };

  private readKeys(): Map<string, readonly string[]> {
    const keys = new Map<string, readonly string[]>();
    for (const [written, values] of Object.entries(this.request.context ?? {})) {
      const key = normalizedKey(this.fill(written));
      const filled = (typeof values === 'string' ? [values] : values).map(this.fill);
      // Two tags can differ only in case, and then share a key.
      keys.set(key, keys.has(key) ? [...keys.get(key)!, ...filled] : filled);
    }
    return keys;
  }

  private isAbsent(key: string, present: string[]): boolean {
    const { absentKeys = [], unknownKeys = [] } = this.request;
    // A key with an unknown part may turn out to be another.
    const doubtful = hasPlaceholder(key) ? present : present.filter(hasPlaceholder);
    const mayBe = (other: readonly string[]): boolean => matches(lowerCase(other), lowerCase(exactly(key))) !== false;
    return absentKeys.some((pattern) => matchesAction(pattern, key)) && !unknownKeys.map(like).some(mayBe) && !doubtful.map(exactly).some(mayBe);
  }
}

/** IAM ignores the case of a key, but two placeholders that differ in case are different. */
export function normalizedKey(key: string): string {
  return key.includes('<') ? splitAtPlaceholders(key).map((piece, index) => (index % 2 === 1 ? piece : piece.toLowerCase())).join('') : key.toLowerCase();
}
