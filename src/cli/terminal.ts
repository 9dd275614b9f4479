import { styleText } from 'node:util';
import { escapeControls, withoutControls } from '../private/controls';

/** Standard output or standard error. */
export interface Output {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

/** Makes users' text safe to print, and styles it if that goes to a terminal. */
export type Paint = (text: string, style?: Style) => string;

const MEGABYTE = 1024 * 1024;
const PROGRESS_STEP = 16 * MEGABYTE;
const CLEAR_LINE = '\r\x1b[K';

/** What `painter` and `Progress` write to a terminal. */
const OWN_SEQUENCES = /(\x1b\[(?:1|2|22|31|32|33|39)m|\r\x1b\[K)/;

export function painter(stream: { readonly isTTY?: boolean }): Paint {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return (text, style) => (coloured && style ? styleText(style, printable(text), { validateStream: false }) : printable(text));
}

/** Without the characters that would command a terminal or reorder a line. */
export function printable(text: string): string {
  return withoutControls(text);
}

/** The same stream, with every control character escaped that a subcommand lets through. JSON keeps its meaning. */
export function guarded(stream: Output): Output {
  const safe = (text: string): string => (stream.isTTY ? text.split(OWN_SEQUENCES) : [text])
    .map((part, index) => (index % 2 === 0 ? escapeControls(part, '\n\t') : part))
    .join('');
  return { isTTY: stream.isTTY, write: (text) => stream.write(safe(text)) };
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

/** Prints a warning, on one line. */
export function warn(stderr: Output, message: string): void {
  stderr.write(`warning: ${printable(message)}\n`);
}

/** On a terminal, one line that says how much of all the input has been read. */
export class Progress {
  private read = 0;
  private shown = 0;

  constructor(private readonly stderr: Output) {}

  public async* of(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) {
      this.read += chunk.length;
      if (this.stderr.isTTY && this.read - this.shown >= PROGRESS_STEP) {
        this.shown = this.read;
        this.stderr.write(`${CLEAR_LINE}Read ${Math.round(this.read / MEGABYTE)} MB`);
      }
      yield chunk;
    }
  }

  /** Call it before anything else is printed. */
  public clear(): void {
    if (this.shown > 0) {
      this.stderr.write(CLEAR_LINE);
    }
  }
}
