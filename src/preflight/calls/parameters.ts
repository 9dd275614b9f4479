import { isObject } from '../../private/json';
import { Tags } from '../requests';

/** What CloudTrail writes in place of a value that it will not record. */
const REDACTED = /^(HIDDEN_DUE_TO_SECURITY_REASONS|<sensitiveDataRemoved>|\*\*\*)$/;

/** The members that only wrap a list or a text in EC2's two styles of record. */
const WRAPPERS = ['items', 'item', 'content'];

/** Far more names than AWS's APIs have. Keys of maps, which users choose, can be more. */
const MAX_REMEMBERED_NAMES = 10_000;

const stems = new Map<string, string>();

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

  /** The first value, as the record has it. */
  public get raw(): unknown {
    return this.values[0];
  }

  /** All that is at a path, as one. */
  public at(paths: string): Parameters {
    return new Parameters(paths.split('|').flatMap((path) => path.split('.').reduce(membersNamed, this.values)));
  }

  /** Each object at a path. */
  public each(paths: string): Parameters[] {
    return this.at(paths).values.filter(isObject).map((value) => new Parameters([value]));
  }

  /** The distinct texts at a path, apart from empty and hidden ones. */
  public texts(paths: string): string[] {
    return [...new Set(this.at(paths).values.filter((value) => typeof value !== 'object').map(String))].filter((text) => text !== '' && !REDACTED.test(text));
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
      const isPair = tag.names.every((name) => PAIR_MEMBERS.includes(name)) && tag.text('key|tagKey') !== undefined;
      return isPair
        ? [[tag.text('key|tagKey')!, tag.text('value|tagValue') ?? '']]
        : Object.entries(tag.raw as object).map(([key, value]) => [key, String(value ?? '')]);
    }));
  }
}

/** What a tag in a list may have. `tag` is its position. */
const PAIR_MEMBERS = ['key', 'value', 'tagkey', 'tagvalue', 'tag', 'resourceid', 'resourcetype', 'propagateatlaunch'];

/** The parameters or the answer in a record, without the wrapper that EC2's newer calls put around them. */
export function parametersIn(value: unknown, operation: string): Parameters {
  const all = new Parameters(itemsIn(value));
  const wrapped = isObject(value) && Object.keys(value).find((key) => stemOf(key).startsWith(operation.toLowerCase()) && /(Request|Response)$/i.test(key));
  return wrapped ? all.at(wrapped) : all;
}

function membersNamed(values: readonly unknown[], name: string): unknown[] {
  const stem = stemOf(name);
  const found: unknown[] = [];
  for (const value of values.filter(isObject)) {
    for (const key in value) {
      if (stemOf(key) === stem) {
        itemsIn(value[key], found);
      }
    }
  }
  return found;
}

function itemsIn(value: unknown, found: unknown[] = []): unknown[] {
  for (const pending = [value]; pending.length > 0;) {
    const item = pending.pop();
    const wrapper = isObject(item) ? WRAPPERS.find((name) => name in item) : undefined;
    if (Array.isArray(item)) {
      for (let index = item.length - 1; index >= 0; index--) {
        pending.push(item[index]);
      }
    } else if (wrapper !== undefined && Object.keys(item as object).every((key) => key === wrapper || key === 'tag')) {
      pending.push((item as Record<string, unknown>)[wrapper]);
    } else if (isObject(item) ? Object.keys(item).length > 0 : item !== null && item !== undefined && item !== '') {
      found.push(item);
    }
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
