import { Ask, Assumptions, Case, casesOf, NOTHING_ASSUMED } from './cases';
import { Clause, equalityClause, open, readCondition, spell } from './conditions';
import { alternatives, Deployment, functionOf, parsedIfJson } from './intrinsics';
import { arnOf, constructPathOf, labelled, NAMINGS } from './names';
import { Stack } from './stack';
import { StackIndex } from './stack-index';
import { ACCOUNT, asWritten, isPlaceholder, literal, PARTITION, placeholdersIn, REGION } from '../policy/text';
import { digest } from '../private/digest';
import { isObject, mapTexts, member, membersOf } from '../private/json';
import { memoize } from '../private/memoize';

/** What a linked placeholder stands for. */
export type Origin =
  | { readonly kind: 'resource' | 'parameter'; readonly stack: Stack; readonly logicalId: string }
  | { readonly kind: 'import' }
  | { readonly kind: 'function'; readonly inputs: readonly string[] };

const URL_SUFFIXES: Record<string, string> = { 'aws': 'amazonaws.com', 'aws-us-gov': 'amazonaws.com', 'aws-cn': 'amazonaws.com.cn' };

/** References between stacks never form a cycle. This many steps mean that a template is damaged. */
const MAX_REFERENCE_STEPS = 12;

/**
 * Evaluates the values of an app's templates as if they were one. Imports, outputs and the parameters of nested stacks become what they
 * stand for. A placeholder depends only on its construct's path, so it is the same in two assemblies of one app.
 */
export class Linker {
  public readonly origins = new Map<string, Origin>();
  /** By the placeholder for a name that CloudFormation makes up, the resource's ARN and the shorter way to say it. */
  public readonly generatedArns = new Map<string, { readonly arn: string; readonly reference: string }>();
  public readonly index: StackIndex;

  /** A stack's template, in which no text of the user's looks like a placeholder. Values to be linked come from this one. */
  public readonly templateOf = memoize(({ template: { json } }: Stack): unknown => (JSON.stringify(json)?.includes('<') ? mapTexts(json, literal) : json));

  private readonly clausesOf = memoize((_: Stack) => new Map<string, Clause>());

  constructor(stacks: readonly Stack[]) {
    this.index = new StackIndex(stacks, (stack, value) => this.text(stack, value));
  }

  /** Each result that `read` can give, with what it assumes of the deployment. */
  public cases(stack: Stack, given: Assumptions, read: (scope: Scope) => unknown): Case[] {
    return casesOf(given, (ask) => read(new Scope(this, stack, ask, 0)));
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
    return cases.length === 1 ? String(cases[0].value) : labelled(`Cases.${digest(cases.map((found) => [found.value, [...found.assumed]]))}`);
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

/** One stack in one way to deploy the app. */
export class Scope implements Deployment {
  constructor(private readonly linker: Linker, private readonly stack: Stack, private readonly ask: Ask, private readonly steps: number) {}

  /** The value with its outermost function evaluated. */
  public evaluate(value: unknown): unknown {
    return alternatives(value, this.linker.templateOf(this.stack), this)[0];
  }

  /** The value as plain JSON. */
  public resolve(value: unknown): unknown {
    const outer = this.evaluate(value);
    if (Array.isArray(outer)) {
      return outer.map((item) => this.resolve(item)).filter((item) => item !== undefined);
    }
    return isObject(outer)
      ? Object.fromEntries(Object.entries(outer).map(([key, item]) => [key, this.resolve(item)]).filter(([, item]) => item !== undefined))
      : outer;
  }

  public holds(name: string): boolean {
    const clause = this.linker.condition(this.stack, name);
    if (typeof clause === 'boolean') {
      return clause;
    }
    const isTextTrue = this.ask(clause.text, [false, true].map((isNegated) => spell({ ...clause, isNegated }))) === 0;
    return isTextTrue !== clause.isNegated;
  }

  public which(text: string, keys: string[], orNone: boolean): string | undefined {
    const clauses = [...keys.map((key) => equalityClause(text, key)), ...orNone ? [`${text} is none of ${JSON.stringify(keys)}`] : []];
    return clauses.length === 0 ? undefined : keys[this.ask(clauses.join(), clauses)];
  }

  public valueOf(name: string, argument: unknown): unknown {
    const resolved = this.resolve(argument);
    switch (name) {
      case 'Ref':
      case 'Fn::GetAtt': {
        const [logicalId, ...attribute] = [resolved].flat().join('.').split('.');
        return this.reference(logicalId, attribute.join('.') || 'Ref');
      }
      case 'Fn::ImportValue':
        return this.output(this.linker.index.exporter(this.stack, String(resolved))) ?? this.placeholder(`Import:${resolved}`, { kind: 'import' });
      case 'Fn::GetStackOutput':
        return this.output(this.linker.index.stackOutput(this.stack, resolved))
          ?? this.placeholder(`Output:${membersOf(resolved).map(([, part]) => part).join(':')}`, { kind: 'import' });
      default:
        return (name === 'Fn::Select' ? this.piece(argument) : undefined) ?? this.derived(`${name}.${digest(resolved)}`, resolved);
    }
  }

  private reference(name: string, attribute: string): unknown {
    const { linker, stack } = this;
    if (name.startsWith('AWS::')) {
      return this.pseudoParameter(name);
    }
    if (linker.element(stack, 'Parameters', name) !== undefined) {
      return this.passedParameter(name) ?? this.placeholder(constructPathOf(stack, name), { kind: 'parameter', stack, logicalId: name });
    }
    const owner = linker.index.owner(stack, name);
    const nested = attribute.startsWith('Outputs.') ? linker.index.nestedStack(owner, name) : undefined;
    return this.output(nested && { stack: nested, name: attribute.slice('Outputs.'.length) })
      ?? this.within(owner)?.fromName(name, attribute)
      ?? this.placeholder(constructPathOf(owner, name) + (attribute === 'Ref' ? '' : `.${attribute}`), { kind: 'resource', stack: owner, logicalId: name });
  }

  /** Whether the CDK writes these out depends on feature flags, which must not look like a change. */
  private pseudoParameter(name: string): string {
    const { partition, region, account, path } = this.stack;
    return member({
      'AWS::Partition': partition ?? PARTITION,
      'AWS::Region': region ?? REGION,
      'AWS::AccountId': account ?? ACCOUNT,
      'AWS::URLSuffix': URL_SUFFIXES[partition ?? ''] ?? labelled(name),
    }, name) as string | undefined ?? labelled(`${path}/${name}`);
  }

  /** The parent decides a nested stack's parameter, so one that it does not pass has its default. */
  private passedParameter(name: string): unknown {
    const { linker, stack: { parent } } = this;
    if (!parent) {
      return undefined;
    }
    const definition = linker.element(this.stack, 'Parameters', name);
    const type = String(member(definition, 'Type'));
    const outer = this.within(parent.stack);
    const passed = outer?.evaluate(member(member(linker.element(parent.stack, 'Resources', parent.logicalId), 'Properties'), 'Parameters'));
    if (!outer || isPlaceholder(passed) || type.startsWith('AWS::SSM::')) {
      return undefined;
    }
    const value = outer.resolve(member(passed, name)) ?? member(definition, 'Default');
    return type.includes('List') && typeof value === 'string' ? value.split(',').map((item) => item.trim()) : value;
  }

  private fromName(logicalId: string, attribute: string): string | undefined {
    const resource = this.linker.element(this.stack, 'Resources', logicalId);
    const naming = NAMINGS.get(String(member(resource, 'Type')));
    const form = member(naming?.references, attribute);
    const property = (path: string): unknown => `Properties.${path}`.split('.').reduce((value, key) => this.evaluate(member(value, key)), resource);
    if (!naming || !form) {
      return undefined;
    }
    const given = naming.property && property(naming.property);
    const path = constructPathOf(this.stack, logicalId);
    const name = typeof given === 'string' && given !== '' ? given
      : this.placeholder(naming.references.Ref === 'name' ? path : `${path}.Name`, { kind: 'resource', stack: this.stack, logicalId });
    const arn = arnOf(naming, this.stack, name, String(property('Path') ?? '/'));
    if (name !== given) {
      this.linker.generatedArns.set(name, { arn, reference: labelled(naming.references.Ref === 'arn' ? path : `${path}.Arn`) });
    }
    return form === 'name' ? name : arn;
  }

  /** What `Fn::Select` cuts from a deploy-time value. */
  private piece(argument: unknown): unknown {
    const [index, separator, whole] = cutOf({ 'Fn::Select': argument });
    // This is how the CDK takes the name from the ARN of an imported role, user or group.
    const [innerIndex, innerSeparator, arn] = cutOf(whole);
    const isName = `${index}${separator}${innerIndex}${innerSeparator}` === '1/5:';
    const [, name] = (isName && /:(?:role|user|group)\/(<[^<>]+>)$/.exec(String(this.resolve(arn)))) || [];
    if (name !== undefined && this.linker.generatedArns.has(name)) {
      return name;
    }
    const text = this.resolve(whole);
    const isIssuer = `${index}${separator}` === '1:oidc-provider/';
    return typeof text === 'string'
      ? this.derived(`part of ${this.linker.print(text).replace(/[<>]/g, '')}${isIssuer ? '' : ` #${digest(this.resolve([index, separator]))}`}`, text)
      : undefined;
  }

  private output(source: { stack: Stack; name: string } | undefined): unknown {
    return source && this.within(source.stack)?.resolve(member(this.linker.element(source.stack, 'Outputs', source.name), 'Value'));
  }

  private derived(label: string, inputs: unknown): string {
    return this.placeholder(label, { kind: 'function', inputs: placeholdersIn(JSON.stringify(inputs) ?? '') });
  }

  private placeholder(label: string, origin: Origin): string {
    const text = labelled(label);
    this.linker.origins.set(text, origin);
    return text;
  }

  private within(stack: Stack): Scope | undefined {
    return this.steps < MAX_REFERENCE_STEPS ? new Scope(this.linker, stack, this.ask, this.steps + 1) : undefined;
  }
}

/** The arguments of an `Fn::Select` on an `Fn::Split`. */
function cutOf(value: unknown): [index?: unknown, separator?: unknown, whole?: unknown] {
  const [index, list] = [member(value, 'Fn::Select')].flat();
  const [separator, whole] = [member(list, 'Fn::Split')].flat();
  return [index, separator, whole];
}
