import { Ask, tooManyCases } from './cases';
import { Clause, equalityClause, spell } from './conditions';
import { alternatives, Deployment } from './intrinsics';
import { arnOf, constructPathOf, labelled, NAMINGS } from './names';
import { Stack } from './stack';
import { Output, outputOf, StackIndex } from './stack-index';
import { ACCOUNT, isPlaceholder, PARTITION, placeholdersIn, REGION } from '../policy/text';
import { digest } from '../private/digest';
import { isObject, member, membersOf } from '../private/json';

/** What a linked placeholder stands for. */
export type Origin =
  | { readonly kind: 'resource' | 'parameter'; readonly stack: Stack; readonly logicalId: string }
  | { readonly kind: 'import' }
  | { readonly kind: 'function'; readonly inputs: readonly string[] };

/** The ARN of a resource whose name CloudFormation makes up, and the shorter way to say it. */
export interface GeneratedArn {
  readonly arn: string;
  readonly reference: string;
}

/** What the scopes of one app share. */
export interface Links {
  readonly index: StackIndex;
  readonly origins: Map<string, Origin>;
  /** By the placeholder for the name. */
  readonly generatedArns: Map<string, GeneratedArn>;
  templateOf(stack: Stack): unknown;
  element(stack: Stack, section: string, name: string): unknown;
  condition(stack: Stack, name: string): Clause;
  print(text: string): string;
}

/** The evaluation of one value, through however many stacks. */
interface Run {
  readonly ask: Ask;
  steps: number;
}

const URL_SUFFIXES: Record<string, string> = { 'aws': 'amazonaws.com', 'aws-us-gov': 'amazonaws.com', 'aws-cn': 'amazonaws.com.cn' };

/** References never form a cycle. A chain this long, or this many in one value, means that a template is damaged. */
const MAX_DEPTH = 20;
const MAX_STEPS = 10_000;

/** One stack in one way to deploy the app. */
export class Scope implements Deployment {
  constructor(private readonly linker: Links, private readonly stack: Stack, private readonly run: Run, private readonly depth: number) {}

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
    const isTextTrue = this.run.ask(clause.text, [false, true].map((isNegated) => spell({ ...clause, isNegated }))) === 0;
    return isTextTrue !== clause.isNegated;
  }

  public which(text: string, keys: string[], orNone: boolean): string | undefined {
    const clauses = [...keys.map((key) => equalityClause(text, key)), ...orNone ? [`${text} is none of ${JSON.stringify(keys)}`] : []];
    return clauses.length === 0 ? undefined : keys[this.run.ask(clauses.join(), clauses)];
  }

  public valueOf(name: string, argument: unknown): unknown {
    if (this.run.steps++ > MAX_STEPS) {
      return tooManyCases(argument);
    }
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
    return this.output(nested && outputOf(nested, attribute.slice('Outputs.'.length)))
      ?? this.output(attribute.startsWith('/cdk/exports/') ? linker.index.crossRegionExport(owner, attribute) : undefined)
      ?? this.within(owner)?.fromName(name, attribute)
      ?? this.placeholder(
        attribute === 'Ref' ? constructPathOf(owner, name) : `${constructPathOf(owner, name)}.${attribute}`,
        { kind: 'resource', stack: owner, logicalId: name },
      );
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
    // Any piece but an OIDC provider's issuer must be told from the other pieces.
    const mark = `${index}${separator}` === '1:oidc-provider/' ? '' : ` #${digest(this.resolve([index, separator]))}`;
    return typeof text === 'string' ? this.derived(`part of ${this.linker.print(text).replace(/[<>]/g, '')}${mark}`, text) : undefined;
  }

  private output(source: Output | undefined): unknown {
    return source && this.within(source.stack)?.resolve(source.keys.reduce(member, this.linker.templateOf(source.stack)));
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
    return this.depth < MAX_DEPTH ? new Scope(this.linker, stack, this.run, this.depth + 1) : undefined;
  }
}

/** The arguments of an `Fn::Select` on an `Fn::Split`. */
function cutOf(value: unknown): [index?: unknown, separator?: unknown, whole?: unknown] {
  const [index, list] = [member(value, 'Fn::Select')].flat();
  const [separator, whole] = [member(list, 'Fn::Split')].flat();
  return [index, separator, whole];
}
