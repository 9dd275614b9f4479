import { CsvStream, Header } from '../../input/csv-stream';
import { TextReader } from '../../input/documents';
import { InputError } from '../../private/input-error';

/** Reads a table of events, and goes on after a damaged row, which pasted tables often have. */
export class TableReader implements TextReader {
  private readonly heading: string;
  private stream: CsvStream;
  private unread = '';

  /** @param onDamage takes the line at which a row turned out to be damaged */
  constructor(
    head: string, private readonly header: Header, private readonly onRow: (row: unknown) => void, private readonly onDamage: (line: string) => void,
  ) {
    this.heading = `${head.split('\n', header.line + 1).join('\n')}\n`;
    this.stream = new CsvStream('table', onRow, header);
  }

  public write(text: string): void {
    const lines = (this.unread + text).split(/(?<=\n)/);
    // A line without end is left to the stream, which has a limit.
    this.unread = lines.length > 1 && !lines.at(-1)!.endsWith('\n') ? lines.pop()! : '';
    lines.forEach((line) => this.attempt(line, () => this.stream.write(line)));
  }

  public end(): void {
    this.attempt(this.unread, () => {
      this.stream.write(this.unread);
      this.stream.end();
    });
  }

  private attempt(line: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof InputError)) {
        throw error;
      }
      this.onDamage(line);
      this.stream = new CsvStream('table', this.onRow, this.header);
      this.stream.write(this.heading);
    }
  }
}
