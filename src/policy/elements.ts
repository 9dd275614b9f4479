import { splitArn, matchesArn, resourcePattern } from './arns';
import { PrincipalEntry, Statement } from './document';
import { isWildcard, like, lowerCase, matches, Pattern } from './patterns';
import { coversPrincipal } from './principals';
import { inPartition } from './resource-types';
import { Truth } from './truth';
import { memoizeText } from '../private/memoize';

/** `Action`, `Resource` or `Principal` with its `Not…` form, as a set. A part is a statement that lists at most one entry of it. */
class Element<Entry> {
  /** @param covers yes if one entry has all of another, and no if they have nothing in common */
  constructor(
    private readonly read: (statement: Statement) => [listed: Entry[], excluded: Entry[]],
    private readonly write: (listed: Entry[], excluded: Entry[]) => Partial<Statement>,
    private readonly everything: Entry,
    public readonly covers: (outer: Entry, inner: Entry) => Truth,
  ) {}

  /** The entries that a statement lists. None if it lists what it leaves out, or has no such element. */
  public listed(statement: Statement): Entry[] {
    const [listed, excluded] = this.read(statement);
    return excluded.length > 0 ? [] : listed;
  }

  public split<Held extends Statement>(statement: Held): Held[] {
    const listed = this.listed(statement);
    return listed.length > 1 ? [...new Set(listed)].map((entry) => this.only(statement, entry)) : [statement];
  }

  /** Whether a statement surely has all of a part. */
  public has(statement: Statement, part: Statement): boolean {
    const [[entry], listed] = [this.listed(part), this.listed(statement)];
    if (listed.length > 0) {
      return listed.some((outer) => this.covers(outer, entry ?? this.everything));
    }
    return this.read(statement)[1].every((excluded) => (
      entry === undefined ? this.leavesOut(part, excluded) : this.covers(excluded, entry) === false
    ));
  }

  /** Parts that have all that a part and a statement share, and may have more. */
  public shared<Held extends Statement>(part: Held, statement: Statement): Held[] {
    const [[entry], listed] = [this.listed(part), this.listed(statement)];
    if (listed.length === 0) {
      return entry !== undefined && this.leavesOut(statement, entry) ? [] : [part];
    }
    const touching = listed.filter((other) => (entry === undefined ? !this.leavesOut(part, other) : this.covers(entry, other) !== false));
    return touching.every((other) => entry === undefined || this.covers(entry, other)) ? touching.map((other) => this.only(part, other)) : [part];
  }

  private leavesOut(statement: Statement, entry: Entry): boolean {
    return this.read(statement)[1].some((excluded) => this.covers(excluded, entry));
  }

  private only<Held extends Statement>(statement: Held, entry: Entry): Held {
    return { ...statement, ...this.write([entry], []) };
  }
}

/** An element whose entries are patterns. */
export class PatternElement extends Element<string> {
  /** The text with which all that an entry matches starts, or for an ARN its last field does. */
  public readonly start: (entry: string) => string;

  constructor(listed: 'actions' | 'resources', excluded: 'notActions' | 'notResources', parse: (entry: string) => Pattern, match: typeof matches) {
    const patternOf = memoizeText(parse);
    super(
      (statement) => [statement[listed], statement[excluded]],
      (entries, others) => ({ [listed]: entries, [excluded]: others }),
      '*',
      (outer, inner) => outer === inner || outer === '*' || match(patternOf(outer), patternOf(inner)),
    );
    this.start = memoizeText((entry) => {
      const symbols = splitArn(patternOf(entry))[5] ?? patternOf(entry);
      const end = symbols.findIndex(isWildcard);
      return symbols.slice(0, end < 0 ? undefined : end).join('');
    });
  }
}

export const ACTION = new PatternElement('actions', 'notActions', (entry) => lowerCase(like(entry)), matches);

export const PRINCIPAL = new Element<PrincipalEntry>(
  ({ principals, notPrincipals }) => [principals, notPrincipals],
  (principals, notPrincipals) => ({ principals, notPrincipals }),
  { type: 'AWS', id: '*' },
  (outer, inner) => (outer.type === inner.type && outer.id === inner.id) || coversPrincipal(outer, inner),
);

/** `Resource`, as it reads in a partition. */
export const resourceElement = memoizeText((partition) => (
  new PatternElement('resources', 'notResources', (entry) => resourcePattern(inPartition(entry, partition)), matchesArn)
));
