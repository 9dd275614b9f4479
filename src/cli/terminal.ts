import { styleText } from 'node:util';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

/** Makes users' text safe to print, and styles it if that goes to a terminal. */
export type Paint = (text: string, style?: Style) => string;

export function painter(stream: { readonly isTTY?: boolean }): Paint {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return (text, style) => (coloured && style ? styleText(style, printable(text), { validateStream: false }) : printable(text));
}

/** Without the characters that would command a terminal or reorder a line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}
