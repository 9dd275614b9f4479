import { hasPlaceholder, isPlaceholder, placeholder, replacePlaceholders } from '../policy/text';
import { digest } from '../private/digest';
import { isObject, member, parseOrUndefined } from '../private/json';

const DYNAMIC_REFERENCE = /\{\{resolve:.*?\}\}/g;
const REFERENCES = ['Ref', 'Fn::GetAtt', 'Fn::ImportValue', 'Fn::GetStackOutput'];

/** One way in which a template can be deployed. It settles what the template leaves open. */
export interface Deployment {
  holds(condition: string): boolean;
  /** Which of the keys a deploy-time text is. With `orNone` it may be none of them. */
  which(text: string, keys: string[], orNone: boolean): string | undefined;
  /** What a reference stands for, or the placeholder for another function whose result is unknown. */
  valueOf(name: string, argument: unknown): unknown;
}

/**
 * Everything that a value can be once CloudFormation has evaluated its outermost function.
 *
 * `Fn::If` gives both branches, `AWS::NoValue` gives `undefined`, and what only a deployment can know becomes a
 * placeholder inside the text around it. So every literal that can reach the result is in one of the alternatives.
 *
 * @param template the template that holds the value, for its mappings and its `CfnJson` resources
 * @param deployment chooses among the alternatives, so that there is exactly one
 */
export function alternatives(value: unknown, template?: unknown, deployment?: Deployment): unknown[] {
  if (typeof value === 'string') {
    return [withoutDynamicReferences(value)];
  }
  const name = functionOf(value);
  if (name === undefined) {
    return [value];
  }
  const argument = member(value, name);
  return new Evaluator(template, deployment).call(name, argument)
    ?? [deployment ? deployment.valueOf(name, argument) : placeholder(`${name}.${digest(value)}`)];
}

/** Every entry that a value can hold, where a single entry stands for a list of one. */
export function entries(value: unknown, template?: unknown): unknown[] {
  const found: unknown[] = [];
  const visit = (item: unknown): void => {
    for (const option of alternatives(item, template)) {
      if (Array.isArray(option)) {
        option.forEach(visit);
      } else if (option !== undefined) {
        found.push(option);
      }
    }
  };
  visit(value);
  return found;
}

/** The name of the intrinsic function that a value calls, if it is a call. */
export function functionOf(value: unknown): string | undefined {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.length === 1 && (keys[0] === 'Ref' || keys[0].startsWith('Fn::')) ? keys[0] : undefined;
}

/** Parses JSON text in which a placeholder may stand for a whole value. Gives `undefined` if it is not JSON. */
export function parseJson(text: string): unknown {
  return parseOrUndefined(text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|<[^<>"]+>/g, (found) => (isPlaceholder(found) ? `"${found}"` : found)));
}

/** The object or list that a text spells as JSON. Any other value is given back. */
export function parsedIfJson(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? parseJson(value) ?? value : value;
}

/** Each method gives `undefined` where the result has no better description than "unknown". */
class Evaluator {
  constructor(private readonly template: unknown, private readonly deployment?: Deployment) {}

  public call(name: string, argument: unknown): unknown[] | undefined {
    const [first, second, third, fourth] = Array.isArray(argument) ? argument : [argument];
    if (REFERENCES.includes(name)) {
      return this.reference(name, first, second);
    }
    switch (name) {
      case 'Fn::If':
        return (this.deployment ? [this.deployment.holds(String(first)) ? second : third] : [second, third]).flatMap((branch) => this.of(branch));
      case 'Fn::Base64': // Rules care for what the text says, not for its encoding.
      case 'Fn::ToJsonString':
        return this.of(argument);
      case 'Fn::Join':
        return this.of(second).flatMap((parts) => (Array.isArray(parts) ? join(parts.map((part) => this.of(part)), first) : [parts]));
      case 'Fn::Sub':
        return typeof first === 'string' ? this.substitute(first, second) : undefined;
      case 'Fn::Split':
        return this.of(second).map((text) => (typeof text === 'string' && typeof first === 'string' ? split(text, first) : text));
      case 'Fn::Select':
        return this.select(this.of(first)[0], second);
      case 'Fn::FindInMap':
        return this.findInMap([first, second, third], member(fourth, 'DefaultValue'));
      default:
        return undefined;
    }
  }

  private of(value: unknown): unknown[] {
    return alternatives(value, this.template, this.deployment);
  }

  private reference(name: string, target: unknown, attribute: unknown): unknown[] | undefined {
    if (typeof target !== 'string') {
      return undefined;
    }
    if (name === 'Ref' && target === 'AWS::NoValue') {
      return [undefined];
    }
    const resource = name === 'Fn::GetAtt' ? member(member(this.template, 'Resources'), target) : undefined;
    if (member(resource, 'Type') === 'Custom::AWSCDKCfnJson') {
      // CfnJson hands its text back as an object. The template is left out so that a cycle cannot loop.
      return alternatives(member(member(resource, 'Properties'), 'Value'), undefined, this.deployment)
        .map((text) => (typeof text === 'string' ? parseJson(text) ?? text : text));
    }
    if (this.deployment) {
      return undefined;
    }
    return [placeholder(name === 'Fn::ImportValue' ? `Import:${target}` : typeof attribute === 'string' ? `${target}.${attribute}` : target)];
  }

  private substitute(text: string, variables: unknown): string[] {
    return join(text.split(/\$\{([^}]*)\}/).map((piece, index) => {
      if (index % 2 === 0) {
        return [piece];
      }
      return piece.startsWith('!') ? [`\${${piece.slice(1)}}`] : this.of(member(variables, piece) ?? { Ref: piece });
    }), '');
  }

  private select(index: unknown, list: unknown): unknown[] | undefined {
    const [items, ...others] = this.of(list);
    if (!this.deployment && (others.length > 0 || isPlaceholder(index))) {
      return entries(list, this.template);
    }
    if (!Array.isArray(items) || typeof index === 'object') {
      return undefined;
    }
    const position = Number(isPlaceholder(index) ? this.deployment!.which(String(index), Object.keys(items), false) : index);
    if (!(position in items)) {
      return undefined;
    }
    // A deploy-time value may hold the separator, which shifts every piece after it. A partition, a region or an account holds none.
    const mayShift = (item: string): boolean => hasPlaceholder(this.deployment ? item.replace(/<AWS::(Partition|Region|AccountId)>/g, '') : item);
    const shifted = member(list, 'Fn::Split') !== undefined && items.slice(0, position + 1).some(mayShift);
    const selected = this.of(items[position]);
    return shifted && !selected.some((item) => typeof item === 'string' && item.includes('*')) ? undefined : selected;
  }

  private findInMap(keys: unknown[], fallback: unknown): unknown[] | undefined {
    const hasFallback = fallback !== undefined;
    const found = keys.reduce<unknown[]>((maps, key) => maps.flatMap((map) => (
      isObject(map)
        ? this.keysOf(key, Object.keys(map), hasFallback).map((name) => (name === undefined ? undefined : member(map, name)))
        : [undefined]
    )), [member(this.template, 'Mappings')]);
    const values = [...found.filter((value) => value !== undefined), ...hasFallback && found.includes(undefined) ? this.of(fallback) : []];
    return values.length > 0 ? values : undefined;
  }

  /** The keys of a map that a value can be. `undefined` stands for any other. */
  private keysOf(value: unknown, keys: string[], orNone: boolean): (string | undefined)[] {
    return [...new Set(this.of(value))].flatMap((key) => {
      if (typeof key !== 'object' && !hasPlaceholder(String(key))) {
        return [String(key)];
      }
      return this.deployment ? [this.deployment.which(String(key), keys, orNone)] : [...keys, undefined];
    });
  }
}

function withoutDynamicReferences(text: string): string {
  return text.includes('{{') ? text.replace(DYNAMIC_REFERENCE, (found) => placeholder(`resolve.${digest(found)}`)) : text;
}

/** The nth result takes each part's nth alternative, which keeps the count linear and loses no literal. */
function join(parts: unknown[][], separator: unknown): string[] {
  const count = parts.reduce((most, part) => Math.max(most, part.length), 1);
  return Array.from({ length: count }, (_, n) => withoutDynamicReferences(parts
    .map((part) => part[Math.min(n, part.length - 1)])
    .filter((part) => part !== undefined)
    .map((part) => (typeof part === 'string' ? part : JSON.stringify(part)))
    .join(typeof separator === 'string' ? separator : '')));
}

function split(text: string, separator: string): string[] {
  // The separator may be a colon, a dot or a slash, which placeholders hold too.
  const hidden: string[] = [];
  const pieces = replacePlaceholders(text, (found) => `\0${hidden.push(found) - 1}\0`).split(separator);
  return pieces.map((piece) => piece.replace(/\0(\d+)\0/g, (_, index) => hidden[Number(index)]));
}
