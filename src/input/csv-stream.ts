import { Parser, ParseResult } from 'papaparse';
import { Visit } from './json-stream';
import { InputError } from '../private/input-error';

/** CloudTrail holds an event to 1 MB. A longer row has lost a quote. */
export const MAX_ROW_MEGABYTES = 4;

/** How many lines of titles may stand above the header. */
const MAX_TITLE_LINES = 10;
const DELIMITERS = [',', '\t', ';', '|'];

/** A table has events if it has one of these sets of columns. */
const TELLING_COLUMNS = [['eventname'], ['cloudtrailevent'], ['timestamp', 'message']];

/** Where a table of events starts. */
export interface Header {
  /** Counted from 0. */
  readonly line: number;
  readonly delimiter: string;
}

/** `Event name`, `eventName` and `event_name` are one column. */
export function columnName(heading: string): string {
  return heading.toLowerCase().replace(/[^a-z\d]/g, '');
}

/** The header of a table of events, if the text starts with one. */
export function findHeader(head: string): Header | undefined {
  return head.split('\n', MAX_TITLE_LINES + 1)
    .flatMap((text, line) => DELIMITERS.map((delimiter) => ({ line, delimiter, cells: rowsOf(text, delimiter, true).data[0] ?? [] })))
    .find(({ cells }) => cells.length > 1 && TELLING_COLUMNS.some((columns) => columns.every((column) => hasHeading(cells, column))));
}

/** Reads CSV in constant memory, and gives each row as an object with `columnName`s for keys. Lines must end in LF. */
export class CsvStream {
  private unread = '';
  private columns?: string[];
  private line = 0;

  constructor(private readonly source: string, private readonly visit: Visit, private readonly header: Header) {}

  public write(text: string): void {
    this.unread += text;
    for (let end; this.line < this.header.line && (end = this.unread.indexOf('\n')) >= 0; this.line++) {
      this.unread = this.unread.slice(end + 1);
    }
    this.read(false);
    if (this.unread.length > MAX_ROW_MEGABYTES * 1024 * 1024) {
      throw new InputError(this.source, `A row is over the limit of ${MAX_ROW_MEGABYTES} MB. Check that its quotes are closed.`, this.line + 1);
    }
  }

  public end(): void {
    this.read(true);
  }

  private read(isLast: boolean): void {
    const { data, errors, meta } = rowsOf(this.unread, this.header.delimiter, isLast);
    this.unread = this.unread.slice(meta.cursor);
    data.forEach((cells, row) => {
      this.line++;
      if (cells.every((cell) => cell.trim() === '')) {
        return;
      }
      const columns = this.columns ??= cells.map(columnName);
      if (errors.some((error) => error.row === row) || cells.length < columns.length || cells.slice(columns.length).some((cell) => cell !== '')) {
        throw new InputError(this.source, `This row is cut short or damaged: it should have ${columns.length} cells. Export it again.`, this.line);
      }
      // Joining files repeats the header.
      if (!columns.every((column, index) => cells[index].length < 64 && column === columnName(cells[index]))) {
        this.visit(Object.fromEntries(columns.map((column, index) => [column, cells[index]])), this.line);
      }
    });
  }
}

function hasHeading(cells: readonly string[], column: string): boolean {
  return cells.some((cell) => /^[\w@ ]+$/.test(cell) && columnName(cell) === column);
}

function rowsOf(text: string, delimiter: string, isLast: boolean): ParseResult<string[]> {
  return new Parser({ delimiter, newline: '\n' }).parse(text, 0, !isLast);
}
