import { findAction } from './actions/action-table';
import { Condition, existsWith, Statement } from './document';
import { ACTION, PatternElement, PRINCIPAL, resourceElement } from './elements';
import { implies } from './implication';
import { findOperator } from './operators';
import { hasWildcard } from './patterns';
import { mayMatch } from './resource-types';
import { append } from '../private/maps';
import { memoize } from '../private/memoize';

/** Beyond this, a statement's lists of condition values stay whole, which can only make the comparison stricter. */
const MAX_CONDITION_COMBINATIONS = 256;

/** Whether one set of statements surely matches every request that another does. It does not look at their effects. */
export function covers(outer: readonly Statement[], inner: readonly Statement[]): boolean {
  const set = new StatementSet(outer);
  return inner.every((statement) => set.beyond(statement).length === 0);
}

/**
 * The requests that some statements match, whatever their effects.
 *
 * It compares by parts. A part is a copy of a statement with one action, one resource and one principal, and where it can, one value for each
 * condition. Two policies that only order or group things differently have the same parts.
 */
export class StatementSet {
  private readonly statements: readonly Statement[];
  private readonly exact: Set<string>;
  private readonly resource: PatternElement;
  private readonly byAction: Index;
  private readonly byResource: Index;

  /** @param partition the one in which both sides are used */
  constructor(statements: readonly Statement[], partition = 'aws') {
    this.statements = statements.filter(hasActions);
    this.exact = new Set(statements.map(meaningOf));
    this.resource = resourceElement(partition);
    this.byAction = new Index(ACTION, this.statements);
    this.byResource = new Index(this.resource, this.statements);
  }

  /** The parts of a statement that no one statement of the set surely covers. */
  public beyond<Held extends Statement>(statement: Held): Held[] {
    if (!hasActions(statement) || this.exact.has(meaningOf(statement))) {
      return [];
    }
    const combinations = combinationsOf(statement.conditions);
    return this.pairsOf(statement).flatMap((part) => {
      const [few, many] = [this.byAction.having(part), this.byResource.having(part)].sort((a, b) => a.size - b.size);
      const rivals = [...few].filter((rival) => (
        many.has(rival) && PRINCIPAL.has(rival, part) && existsWith(rival, part) && (part.hasUnknownConditions || !rival.hasUnknownConditions)
      ));
      return combinations
        .filter((conditions) => !rivals.some((rival) => rival.conditions.every((demand) => implies(conditions, demand))))
        .map((conditions) => ({ ...part, conditions }));
    });
  }

  /** Parts that have every request which both a part and the set match, and may have more. */
  public within<Held extends Statement>(part: Held): Held[] {
    return this.statements.flatMap((other) => ACTION.shared(part, other)
      .flatMap((shared) => this.resource.shared(shared, other))
      .flatMap((shared) => PRINCIPAL.shared(shared, other))
      .map((shared) => ({ ...shared, conditions: [...part.conditions, ...other.conditions], onlyIf: [...part.onlyIf ?? [], ...other.onlyIf ?? []] })));
  }

  /** Whether a statement of the set has some of a part's actions, whatever else it says. */
  public hasSomeActionOf(part: Statement): boolean {
    return this.byAction.touches(part);
  }

  /** A statement often pairs each of its actions with only some of its resources. The other pairs match no request. */
  private pairsOf<Held extends Statement>(statement: Held): Held[] {
    return PRINCIPAL.split(statement).flatMap((part) => this.resource.split(part)).flatMap((part) => {
      const pairs = ACTION.split(part);
      const fitting = pairs.length > 1 ? pairs.filter(mayOccur) : pairs;
      return fitting.length > 0 ? fitting : pairs;
    });
  }
}

/** Finds the statements that have all of a part's entry, by the text with which it starts, so that the time does not grow with their number. */
class Index {
  private entries?: Map<string, [entry: string, statement: Statement][]>;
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
    return Array.from({ length: start.length + 1 }, (_, length) => entries.get(start.slice(0, length)) ?? []).flat();
  }

  private build(): Map<string, [string, Statement][]> {
    const entries = new Map<string, [string, Statement][]>();
    for (const statement of this.statements) {
      this.element.listed(statement).forEach((entry) => append(entries, this.element.start(entry), [entry, statement]));
    }
    return entries;
  }
}

function hasActions({ actions, notActions }: Statement): boolean {
  return actions.length + notActions.length > 0;
}

const meaningOf = memoize((statement: Statement): string => {
  const { actions, notActions, resources, notResources, principals, notPrincipals, conditions, hasUnknownConditions, onlyIf = [] } = statement;
  return JSON.stringify([actions, notActions, resources, notResources, principals, notPrincipals, conditions, hasUnknownConditions, onlyIf]);
});

function mayOccur({ actions: [action], resources: [resource] }: Statement): boolean {
  const types = findAction(action)?.resourceTypes ?? [];
  return types.length === 0 || resource === undefined || types.some((type) => mayMatch(resource, type));
}

/** A test that passes for any one of its values is as good as one statement for each value. */
function combinationsOf(conditions: readonly Condition[]): Condition[][] {
  return conditions.reduce<Condition[][]>((combinations, condition) => {
    const operator = findOperator(condition.operator);
    const splits = operator !== undefined && !operator.isNegated && operator.set !== 'all' && condition.values.length > 1
      && combinations.length * condition.values.length <= MAX_CONDITION_COMBINATIONS;
    const options = splits ? condition.values.map((value) => ({ ...condition, values: [value] })) : [condition];
    return combinations.flatMap((combination) => options.map((option) => [...combination, option]));
  }, [[]]);
}
