import { InputError } from './input-error';

/** Several times the depth of the largest CRD schemas, and far short of overflowing the stack. */
const MAX_DEPTH = 300;

/** In the units of `costOf`. A document at its limit has about 60,000 lines of a manifest, and takes about 150 MB to parse. */
const MAX_DOCUMENT_COST = 250_000;
const MAX_COST = 10 * MAX_DOCUMENT_COST;
const MAX_DOCUMENTS = 50_000;

/** The lexer's marks for the start of a document, a scalar and an error. They become no token. */
const MARKS = ['\x02', '\x1f', '\x18'];

/** YAML that may be valid, and is too large to read. */
export class YamlLimitError extends InputError {}

/** Counts what a YAML stream costs to parse. Its size says little, as a megabyte of `1,` takes half a gigabyte. */
export class YamlBudget {
  private cost = 0;
  private documentStart = 0;
  private documents = 0;

  constructor(private readonly error: (problem: string) => YamlLimitError) {}

  public spend(lexeme: string, depth: number): void {
    this.cost += costOf(lexeme);
    if (depth > MAX_DEPTH) {
      throw this.error(`The values are nested over ${MAX_DEPTH} deep. Check that it is the right file.`);
    }
    if (this.cost - this.documentStart > MAX_DOCUMENT_COST) {
      throw this.error(`This document is over the limit of ${MAX_DOCUMENT_COST} YAML tokens, or about 60,000 lines. For a long list from kubectl, use \`-o json\`.`);
    }
    if (this.cost > MAX_COST) {
      throw this.error(`The input is over the limit of ${MAX_COST} YAML tokens, or about 600,000 lines. Split it.`);
    }
  }

  public nextDocument(): void {
    this.documentStart = this.cost;
    if (++this.documents > MAX_DOCUMENTS) {
      throw this.error(`The input is over the limit of ${MAX_DOCUMENTS} documents. Split it.`);
    }
  }
}

/** One for an ordinary token. The parser builds long text piece by piece, and searches the document for each alias. */
function costOf(lexeme: string): number {
  if (MARKS.includes(lexeme)) {
    return 0;
  }
  const base = lexeme.trim() === '' ? 0.25 : lexeme.startsWith('*') ? 20 : 1;
  return base + Math.floor(lexeme.length / 64) * (lexeme.startsWith('"') ? 8 : 4);
}
