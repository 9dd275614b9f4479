import { alternatives, entries, parseJson } from './intrinsics';
import { hasPlaceholder } from '../policy/text';
import { isObject, member } from '../private/json';

/** Says which branch of an `Fn::If` to take. */
export interface Branches {
  holds(condition: string): boolean;
}

/**
 * A property of a resource, which may be missing or known only at deploy time.
 *
 * Every question answers `false` for a deploy-time value. A rule that asks for the fault (`isOff`, never `!isOn`)
 * therefore reports only what the template proves.
 */
export class Value {
  /** Whether only a deployment can tell the value. */
  public readonly isUnknown: boolean;
  public readonly raw: unknown;
  private readonly known: unknown;

  /** @param branches without it, an `Fn::If` whose branches differ is a deploy-time value */
  constructor(raw: unknown, private readonly template: unknown, private readonly branches?: Branches) {
    this.raw = branches && isFunction(raw) ? choose(raw, branches) : raw;
    const [first, ...others] = alternatives(this.raw, template);
    this.isUnknown = others.some((other) => other !== first) || (typeof first === 'string' && first !== this.raw && hasPlaceholder(first));
    this.known = this.isUnknown ? undefined : first ?? undefined;
  }

  /** The value at a dotted path. JSON text is read as the object that it spells. */
  public get(path: string): Value {
    return path.split('.').reduce<Value>((value, key) => value.child(key), this);
  }

  /** This value, or the service's default where it is missing. */
  public or(fallback: string | number | boolean): Value {
    return this.isMissing ? new Value(fallback, this.template) : this;
  }

  /** The entries of a list. Anything else that is set counts as a list of one. */
  public get items(): Value[] {
    if (Array.isArray(this.known)) {
      return this.known.map((item) => new Value(item, this.template, this.branches)).filter((item) => !item.isMissing);
    }
    return this.isMissing ? [] : [this];
  }

  /** Every text that the value or its entries can be, with placeholders for the deploy-time parts. */
  public get texts(): string[] {
    return entries(this.raw, this.template).filter((entry) => typeof entry === 'string');
  }

  public get isMissing(): boolean {
    return !this.isUnknown && (this.known === undefined || this.known === '');
  }

  public get isOn(): boolean {
    return this.matches(/^true$/i);
  }

  /** False or missing. */
  public get isOff(): boolean {
    return !this.isUnknown && !this.isOn;
  }

  public is(...options: string[]): boolean {
    return this.literal !== undefined && options.includes(this.literal);
  }

  /** Something else, or missing. */
  public isNot(...options: string[]): boolean {
    return !this.isUnknown && !this.is(...options);
  }

  public matches(pattern: RegExp): boolean {
    return this.literal !== undefined && pattern.test(this.literal);
  }

  /** Something else, or missing. */
  public differsFrom(pattern: RegExp): boolean {
    return !this.isUnknown && !this.matches(pattern);
  }

  /** Whether the value names a KMS alias, alone or in an ARN, which is how the CDK renders an imported one. */
  public isAlias(name: string): boolean {
    return !this.isMissing && alternatives(this.raw, this.template).every((key) => typeof key === 'string' && `:${key}`.endsWith(`:alias/${name}`));
  }

  public isBelow(limit: number): boolean {
    return Number(this.literal) < limit;
  }

  /** Whether the list holds none of the options. */
  public lacks(...options: string[]): boolean {
    return this.items.every((item) => item.isNot(...options));
  }

  /** A string, number or boolean as text, since CloudFormation converts between them. */
  public get literal(): string | undefined {
    return this.known === undefined || typeof this.known === 'object' ? undefined : String(this.known);
  }

  private child(key: string): Value {
    const options = this.isUnknown ? alternatives(this.raw, this.template) : [this.known];
    const parent = typeof options[0] === 'string' ? parseJson(options[0]) : options[0];
    if (this.isUnknown && (options.length > 1 || !isObject(parent))) {
      return this;
    }
    const child = member(parent, key);
    // Text that was parsed here has lost its functions, so a placeholder in it is marked as unknown again.
    return new Value(this.isUnknown ? restoreFunctions(child) : child, this.template, this.branches);
  }
}

function isFunction(value: unknown): boolean {
  return isObject(value) && Object.keys(value).some((key) => key.startsWith('Fn::'));
}

/** A function with each `Fn::If` in it replaced by one branch. Those inside the branch wait until it is read. */
function choose(value: unknown, branches: Branches): unknown {
  const choice = member(value, 'Fn::If');
  if (Array.isArray(choice)) {
    const branch = choice[branches.holds(String(choice[0])) ? 1 : 2];
    return isFunction(branch) ? choose(branch, branches) : branch;
  }
  if (Array.isArray(value)) {
    return value.map((item) => choose(item, branches));
  }
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, choose(item, branches)])) : value;
}

function restoreFunctions(value: unknown): unknown {
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value), (_, item) => (
    typeof item === 'string' && hasPlaceholder(item) ? { 'Fn::Join': ['', [item]] } : item
  ));
}
