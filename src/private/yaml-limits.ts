import { getHeapStatistics } from 'node:v8';
import { InputError } from './input-error';

/** Several times the depth of the largest CRD schemas, and far short of overflowing the stack. */
const MAX_DEPTH = 300;

const MAX_DOCUMENTS = 50_000;

/** The parser searches a document's earlier aliases for each one. */
const MAX_ALIASES = 20_000;

/** The heap that one unit of `costOf` may take while its document is parsed, and once only the value is left. */
const [BYTES_TO_PARSE, BYTES_TO_KEEP] = [750, 75];

/** What the rest of the program needs of the heap. */
const RESERVED_BYTES = 100 * 2 ** 20;

/** The lexer's marks for the start of a document, a scalar and an error. They become no token. */
const MARKS = ['\x02', '\x1f', '\x18'];

/** YAML that may be valid, and is too large to read. */
export class YamlLimitError extends InputError {}

/** Counts what a YAML stream costs to parse. Its size says little, as a megabyte of `1,` takes half a gigabyte. */
export class YamlBudget {
  private readonly heap = getHeapStatistics().heap_size_limit;
  private readonly room = Math.max(this.heap - RESERVED_BYTES, this.heap / 8);
  private earlierCost = 0;
  private documentCost = 0;
  private aliases = 0;
  private documents = 0;

  constructor(private readonly error: (problem: string) => YamlLimitError) {}

  public spend(lexeme: string, depth: number): void {
    this.documentCost += costOf(lexeme);
    if (depth > MAX_DEPTH) {
      throw this.error(`The values are nested over ${MAX_DEPTH} deep. Check that it is the right file.`);
    }
    if (lexeme.startsWith('*') && ++this.aliases > MAX_ALIASES) {
      throw this.error(`This document is over the limit of ${MAX_ALIASES} aliases. Write the values out in their place.`);
    }
    if (this.documentCost * BYTES_TO_PARSE + this.earlierCost * BYTES_TO_KEEP > this.room) {
      throw this.error(`The YAML is over the limit for a heap of ${Math.round(this.heap / 2 ** 20)} MB. `
        + 'Split it into smaller documents and files, or raise --max-old-space-size in NODE_OPTIONS.');
    }
  }

  public nextDocument(): void {
    this.earlierCost += this.documentCost;
    this.documentCost = 0;
    this.aliases = 0;
    if (++this.documents > MAX_DOCUMENTS) {
      throw this.error(`The input is over the limit of ${MAX_DOCUMENTS} documents. Split it.`);
    }
  }
}

/** One for an ordinary token. The parser builds long text piece by piece. */
function costOf(lexeme: string): number {
  if (MARKS.includes(lexeme)) {
    return 0;
  }
  const base = lexeme.trim() === '' ? 0.25 : 1;
  return base + Math.floor(lexeme.length / 64) * (lexeme.startsWith('"') ? 8 : 4);
}
