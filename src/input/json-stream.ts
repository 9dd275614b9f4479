import { InputError } from '../private/input-error';
import { checkInputSize } from '../private/text';

/** Takes one parsed value, and the line on which it ends. */
export type Visit = (value: unknown, line: number) => void;

/** The members of a top-level object whose lists hold events, and so can be of any length. */
const LONG_LISTS = ['Records', 'Events', 'events', 'logEvents', 'results'].map((name) => `"${name}":`);

const [QUOTE, BACKSLASH, COMMA, NEWLINE, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\,\n{}[]');

/**
 * Reads JSON values that follow one another, in constant memory. It only finds where a value ends, and the native `JSON.parse` does the
 * rest. A streaming parser would build every value in JavaScript.
 *
 * Each item of a top-level list, or of a list of events, is a value of its own. What held the list follows, with the list empty.
 */
export class JsonStream {
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  private line = 1;
  /** The text of the present value that came in earlier pieces. */
  private held = '';
  /** While items are handed over one by one: the depth of their list, the text before it, and whether there has been one. */
  private list?: { readonly depth: number; readonly before: string; hasItems: boolean };

  /** @param hasPrefixes whether other text precedes each value, as a time does in an export from CloudWatch Logs */
  constructor(private readonly source: string, private readonly visit: Visit, private readonly hasPrefixes = false) {}

  public write(text: string): void {
    let start = 0;
    const take = (end: number): string => {
      const taken = this.held + text.slice(start, end);
      [this.held, start] = ['', end];
      return taken;
    };
    for (let index = this.inString ? this.skipString(text, 0) : 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code === QUOTE) {
        index = this.skipString(text, index + 1) - 1;
      } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (this.depth === 0) {
          this.endScalars(take(index));
        }
        if (++this.depth <= 2 && code === OPEN_LIST && !this.list && (this.depth === 1 || isLongList(this.held, text, start, index))) {
          this.list = { depth: this.depth, before: take(index + 1), hasItems: false };
        }
      } else if (code === CLOSE_OBJECT || code === CLOSE_LIST) {
        if (this.depth === this.list?.depth) {
          this.endList(take(index));
        }
        if (--this.depth <= 0) {
          this.parse(take(index + 1));
        }
      } else if (code === COMMA && this.depth === this.list?.depth) {
        this.parse(take(index));
        this.list.hasItems = true;
        start++;
      } else if (code === NEWLINE) {
        if (this.depth === 0) {
          this.endScalars(take(index));
        }
        this.line++;
      }
    }
    this.held += text.slice(start);
    checkInputSize(this.held.length, this.source);
  }

  public end(): void {
    if (this.depth > 0 || this.inString) {
      throw new InputError(this.source, 'The JSON is cut short. Export it again.', this.line);
    }
    this.endScalars(this.held);
  }

  /** The index that follows the end of the string, or the length of the text if the string goes on. */
  private skipString(text: string, from: number): number {
    const start = this.isEscaped ? from + 1 : from;
    let end = text.indexOf('"', start);
    while (end >= 0 && isEscapedAt(text, start, end)) {
      end = text.indexOf('"', end + 1);
    }
    this.inString = end < 0;
    this.isEscaped = end < 0 && (start > text.length || isEscapedAt(text, start, text.length));
    return end < 0 ? text.length : end + 1;
  }

  private endList(lastItem: string): void {
    if (this.list!.hasItems || lastItem.trim() !== '') {
      this.parse(lastItem);
    }
    this.held = this.list!.before;
    this.list = undefined;
  }

  /** What stands between the objects and lists. `jq` without `-r` prints an event as a string. */
  private endScalars(text: string): void {
    if (!this.hasPrefixes && text.trim() !== '') {
      this.parse(text);
    }
  }

  private parse(text: string): void {
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw new InputError(this.source, 'The JSON that ends here is damaged. Export it again.', this.line);
    }
    this.visit(value, this.line);
  }
}

/** Whether an odd number of backslashes precedes an index. */
function isEscapedAt(text: string, start: number, index: number): boolean {
  let first = index;
  while (first > start && text.charCodeAt(first - 1) === BACKSLASH) {
    first--;
  }
  return (index - first) % 2 === 1;
}

function isLongList(held: string, text: string, start: number, end: number): boolean {
  const before = (end - start < 64 ? held.slice(-64) : '') + text.slice(Math.max(start, end - 64), end);
  const squeezed = before.replace(/\s/g, '');
  return LONG_LISTS.some((name) => squeezed.endsWith(name));
}
