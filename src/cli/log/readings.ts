/** No terminal or page is wider than this, so a longer line was not wrapped. */
export const MAX_WRAP_WIDTH = 300;

const COLOUR = /\x1b\[[\d;?]{0,40}[A-Za-z]/g;
/** What Terraform, a quoted reply or a table puts before each line. */
const MARGIN = /^\s{0,8}[│┃|>] ?/;
const ESCAPE = /\\+(?:u([\dA-Fa-f]{4})|x([\dA-Fa-f]{2})|(033)|([nrt]))?/g;
const QUOTES = /&quot;|&#34;|[`\u201c\u201d]/g;

/** The value of a member of JSON, perhaps escaped, that is plain text. A brace in it means nothing. */
export const TEXT_VALUE = /:\s?(\\{0,3})"(?!\{)[^\n]{0,2000}?(?<!\\)\1"/g;

export function withoutColour(text: string): string {
  return text.includes('\x1b') ? text.replace(COLOUR, '') : text;
}

/**
 * The ways to read a record as plain text, the likelier first. In each, escapes of any depth are undone and white space is one
 * character: a line feed where the record had one.
 *
 * A line that fills the record's width may have been cut in mid-word, as a terminal does, or between words. Nothing in the line
 * says which, so both are offered.
 */
export function readingsOf(record: string): string[] {
  if (!record.includes('\n')) {
    return [plain(record)];
  }
  const lines = withoutColour(record).split('\n');
  const width = lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  const isFull = (index: number): boolean => (
    width <= MAX_WRAP_WIDTH && lines[index].length === width && index + 1 < lines.length && !lines[index + 1].startsWith(lines[index].slice(0, 12))
  );
  const join = (isCut: (index: number) => boolean): string => plain(lines.map((line, index) => {
    const text = line.replace(MARGIN, '');
    if (index === 0) {
      return text;
    }
    const ending = lines[index - 1].slice(-2);
    // YAML folds a quoted string with a backslash, and word wrapping may break after a hyphen.
    const isFolded = (ending.endsWith('\\') && text.startsWith('  ')) || /\w-/.test(ending);
    return isFolded || isCut(index - 1) ? text.replace(/^\s{2,}/, '') : `\n${text}`;
  }).join(''));

  const fullLines = lines.filter((_, index) => isFull(index)).length;
  if (fullLines === 0) {
    return [join(() => false)];
  }
  const readings = [join(() => false), join(isFull)];
  return fullLines > 1 && fullLines >= lines.length / 2 ? readings.reverse() : readings;
}

/** A pattern for readings, in which each space also stands for a line break, or for a space that wrapping has swallowed. */
export function phrase({ source, flags }: RegExp): RegExp {
  return new RegExp(source.replace(/ /g, '\\s?'), flags);
}

/** A pattern for the value of a member of JSON or YAML that cannot be parsed. */
export function field(name: string, value = '[^"\'\\s,}]{1,2048}'): RegExp {
  return phrase(new RegExp(`\\b${name}["']{0,2} [:=] ["']{0,2}(${value})`, 'i'));
}

function plain(text: string): string {
  const unescaped = text.replace(ESCAPE, (_, unicode?: string, hex?: string, escape?: string, space?: string) => {
    const code = unicode ?? hex;
    return code ? String.fromCharCode(parseInt(code, 16)) : escape ? '\x1b' : space ? ' ' : '';
  });
  return withoutColour(unescaped).replace(QUOTES, '"').replace(/\s{2,}|[^\S \n]/g, (space) => (space.includes('\n') ? '\n' : ' '));
}
