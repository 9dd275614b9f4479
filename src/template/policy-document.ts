import { alternatives, entries, parseJson } from './intrinsics';
import { Condition, PolicyDocument, PrincipalEntry, Statement } from '../policy/document';
import { hasPlaceholder, isPlaceholder } from '../policy/text';
import { isObject, JsonObject } from '../private/json';

const VERSIONS = ['2012-10-17', '2008-10-17'];
const DOCUMENT_ELEMENTS = ['Version', 'Id', 'Statement'];
const STATEMENT_ELEMENTS = ['Sid', 'Effect', 'Action', 'NotAction', 'Resource', 'NotResource', 'Principal', 'NotPrincipal', 'Condition'];

export interface WrittenDocument extends PolicyDocument {
  /** For each entry of a `Statement`, the statements that it counts as. */
  readonly formsByBody: ReadonlyMap<JsonObject, readonly Statement[]>;
}

/**
 * Reads a policy document as a template has it: an object or JSON text, with or without intrinsic functions.
 * It never throws. Under `Fn::If`, the statements of both branches count, and a statement counts once for each form of its `Condition`.
 *
 * @param template the whole template, where there is one, for its mappings and its `CfnJson` resources
 */
export function readPolicyDocument(document: unknown, template?: unknown): WrittenDocument {
  return new DocumentReader(template).read(document);
}

/** Reads one entry of a document's `Statement` in which no function is left. */
export function readStatement(body: JsonObject): Statement {
  return new DocumentReader(undefined).statement(body);
}

class DocumentReader {
  private readonly problems = new Set<string>();
  private unknowns = 0;

  constructor(private readonly template: unknown) {}

  public read(value: unknown): WrittenDocument {
    const documents = alternatives(value, this.template).map((option) => (typeof option === 'string' ? parseJson(option) ?? option : option));
    const bodies = this.objects(documents, 'the document').flatMap((document) => {
      this.checkElements(document, DOCUMENT_ELEMENTS, 'the document');
      if (!this.texts(document.Version, 'the Version').every((version) => VERSIONS.includes(version) || hasPlaceholder(version))) {
        this.problems.add(`the Version is not ${VERSIONS[0]}`);
      }
      const statements = entries(document.Statement, this.template);
      if (statements.length === 0) {
        this.problems.add('the document has no Statement');
      }
      return this.objects(statements, 'a statement');
    });
    if (documents.every((document) => document === undefined)) {
      this.problems.add('the document is missing');
    }
    const hasUnknownStatements = this.unknowns > 0;
    const formsOf = (body: JsonObject): Statement[] => this.forms(body.Condition, 2).map((form) => this.statement({ ...body, Condition: form }));
    const formsByBody = new Map(bodies.map((body) => [body, formsOf(body)]));
    return { statements: [...formsByBody.values()].flat(), problems: [...this.problems], hasUnknownStatements, formsByBody };
  }

  public statement(body: JsonObject): Statement {
    this.checkElements(body, STATEMENT_ELEMENTS, 'a statement');
    const effects = alternatives(body.Effect, this.template);
    if (!effects.every((effect) => effect === 'Allow' || effect === 'Deny' || isPlaceholder(effect))) {
      this.problems.add('an Effect is neither Allow nor Deny');
    }
    const unknownsBefore = this.unknowns;
    const conditions = this.conditions(body.Condition);
    return {
      sid: typeof body.Sid === 'string' ? body.Sid : undefined,
      effect: effects.every((effect) => effect === 'Deny') ? 'Deny' : 'Allow',
      conditions,
      hasUnknownConditions: this.unknowns > unknownsBefore,
      actions: this.texts(body.Action, 'an Action'),
      notActions: this.texts(body.NotAction, 'a NotAction'),
      resources: this.texts(body.Resource, 'a Resource'),
      notResources: this.texts(body.NotResource, 'a NotResource'),
      principals: this.principals(body.Principal),
      notPrincipals: this.principals(body.NotPrincipal),
    };
  }

  /** What a value can be, down to the given depth of members. The nth form takes each member's nth, which keeps the count linear. */
  private forms(value: unknown, depth: number): unknown[] {
    const options = alternatives(value, this.template);
    return (options.length > 0 ? options : [undefined]).flatMap((option) => {
      if (depth === 0 || !isObject(option)) {
        return [option];
      }
      const members = Object.entries(option).map(([key, item]) => ({ key, forms: this.forms(item, depth - 1) }));
      return Array.from({ length: Math.max(1, ...members.map(({ forms }) => forms.length)) }, (_, n) => Object.fromEntries(members
        .map(({ key, forms }) => [key, forms[Math.min(n, forms.length - 1)]])
        .filter(([, form]) => form !== undefined)));
    });
  }

  private conditions(value: unknown): Condition[] {
    return this.members(value, 'a Condition').flatMap(([operator, block]) => (
      this.members(block, 'what follows a condition operator').map(([key, values]) => ({
        operator,
        key,
        values: this.texts(entries(values, this.template).map((item) => (typeof item === 'object' ? item : String(item))), 'a condition value'),
      }))
    ));
  }

  private principals(value: unknown): PrincipalEntry[] {
    return alternatives(value, this.template).flatMap((option) => {
      if (option === '*' || isPlaceholder(option)) {
        return [{ type: 'AWS', id: String(option) }];
      }
      return this.members(option, 'a Principal').flatMap(([type, ids]) => this.texts(ids, 'a Principal').map((id) => ({ type, id })));
    });
  }

  private texts(value: unknown, what: string): string[] {
    const all = entries(value, this.template);
    const texts = all.filter((entry) => typeof entry === 'string');
    if (texts.length < all.length) {
      this.problems.add(`${what} is not text`);
    }
    return texts;
  }

  private members(value: unknown, what: string): Array<[string, unknown]> {
    return this.objects(alternatives(value, this.template), what).flatMap((object) => Object.entries(object));
  }

  private objects(values: unknown[], what: string): JsonObject[] {
    for (const value of values) {
      if (isPlaceholder(value)) {
        this.unknowns++;
      } else if (value !== undefined && !isObject(value)) {
        this.problems.add(`${what} is not a JSON object`);
      }
    }
    return values.filter(isObject);
  }

  private checkElements(object: JsonObject, known: string[], what: string): void {
    for (const key of Object.keys(object).filter((name) => !known.includes(name) && !hasPlaceholder(name))) {
      this.problems.add(`${what} has the unknown element ${JSON.stringify(key)}`);
    }
  }
}
