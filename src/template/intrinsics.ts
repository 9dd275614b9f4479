import { hasPlaceholder, isPlaceholder, placeholder, replacePlaceholders } from '../policy/text';
import { isObject, member } from '../private/json';
import { digest } from '../private/digest';

const DYNAMIC_REFERENCE = /\{\{resolve:.*?\}\}/g;

/**
 * Everything that a value can be once CloudFormation has evaluated its outermost function.
 *
 * `Fn::If` gives both branches, `AWS::NoValue` gives `undefined`, and what only a deployment can know becomes a
 * placeholder inside the text around it. So every literal that can reach the result is in one of the alternatives.
 *
 * @param template the template that holds the value, for its mappings and its `CfnJson` resources
 */
export function alternatives(value: unknown, template?: unknown): unknown[] {
  if (typeof value === 'string') {
    return [withoutDynamicReferences(value)];
  }
  const keys = isObject(value) ? Object.keys(value) : [];
  if (keys.length !== 1 || !(keys[0] === 'Ref' || keys[0].startsWith('Fn::'))) {
    return [value];
  }
  return evaluate(keys[0], member(value, keys[0]), template) ?? [placeholder(`${keys[0]}.${digest(value)}`)];
}

/** Every entry that a value can hold, where a single entry stands for a list of one. */
export function entries(value: unknown, template?: unknown): unknown[] {
  return alternatives(value, template).flatMap((option) => {
    if (Array.isArray(option)) {
      return option.flatMap((entry) => entries(entry, template));
    }
    return option === undefined ? [] : [option];
  });
}

/** Parses JSON text in which a placeholder may stand for a whole value. Gives `undefined` if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|<[\w:.-]+>/g, (found) => (found.startsWith('<') ? `"${found}"` : found)));
  } catch {
    return undefined;
  }
}

function withoutDynamicReferences(text: string): string {
  return text.includes('{{') ? text.replace(DYNAMIC_REFERENCE, (found) => placeholder(`resolve.${digest(found)}`)) : text;
}

/** Gives `undefined` where the function's result has no better description than "unknown". */
function evaluate(name: string, argument: unknown, template: unknown): unknown[] | undefined {
  const of = (value: unknown): unknown[] => alternatives(value, template);
  const [first, second, third] = Array.isArray(argument) ? argument : [argument];
  switch (name) {
    case 'Ref':
      return typeof first === 'string' ? [first === 'AWS::NoValue' ? undefined : placeholder(first)] : undefined;
    case 'Fn::GetAtt':
      return typeof first === 'string' ? attribute(first, second, template) : undefined;
    case 'Fn::ImportValue':
      return typeof first === 'string' ? [placeholder(`Import:${first}`)] : undefined;
    case 'Fn::If':
      return [...of(second), ...of(third)];
    case 'Fn::Base64': // Rules care for what the text says, not for its encoding.
    case 'Fn::ToJsonString':
      return of(argument);
    case 'Fn::Join':
      return of(second).flatMap((parts) => (Array.isArray(parts) ? join(parts.map(of), first) : [parts]));
    case 'Fn::Sub':
      return typeof first === 'string' ? substitute(first, second, template) : undefined;
    case 'Fn::Split':
      return of(second).map((text) => (typeof text === 'string' && typeof first === 'string' ? split(text, first) : text));
    case 'Fn::Select':
      return select(of(first)[0], second, template);
    case 'Fn::FindInMap':
      return findInMap([first, second, third].map((key) => of(key)[0]), template);
    default:
      return undefined;
  }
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
  // The separator may be a colon or a dot, which placeholders hold too.
  const hidden: string[] = [];
  const pieces = replacePlaceholders(text, (found) => `\0${hidden.push(found) - 1}\0`).split(separator);
  return pieces.map((piece) => piece.replace(/\0(\d+)\0/g, (_, index) => hidden[Number(index)]));
}

function substitute(text: string, variables: unknown, template: unknown): string[] {
  return join(text.split(/\$\{([^}]*)\}/).map((piece, index) => {
    if (index % 2 === 0) {
      return [piece];
    }
    return piece.startsWith('!') ? [`\${${piece.slice(1)}}`] : alternatives(member(variables, piece) ?? { Ref: piece }, template);
  }), '');
}

function attribute(logicalId: string, name: unknown, template: unknown): unknown[] {
  const resource = member(member(template, 'Resources'), logicalId);
  if (member(resource, 'Type') === 'Custom::AWSCDKCfnJson') {
    // CfnJson hands its text back as an object. The template is left out so that a cycle cannot loop.
    return alternatives(member(member(resource, 'Properties'), 'Value')).map((text) => (typeof text === 'string' ? parseJson(text) ?? text : text));
  }
  return [placeholder(typeof name === 'string' ? `${logicalId}.${name}` : logicalId)];
}

function select(index: unknown, list: unknown, template: unknown): unknown[] | undefined {
  const [items, ...others] = alternatives(list, template);
  if (others.length > 0 || isPlaceholder(index)) {
    return entries(list, template);
  }
  if (!Array.isArray(items) || typeof index === 'object' || !(Number(index) in items)) {
    return undefined;
  }
  // A deploy-time value may hold the separator, which shifts every piece after it.
  const shifted = member(list, 'Fn::Split') !== undefined && items.slice(0, Number(index) + 1).some((item) => hasPlaceholder(item));
  const selected = alternatives(items[Number(index)], template);
  return shifted && !selected.some((item) => typeof item === 'string' && item.includes('*')) ? undefined : selected;
}

function findInMap(keys: unknown[], template: unknown): unknown[] | undefined {
  const found = keys.reduce<unknown[]>((maps, key) => maps.filter(isObject).flatMap((map) => (
    typeof key === 'string' && !hasPlaceholder(key) ? [member(map, key)] : Object.values(map)
  )), [member(template, 'Mappings')]).filter((value) => value !== undefined);
  return found.length > 0 ? found : undefined;
}
