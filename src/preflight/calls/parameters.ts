import { isObject } from '../../private/json';
import { remembered } from '../../private/maps';
import { UNTOLD } from '../need';
import { Tags } from '../requests';

/** What CloudTrail writes in place of a value that it will not record. */
const REDACTED = /^(HIDDEN_DUE_TO_SECURITY_REASONS|<sensitiveDataRemoved>|\*\*\*)$/;

/** The members that only wrap a list or a text in EC2's two styles of record. */
const WRAPPERS = ['items', 'item', 'content'];
const MAX_WRAPPINGS = 8;

/** Far more names than AWS's APIs have. Keys of maps, which users choose, can be more. */
const MAX_REMEMBERED_NAMES = 10_000;

const stems = new Map<string, string>();
const steps = new Map<string, string[][]>();

/**
 * The parameters or the answer of a call, however they are spelt. CloudTrail has `groupSet.items[]` in one record and `Group` in
 * another where the API has `Groups[]`, and one item may stand without its list. So a path such as `group.groupId` ignores case
 * and the endings `s` and `Set`, and goes into every item of each list. `a|b` is both paths.
 */
export class Parameters {
  constructor(private readonly values: readonly unknown[]) {}

  public get isEmpty(): boolean {
    return this.values.length === 0;
  }

  /** Whether CloudTrail has put a notice in place of a value. */
  public get isHidden(): boolean {
    return this.values.some((value) => typeof value === 'string' && REDACTED.test(value));
  }

  /** The first value, as the record has it. */
  public get raw(): unknown {
    return this.values[0];
  }

  /** All that is at a path, as one. */
  public at(paths: string): Parameters {
    return new Parameters(this.found(paths));
  }

  /** Each object at a path. */
  public each(paths: string): Parameters[] {
    return this.found(paths).filter(isObject).map((value) => new Parameters([value]));
  }

  /** The distinct texts at a path, apart from empty and hidden ones. */
  public texts(paths: string): string[] {
    const texts = this.found(paths).filter((value) => typeof value !== 'object').map(String).filter((text) => !REDACTED.test(text));
    return texts.length > 1 ? [...new Set(texts)] : texts;
  }

  public text(paths: string): string | undefined {
    return this.texts(paths)[0];
  }

  /** The names of the members that hold something, in the form that paths match. */
  public get names(): string[] {
    return this.values.filter(isObject).flatMap((value) => Object.keys(value).filter((key) => itemsIn(value[key]).length > 0).map(stemOf));
  }

  /** The tags at a path, from a list of keys and values or from a map. */
  public tags(paths: string): Tags {
    return Object.fromEntries(this.each(paths).flatMap((tag): [string, string][] => {
      const key = Object.keys(tag.raw as object).every((name) => PAIR_MEMBERS.includes(stemOf(name))) ? tag.text('key|tagKey') : undefined;
      return key !== undefined
        ? [[key, tag.text('value|tagValue') ?? (tag.at('value').isHidden ? UNTOLD : '')]]
        : Object.entries(tag.raw as object).map(([name, value]) => [name, String(value ?? '')]);
    }));
  }

  private found(paths: string): unknown[] {
    const found: unknown[] = [];
    for (const path of stepsOf(paths)) {
      this.values.forEach((value) => follow(value, path, 0, found));
    }
    return found;
  }
}

/** What a tag in a list may have. `tag` is its position. */
const PAIR_MEMBERS = ['key', 'value', 'tagkey', 'tagvalue', 'tag', 'resourceid', 'resourcetype', 'propagateatlaunch'];

/** The parameters or the answer in a record, without the wrapper that EC2's newer calls put around them. */
export function parametersIn(value: unknown, operation: string): Parameters {
  const isWrapper = (key: string): boolean => /(Request|Response)$/i.test(key) && stemOf(key).startsWith(operation.toLowerCase());
  const wrapped = isObject(value) && Object.keys(value).find(isWrapper);
  return new Parameters(itemsIn(wrapped ? value[wrapped] : value));
}

function stepsOf(paths: string): string[][] {
  return remembered(steps, paths, () => paths.split('|').map((path) => path.split('.').map(stemOf)));
}

/** Adds what is at the rest of a path. */
function follow(value: unknown, path: readonly string[], step: number, found: unknown[]): void {
  if (step === path.length) {
    found.push(value);
  } else if (isObject(value)) {
    for (const key in value) {
      if (stemOf(key) === path[step]) {
        itemsIn(value[key]).forEach((item) => follow(item, path, step + 1, found));
      }
    }
  }
}

/** The items of a list, however it is wrapped, or the one item that stands in its place. What is empty is no item. */
function itemsIn(value: unknown, found: unknown[] = [], depth = 0): unknown[] {
  if (Array.isArray(value) && depth < MAX_WRAPPINGS) {
    value.forEach((item) => itemsIn(item, found, depth + 1));
  } else if (isObject(value)) {
    const keys = Object.keys(value);
    const wrapper = keys.find((key) => WRAPPERS.includes(key));
    if (wrapper !== undefined && depth < MAX_WRAPPINGS && keys.every((key) => key === wrapper || key === 'tag')) {
      itemsIn(value[wrapper], found, depth + 1);
    } else if (keys.length > 0) {
      found.push(value);
    }
  } else if (value !== null && value !== undefined && value !== '') {
    found.push(value);
  }
  return found;
}

function stemOf(name: string): string {
  let stem = stems.get(name);
  if (stem === undefined) {
    stem = name.toLowerCase().replace(/s?(set)?$/, '');
    if (stems.size < MAX_REMEMBERED_NAMES) {
      stems.set(name, stem);
    }
  }
  return stem;
}
