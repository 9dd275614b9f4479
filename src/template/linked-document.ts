import { isDeepStrictEqual } from 'node:util';
import { Assumptions, Case, clausesOf, MAX_CASES, tooManyCases } from './cases';
import { parsedIfJson } from './intrinsics';
import { Linker } from './linker';
import { readPolicyDocument, readStatement, WrittenDocument } from './policy-document';
import { Stack } from './stack';
import { Statement } from '../policy/document';
import { asWritten, isPlaceholder, withoutVariables } from '../policy/text';
import { isObject, JsonObject, mapTexts, member, membersOf } from '../private/json';
import { append } from '../private/maps';

/** The elements in which an entry only adds to what the others cover. */
const LISTS = ['Action', 'Resource', 'Principal'];

/** One entry of a document's `Statement`. */
export interface StatementEntry {
  /** As the template has it. */
  readonly body: JsonObject;
  /** Its index among the entries, and their number. */
  readonly position: readonly [index: number, count: number];
  /** What it is as a whole, in each way to deploy it. Empty if there are too many. */
  readonly wholes: readonly Statement[];
  /** The same, split so that what every deployment has stands apart from what only some have. */
  readonly parts: readonly Case<Statement>[];
}

/** A policy document, read across stacks. */
export class LinkedDocument {
  public readonly entries: StatementEntry[] = [];
  /** What stands where a document or a statement should: a placeholder, or something malformed. */
  public readonly unknowns: string[] = [];

  private writtenDocument?: WrittenDocument;

  constructor(private readonly linker: Linker, private readonly stack: Stack, private readonly source: Case) {
    for (const { value, assumed } of linker.cases(stack, source.assumed, (scope) => parsedIfJson(scope.evaluate(source.value)))) {
      const hasVariables = (member(value, 'Version') ?? '2008-10-17') !== '2008-10-17';
      const bodies = isObject(value) && value.Statement !== undefined ? linker.entries(stack, assumed, value.Statement) : [{ value, assumed }];
      for (const [index, body] of value === undefined ? [] : bodies.entries()) {
        if (isObject(body.value) && body.value !== value) {
          this.entries.push({ body: body.value, position: [index, bodies.length], ...this.read(body.value, body.assumed, hasVariables) });
        } else {
          this.unknowns.push(typeof body.value === 'string' ? body.value : JSON.stringify(body.value));
        }
      }
    }
  }

  /** The document as the template has it. */
  public get raw(): unknown {
    return mapTexts(this.source.value, asWritten);
  }

  /** The document as its own template spells it. */
  public get written(): WrittenDocument {
    return this.writtenDocument ??= readPolicyDocument(this.source.value, this.linker.templateOf(this.stack));
  }

  /** The statements of `written` that an entry counts as. */
  public writtenFormsOf({ body, position: [index, count], parts }: StatementEntry): readonly Statement[] {
    const { formsByBody, statements } = this.written;
    // JSON text is parsed anew for each way to read it, so only the position tells.
    const isTwin = ({ actions }: Statement, at: number): boolean => at % count === index && actions.length === parts[0]?.value.actions.length;
    return formsByBody.get(body) ?? (statements.length % count === 0 ? statements.filter(isTwin) : []);
  }

  /** The one of them from which a part comes. */
  public writtenFormOf(entry: StatementEntry, part: Statement): Statement {
    const forms = this.writtenFormsOf(entry);
    const alike = (view: (statement: Statement) => unknown): Statement | undefined => (
      forms.find((form) => isDeepStrictEqual(view(form), view(part)))
    );
    if (forms.length <= 1) {
      return forms[0] ?? part;
    }
    return alike(({ conditions }) => conditions) ?? alike(({ conditions }) => conditions.map(({ operator, key }) => [operator, key])) ?? forms[0];
  }

  private read(body: JsonObject, given: Assumptions, hasVariables: boolean): Pick<StatementEntry, 'wholes' | 'parts'> {
    const statementsOf = (cases: Case[]): Case<Statement>[] => cases.flatMap(({ value, assumed }) => (
      isObject(value) ? readCase(hasVariables ? value : mapTexts(value, withoutVariables) as JsonObject, assumed) : []
    ));
    const wholes = statementsOf(this.linker.cases(this.stack, given, (scope) => scope.resolve(body)));
    return { wholes: wholes.map(({ value }) => value), parts: wholes.length === 1 ? wholes : statementsOf(this.split(body, given)) };
  }

  /** Plain bodies that together cover what the body does. */
  private split(body: JsonObject, given: Assumptions): Case[] {
    const rest = Object.fromEntries(Object.entries(body).filter(([element]) => !LISTS.includes(element)));
    let parts = this.linker.cases(this.stack, given, (scope) => scope.resolve(rest));
    for (const element of LISTS) {
      if (parts.length > MAX_CASES || !parts.every(({ value }) => isObject(value))) {
        this.unknowns.push(tooManyCases(body));
        return [];
      }
      parts = parts.flatMap(({ value, assumed }) => (
        this.groups(element, body[element], assumed).map((group) => ({ ...group, value: { ...value as object, [element]: group.value } }))
      ));
    }
    return parts;
  }

  /** The entries of an element, in one group for each set of assumptions. */
  private groups(element: string, value: unknown, given: Assumptions): Case[] {
    return this.linker.cases(this.stack, given, (scope) => scope.evaluate(value)).flatMap((outer) => {
      if (element === 'Principal' && isObject(outer.value)) {
        return membersOf(outer.value).flatMap(([type, ids]) => (
          this.groups(type, ids, outer.assumed).map((group) => ({ ...group, value: { [type]: group.value } }))
        ));
      }
      if (!Array.isArray(outer.value)) {
        return [outer];
      }
      const byAssumptions = new Map<string, Case[]>();
      this.linker.entries(this.stack, outer.assumed, outer.value).forEach((entry) => append(byAssumptions, clausesOf(entry.assumed).join(), entry));
      return [...byAssumptions.values()].map((group) => ({ value: group.map((entry) => entry.value), assumed: group[0].assumed }));
    });
  }
}

/** Conditions that only a deployment can tell become an assumption, so that the statement changes when they do. */
function readCase(body: JsonObject, assumed: Assumptions): Case<Statement> {
  const statement = readStatement(body);
  if (!statement.hasUnknownConditions) {
    return { value: statement, assumed };
  }
  const blocks = [body.Condition, ...membersOf(body.Condition).map(([, block]) => block)];
  const clause = `the conditions in ${blocks.filter(isPlaceholder).join(' and ')} hold`;
  return { value: statement, assumed: new Map(assumed).set(clause, clause) };
}
