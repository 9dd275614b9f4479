import { Statement } from './document';
import { PatternElement } from './elements';
import { hasWildcard } from './patterns';
import { append } from '../private/maps';
import { unique } from '../private/words';

/** Finds the statements that have all of a part's entry, by the text with which it starts, so that the time does not grow with their number. */
export class StatementIndex {
  private entries?: Map<string, [entry: string, statement: Statement][]>;
  private lengths?: number[];
  private readonly found = new Map<string, Set<Statement>>();
  private readonly unlisted: Statement[];

  constructor(private readonly element: PatternElement, private readonly statements: readonly Statement[]) {
    this.unlisted = statements.filter((statement) => element.listed(statement).length === 0);
  }

  public having(part: Statement): Set<Statement> {
    const [entry] = this.element.listed(part);
    if (entry === undefined) {
      return new Set(this.statements.filter((statement) => this.element.has(statement, part)));
    }
    if (!this.found.has(entry)) {
      const listing = this.startingLike(entry).filter(([outer]) => this.element.covers(outer, entry)).map(([, statement]) => statement);
      this.found.set(entry, new Set([...listing, ...this.unlisted.filter((statement) => this.element.has(statement, part))]));
    }
    return this.found.get(entry)!;
  }

  public touches(part: Statement): boolean {
    const [entry = '*'] = this.element.listed(part);
    return this.having(part).size > 0 || (hasWildcard(entry) && this.statements.some((statement) => this.element.shared(part, statement).length > 0));
  }

  private startingLike(entry: string): [string, Statement][] {
    const entries = this.entries ??= this.build();
    const start = this.element.start(entry);
    this.lengths ??= unique([...entries.keys()].map(({ length }) => length));
    return this.lengths.filter((length) => length <= start.length).flatMap((length) => entries.get(start.slice(0, length)) ?? []);
  }

  private build(): Map<string, [string, Statement][]> {
    const entries = new Map<string, [string, Statement][]>();
    for (const statement of this.statements) {
      this.element.listed(statement).forEach((entry) => append(entries, this.element.start(entry), [entry, statement]));
    }
    return entries;
  }
}
