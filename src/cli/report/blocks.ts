import { Link } from './content';
import { Folded } from './folding';
import { describeCondition } from '../../policy/conditions';
import { Statement } from '../../policy/document';

/** Plain text, a name that is set as code, or a word to watch for. None holds markup: each format escapes them. */
export type Span = string | { readonly code: string } | { readonly warning: string };
export type Line = readonly Span[];
export type Cell = readonly Line[];

/** The report's content, apart from its format. */
export type Block =
  /** `names` are the identities that a name in the text leads to this heading from. */
  | { readonly type: 'heading'; readonly level: number; readonly text: string; readonly names?: readonly string[] }
  | { readonly type: 'paragraph'; readonly line: Line }
  | { readonly type: 'list'; readonly items: readonly Line[] }
  | { readonly type: 'table'; readonly columns: readonly string[]; readonly rows: readonly (readonly Cell[])[] }
  | { readonly type: 'links'; readonly links: readonly Link[] };

export const TITLE = 'Permissions report';

export const code = (text: string): Span => ({ code: text });
export const warning = (text: string): Span => ({ warning: text });
export const codeLines = (texts: readonly string[]): Line[] => texts.map((text) => [code(text)]);
export const codeList = (texts: readonly string[]): Span[] => texts.flatMap((text, index) => (index > 0 ? [', ', code(text)] : [code(text)]));
export const heading = (level: number, text: string): Block => ({ type: 'heading', level, text });
export const paragraph = (...line: Span[]): Block => ({ type: 'paragraph', line });

export function list(items: readonly Line[]): Block[] {
  return items.length > 0 ? [{ type: 'list', items }] : [];
}

/** A column with nothing in it is left out. */
export function table(columns: readonly string[], rows: readonly (readonly Cell[])[]): Block[] {
  const isUsed = columns.map((_, index) => rows.some((row) => row[index].length > 0));
  const used = <Item>(items: readonly Item[]): Item[] => items.filter((_, index) => isUsed[index]);
  return rows.length > 0 ? [{ type: 'table', columns: used(columns), rows: rows.map(used) }] : [];
}

/** A heading with its blocks, or nothing if there are none. */
export function titled(level: number, title: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [heading(level, title), ...blocks] : [];
}

export function stageName(stage: string): string {
  return stage === '' ? 'the app itself' : stage;
}

export function alsoIn({ alsoIn: stages }: Folded<unknown>): Cell {
  return stages.length > 0 ? [[stages.map(stageName).join(', ')]] : [];
}

/** The end of a line about something that only some deployments have. */
export function onlyIfSpans(onlyIf: readonly string[]): Span[] {
  return onlyIf.length > 0 ? [' ', warning('only if'), ' ', code(onlyIf.join(' and '))] : [];
}

export function onlyIfLines(onlyIf: readonly string[] = []): Line[] {
  return onlyIf.length > 0 ? [onlyIfSpans(onlyIf).slice(1)] : [];
}

export function actionCell({ effect, actions, notActions }: Pick<Statement, 'effect' | 'actions' | 'notActions'>): Cell {
  return [...effect === 'Deny' ? [['Deny']] : [], ...listedCell(actions, notActions)];
}

export function listedCell(included: readonly string[], excluded: readonly string[]): Cell {
  return excluded.length > 0 ? [['all but'], ...codeLines(excluded)] : codeLines(included);
}

export function principalCell({ principals, notPrincipals }: Statement): Cell {
  const [included, excluded] = [principals, notPrincipals].map((entries) => entries.map(({ type, id }) => `${type}: ${id}`));
  return listedCell(included, excluded);
}

export function conditionCell({ conditions, hasUnknownConditions, onlyIf }: Pick<Statement, 'conditions' | 'hasUnknownConditions' | 'onlyIf'>): Cell {
  const unknown = hasUnknownConditions ? [['others, known only at deploy time']] : [];
  return [...codeLines(conditions.map(describeCondition)), ...unknown, ...onlyIfLines(onlyIf)];
}

/** The links in words, for formats and readers that do without the picture. */
export function linkLines(links: readonly Link[]): Line[] {
  return links.map(({ from, verb, to }) => [code(from), ` may ${verb} `, code(to)]);
}
