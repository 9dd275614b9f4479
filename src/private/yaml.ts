import type * as YAML from 'yaml';
import { escapeControls, hasControls } from './controls';
import { InputError } from './input-error';
import { member } from './json';
import { checkInputSize, normalizeText, readTextFile } from './text';
import { YamlBudget, YamlLimitError } from './yaml-limits';

/** Far more than anyone writes by hand, and far fewer than an alias bomb expands to. */
const MAX_ALIAS_EXPANSIONS = 10_000;

/** One document of a YAML stream. */
export interface YamlDocument {
  /** Plain objects, arrays and scalars, and never null. */
  readonly value: unknown;
  /** The line where the value starts, counted from 1. */
  readonly line: number;
  /** The comments and separators between the value before and this one. */
  readonly preamble: string;
}

/** Reads a user's YAML or JSON file, in any encoding that `readTextFile` takes. */
export function readYamlFile(path: string): YamlDocument[] {
  return parseYaml(readTextFile(path), path);
}

/**
 * Parses a stream of YAML or JSON documents as Kubernetes tools do, and leaves out the empty ones.
 *
 * @param source names the input in errors, which never quote it because it may hold secrets
 */
export function parseYaml(input: string, source: string): YamlDocument[] {
  checkInputSize(Buffer.byteLength(input), source);
  const text = normalizeText(input);
  try {
    return parseDocuments(text, source, false);
  } catch (strictError) {
    if (strictError instanceof YamlLimitError) {
      throw strictError;
    }
    try {
      return parseDocuments(text, source, true);
    } catch (lenientError) {
      // The strict parser stops nearer to an unclosed quote or bracket.
      throw lenientError instanceof YamlLimitError ? lenientError : strictError;
    }
  }
}

/** Writes documents that YAML 1.1 and 1.2 read alike, with no aliases, no folded lines and no control characters. */
export function formatYaml(documents: readonly unknown[]): string {
  const yaml = loadYaml();
  return documents.map((value) => {
    const document = new yaml.Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
    // Only double quotes can hold an escape.
    yaml.visit(document, { Scalar: (_, scalar) => { scalar.type = hasControls(String(scalar.value)) ? 'QUOTE_DOUBLE' : undefined; } });
    return escapeControls(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }), '\n');
  }).join('---\n');
}

/** What lies at a path of keys in a parsed value. A null counts as absent, as it does to Kubernetes. */
export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => member(parent, key) ?? undefined, value);
}

function parseDocuments(text: string, source: string, lenient: boolean): YamlDocument[] {
  const yaml = loadYaml();
  const lines = new yaml.LineCounter();
  const lexer = lenient ? lenientLexer() : new yaml.Lexer();
  const composer = new yaml.Composer({
    // Kubernetes reads YAML 1.1, where `yes` is true and `0400` is octal.
    version: '1.1',
    customTags: (tags) => tags.flatMap(asKubernetesReads),
    strict: false,
    uniqueKeys: false,
    logLevel: 'silent',
  });
  keepFirstErrorOnly(composer);

  const documents: YamlDocument[] = [];
  let previousEnd = 0;
  for (const document of composer.compose(tokens(lexer.lex(text), lines, source), true, text.length)) {
    const [error] = document.errors;
    if (error) {
      throw new InputError(source, `This is not valid YAML: ${withoutQuotedInput(error.message)}.`, lines.linePos(offsetOf(error, document)).line);
    }
    const [start, end] = document.contents?.range ?? document.range;
    const line = lines.linePos(start).line;
    const value = toValue(document, (problem, offset = start) => new InputError(source, problem, lines.linePos(offset).line));
    if (value !== null) {
      documents.push({ value, line, preamble: text.slice(previousEnd, start) });
      previousEnd = end;
    }
  }
  return documents;
}

/** Each error or warning costs a stack trace, and a damaged document may have one for every token. There is no option for this. */
function keepFirstErrorOnly(composer: any): void {
  const report = composer.onError;
  composer.onError = (source: unknown, code: string, message: string, isWarning?: boolean): void => {
    if (!isWarning && composer.errors.length === 0) {
      report(source, code, message);
    }
  };
}

/** Kubernetes keeps dates and times as text, and also `e2` and `.`, which the parser would take for numbers. */
function asKubernetesReads(tag: YAML.Tags[number]): YAML.Tags {
  if (typeof tag === 'string' || tag.collection) {
    return [tag];
  }
  if (tag.tag.endsWith(':timestamp') || tag.format === 'TIME') {
    return [];
  }
  return tag.tag.endsWith(':float') && tag.test ? [{ ...tag, test: new RegExp(`^(?![-+]?\\.?(?:[eE]|$))${tag.test.source}`) }] : [tag];
}

/** Drives the parser, to stop it before the input exhausts the stack or the memory. */
function* tokens(lexemes: Iterable<string>, lines: YAML.LineCounter, source: string): Generator<YAML.CST.Token> {
  const parser = new (loadYaml().Parser)(lines.addNewLine);
  const budget = new YamlBudget((problem) => new YamlLimitError(source, problem, lines.linePos(parser.offset).line));
  lines.addNewLine(0);
  for (const lexeme of lexemes) {
    budget.spend(lexeme, parser.stack.length);
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') {
        // Only the first error is reported, and each further one costs a stack trace.
        return;
      }
      if (token.type === 'document') {
        budget.nextDocument();
      }
    }
  }
  yield* parser.end();
}

/**
 * Kubernetes tools accept lines inside quotes or brackets that are indented less than the specification demands, and real
 * manifests have them. The lexer has no option for that, so this reaches into it; we pin, bundle and test its version.
 */
function lenientLexer(): YAML.Lexer {
  const lexer: any = new (loadYaml().Lexer)();
  for (const step of ['parseQuotedScalar', 'parseFlowCollection']) {
    const original = lexer[step];
    lexer[step] = function* (): Generator<string> {
      const demanded = lexer.indentNext;
      lexer.indentNext = 0;
      const next = yield* original.call(lexer);
      lexer.indentNext = demanded;
      return next;
    };
  }
  return lexer;
}

function toValue(document: YAML.Document, refuse: (problem: string, offset?: number) => InputError): unknown {
  try {
    let anchored = false;
    const value = document.toJS({ maxAliasCount: MAX_ALIAS_EXPANSIONS, onAnchor: () => { anchored = true; } });
    if (anchored) {
      checkExpansion(value);
    }
    // The copy is compact, where the parser's strings are chains of single characters.
    return structuredClone(value);
  } catch (error) {
    const { message } = error as Error;
    throw error instanceof RangeError || /Excessive alias count/.test(message)
      ? refuse('The aliases in this document expand too far, or without end. Write the values out in their place.')
      : refuse(`This is not valid YAML: ${withoutQuotedInput(message)}.`, offsetOfUnknownAlias(document));
  }
}

/** An unquoted `*.example.com` is an alias without an anchor, and the parser does not say where. */
function offsetOfUnknownAlias(document: YAML.Document): number | undefined {
  const anchors = new Set<string | undefined>();
  let offset: number | undefined;
  loadYaml().visit(document, {
    Value: (_, { anchor }) => { anchors.add(anchor); },
    Alias: (_, { source, range }) => { offset ??= anchors.has(source) ? undefined : range?.[0]; },
  });
  return offset;
}

/** The parser's own count misses cycles and aliases of empty collections, which would stall whoever walks the value. */
function checkExpansion(root: unknown): void {
  const seen = new Set<object>();
  let repeats = 0;
  const walk = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) {
      return;
    }
    if (seen.has(value) && ++repeats > 10 * MAX_ALIAS_EXPANSIONS) {
      throw new RangeError();
    }
    seen.add(value);
    Object.values(value).forEach(walk);
  };
  walk(root);
}

/** The parser reports an unclosed quote where the text runs out, and its start is of more use. */
function offsetOf({ code, pos: [offset] }: YAML.YAMLError, document: YAML.Document): number {
  let start = offset;
  if (code === 'MISSING_CHAR') {
    loadYaml().visit(document, { Scalar: (_, { range }) => { start = range?.[1] === offset ? Math.min(start, range[0]) : start; } });
  }
  return start;
}

/** The parser puts the offending text last, after a colon and a space. */
function withoutQuotedInput(message: string): string {
  return message.replace(/(?<=[\w)]): [^]*$/, '');
}

function loadYaml(): typeof YAML {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most apps read no YAML, and should not pay to load it
  return require('yaml');
}
