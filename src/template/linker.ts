import { Assumptions, Case, casesOf, NOTHING_ASSUMED, tooManyCases } from './cases';
import { Clause, open, readCondition } from './conditions';
import { functionOf, parsedIfJson } from './intrinsics';
import { GeneratedArn, Links, Origin, Scope } from './scope';
import { Stack } from './stack';
import { StackIndex } from './stack-index';
import { asWritten, isPlaceholder, literal, placeholdersIn } from '../policy/text';
import { mapTexts, member } from '../private/json';
import { memoize } from '../private/memoize';

/**
 * Evaluates the values of an app's templates as if they were one. Imports, outputs and the parameters of nested stacks become what they
 * stand for. A placeholder depends only on its construct's path, so it is the same in two assemblies of one app.
 */
export class Linker implements Links {
  public readonly origins = new Map<string, Origin>();
  public readonly generatedArns = new Map<string, GeneratedArn>();
  public readonly index: StackIndex;

  /** A stack's template, in which no text of the user's looks like a placeholder. Values to be linked come from this one. */
  public readonly templateOf = memoize(({ template: { json } }: Stack): unknown => mapTexts(json, literal));

  private readonly clausesOf = memoize((_: Stack) => new Map<string, Clause>());

  constructor(stacks: readonly Stack[]) {
    this.index = new StackIndex(stacks, (stack, value) => this.text(stack, value));
  }

  /** Each result that `read` can give, with what it assumes of the deployment. */
  public cases(stack: Stack, given: Assumptions, read: (scope: Scope) => unknown): Case[] {
    return casesOf(given, (ask) => read(new Scope(this, stack, { ask, steps: 0 }, 0)));
  }

  /** Each entry that a value can hold, with its outermost function evaluated. A single entry stands for a list of one. */
  public entries(stack: Stack, given: Assumptions, value: unknown): Case[] {
    const isPlain = typeof value !== 'string' && functionOf(value) === undefined;
    return (isPlain ? [{ value, assumed: given }] : this.cases(stack, given, (scope) => scope.evaluate(value))).flatMap((found) => {
      if (Array.isArray(found.value)) {
        return found.value.flatMap((entry) => this.entries(stack, found.assumed, entry));
      }
      return found.value === undefined || found.value === null ? [] : [found];
    });
  }

  /** The entries at a dotted path, through lists and JSON text. Where the way there is unknown, so is the entry. */
  public entriesAt(stack: Stack, start: Case, path: string): Case[] {
    return path.split('.').reduce((parents, key) => parents.flatMap(({ value, assumed }) => (
      isPlaceholder(value) ? [{ value, assumed }] : this.entries(stack, assumed, member(parsedIfJson(value), key))
    )), [start]);
  }

  /** The one text that a value is, or else a placeholder that changes with its cases. */
  public text(stack: Stack, value: unknown): string {
    const cases = this.cases(stack, NOTHING_ASSUMED, (scope) => scope.resolve(value));
    return cases.length === 1 ? String(cases[0].value) : tooManyCases(cases.map((found) => [found.value, ...found.assumed]));
  }

  /** A linked text for people to read: as the user wrote it, and with `<Prod/Key.Arn>` for an ARN whose name is made up. */
  public print(text: string): string {
    return asWritten(placeholdersIn(text).flatMap((name) => this.generatedArns.get(name) ?? [])
      .reduce((printed, { arn, reference }) => printed.replaceAll(arn, () => reference), text));
  }

  public condition(stack: Stack, name: string): Clause {
    const clauses = this.clausesOf(stack);
    if (!clauses.has(name)) {
      // This stands where the template lacks the condition, or defines it by itself.
      clauses.set(name, open(`${name} holds`));
      const expression = member(member(this.templateOf(stack), 'Conditions'), name);
      const scope = { condition: (other: string) => this.condition(stack, other), text: (value: unknown) => this.text(stack, value) };
      if (expression !== undefined) {
        clauses.set(name, readCondition(expression, scope));
      }
    }
    return clauses.get(name)!;
  }

  /** What a deployment must be like for a resource to exist. Gives `undefined` if it never does. */
  public existence(stack: Stack, logicalId: string): Assumptions | undefined {
    const outer = stack.parent ? this.existence(stack.parent.stack, stack.parent.logicalId) : NOTHING_ASSUMED;
    const condition = member(this.element(stack, 'Resources', logicalId), 'Condition');
    return outer && typeof condition === 'string'
      ? this.cases(stack, outer, (scope) => scope.holds(condition)).find(({ value }) => value)?.assumed
      : outer;
  }

  public element(stack: Stack, section: string, name: string): unknown {
    return member(member(this.templateOf(stack), section), name);
  }
}
