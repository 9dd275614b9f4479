import { MAX_WRAP_WIDTH, TEXT_VALUE, withoutColour } from './readings';

/** The most characters in one record. A longer one is read in pieces. */
export const MAX_RECORD_LENGTH = 1024 * 1024;

/** Past this, lines that are not indented are a log of a format that we do not know, and not one wrapped message. */
const MAX_WRAPPED_LENGTH = 64 * 1024;

/** How a log entry, an event or a message begins. A line that begins otherwise may be the rest of a wrapped one. */
const RECORD_START = new RegExp(`^(?:${[
  /\s*$/,
  /\{(?!\s?\\*"(?:items|key|value|id|principal|statementId)\b)(?:\s?"|\s*$)/,
  /\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d/,
  /[IWEF]\d{4} \d\d:/,
  /[A-Z][a-z]{2} [ \d]\d \d\d:/,
  /(?:time|ts|level)=/,
  /(?:DEBU|INFO|WARN|ERRO|FATA)/,
  /Error(?::| from server)/,
  /\[pod\//,
  /\S{1,63} +(?:\S{1,12} +)?(?:Warning|Normal) /,
].map(({ source }) => source).join('|')})`);

/** The list of a CloudTrail file, of `lookup-events` or `filter-log-events`, or a bare list of objects. */
const LIST_START = /^(?:[\s{}\]]{0,16}"(?:Records|[Ee]vents)"\s?:\s?\[|\[(?=\s?\{\s?"|\s*$))/;
const LIST_START_LENGTH = 40;

const [QUOTE, BACKSLASH, OPEN, CLOSE] = [...'"\\{}'].map((character) => character.charCodeAt(0));

/** Cuts a stream of text into records: a log entry with its continuation lines, or one object of a JSON list. */
export class RecordSplitter {
  private unread = '';
  private lines: string[] = [];
  private length = 0;
  /** The open braces in the first `countedLines` lines. */
  private braces = 0;
  private countedLines = 0;
  private list?: ListScanner;

  /** @param onCut called if a single line or object had to be cut, which may have parted a message */
  constructor(private readonly emit: (record: string) => void, private readonly onCut: () => void) {}

  public write(text: string): void {
    this.read(this.unread + text, false);
  }

  public end(): void {
    this.read(this.unread, true);
    this.emit(this.unread);
    this.flush();
  }

  private read(text: string, isLast: boolean): void {
    let position = 0;
    for (let next; position < text.length; position = next) {
      const wasInList = this.list !== undefined;
      next = this.list ? this.readElement(this.list, text, position) : this.readLine(text, position, isLast);
      if (next === position && wasInList === (this.list !== undefined)) {
        break;
      }
    }
    this.unread = text.slice(position);
  }

  private readElement(list: ListScanner, text: string, start: number): number {
    const length = list.scan(text, start);
    if (length === undefined && list.scanned < MAX_RECORD_LENGTH) {
      return start;
    }
    if (length === undefined) {
      this.onCut();
    }
    this.list = length ? new ListScanner() : undefined;
    const end = start + (length ?? MAX_RECORD_LENGTH);
    this.emit(text.slice(start, end));
    return end;
  }

  private readLine(text: string, start: number, isLast: boolean): number {
    const newline = text.indexOf('\n', start);
    const available = (newline < 0 ? text.length : newline) - start;
    if (newline < 0 && !isLast && available <= MAX_RECORD_LENGTH) {
      return start;
    }
    const line = text.slice(start, start + Math.min(available, MAX_RECORD_LENGTH));
    const opening = LIST_START.exec(line.slice(0, LIST_START_LENGTH));
    if (opening) {
      this.flush();
      this.list = new ListScanner();
      return start + opening[0].length;
    }
    if (line.length < available) {
      this.onCut();
    }
    this.add(withoutColour(line));
    return start + line.length + (newline === start + line.length ? 1 : 0);
  }

  private add(line: string): void {
    const isNew = RECORD_START.test(line) ? !this.isMidWrap() : !/^\s/.test(line) && (this.length > MAX_WRAPPED_LENGTH || this.isWholeObject());
    if (isNew || this.length + line.length > MAX_RECORD_LENGTH) {
      this.flush();
    }
    this.lines.push(line);
    this.length += line.length + 1;
  }

  /** Two lines that fill the same width were wrapped there, whatever the next one looks like. */
  private isMidWrap(): boolean {
    const [before, last] = [this.lines.at(-2), this.lines.at(-1)];
    return !!last && last.length === before?.length && last !== before && last.length <= MAX_WRAP_WIDTH;
  }

  private isWholeObject(): boolean {
    if (!this.lines[0]?.startsWith('{') || !this.lines.at(-1)!.endsWith('}')) {
      return false;
    }
    for (const line of this.lines.slice(this.countedLines).map((each) => each.replace(TEXT_VALUE, ''))) {
      this.braces += line.split('{').length - line.split('}').length;
    }
    this.countedLines = this.lines.length;
    return this.braces <= 0;
  }

  private flush(): void {
    this.emit(this.lines.join('\n'));
    this.lines = [];
    this.length = this.braces = this.countedLines = 0;
  }
}

/** Finds where the next object of a JSON list ends, and goes on from where it stopped when more text has come. */
class ListScanner {
  public scanned = 0;
  private depth = 0;
  private inString = false;

  /** The length up to the object's end, 0 if the list has no more objects, or `undefined` if the text ends first. */
  public scan(text: string, start: number): number | undefined {
    const limit = Math.min(text.length, start + MAX_RECORD_LENGTH);
    let index = start + this.scanned;
    for (; index < limit; index++) {
      const code = text.charCodeAt(index);
      if (this.inString) {
        index += code === BACKSLASH ? 1 : 0;
        this.inString = code !== QUOTE;
      } else if (code === OPEN) {
        this.depth++;
      } else if (this.depth === 0) {
        if (!/[\s,]/.test(text[index])) {
          return 0;
        }
      } else if (code === CLOSE && --this.depth === 0) {
        return index + 1 - start;
      } else {
        this.inString = code === QUOTE;
      }
    }
    this.scanned = index - start;
    return undefined;
  }
}
