import { findAction } from './actions/action-table';
import { Condition, existsWith, Statement } from './document';
import { ACTION, PatternElement, PRINCIPAL, resourceElement } from './elements';
import { exclude, implies } from './implication';
import { findOperator } from './operators';
import { keysOf } from './principals';
import { mayMatch, wholeForms } from './resource-types';
import { StatementIndex } from './statement-index';
import { memoize } from '../private/memoize';
import { unique } from '../private/words';

/** Beyond this, a statement's lists of condition values stay whole, which can only make the comparison stricter. */
const MAX_CONDITION_COMBINATIONS = 256;

/** Whether one set of statements surely matches every request that another does. It does not look at their effects. */
export function covers(outer: readonly Statement[], inner: readonly Statement[]): boolean {
  const set = new StatementSet(outer);
  return inner.every((statement) => set.beyond(statement).length === 0);
}

/** A statement as its parts. */
export function partsOf<Held extends Statement>(statement: Held): Held[] {
  return new StatementSet([]).beyond(statement);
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
  private readonly byAction: StatementIndex;
  private readonly byResource: StatementIndex;

  /** @param partition the one in which both sides are used */
  constructor(statements: readonly Statement[], partition = 'aws') {
    this.statements = statements.filter(hasActions);
    this.exact = new Set(statements.map(meaningOf));
    this.resource = resourceElement(partition);
    this.byAction = new StatementIndex(ACTION, this.statements);
    this.byResource = new StatementIndex(this.resource, this.statements);
  }

  /** The parts of a statement that no one statement of the set surely covers. */
  public beyond<Held extends Statement>(statement: Held): Held[] {
    if (!hasActions(statement) || this.exact.has(meaningOf(statement))) {
      return [];
    }
    return this.pairsOf(statement).flatMap((pair) => {
      if (this.has(pair)) {
        return [];
      }
      // `targetgroup/*` has no more than `targetgroup/*/*`, since every target group's ARN has that form.
      const forms = this.formsOf(pair);
      const isHopeless = forms.some((form) => this.rivalsOf(form).length === 0);
      return isHopeless ? [pair] : combinationsOf(pair.conditions)
        .filter((conditions) => !forms.every((form) => this.has({ ...form, conditions })))
        .map((conditions) => ({ ...pair, conditions }));
    });
  }

  /** The conditions that a part does not meet, of the statement that comes nearest to covering it. None if more than conditions stand in the way. */
  public unmetBy(part: Statement): Condition[] {
    const unmet = this.formsOf(part).flatMap((form) => this.rivalsOf(form)).map((rival) => rival.conditions.filter((demand) => !meets(part, demand)));
    return unmet.sort((a, b) => a.length - b.length)[0] ?? [];
  }

  /** Parts that have every request which both a part and the set match, and may have more. */
  public within<Held extends Statement>(part: Held): Held[] {
    return this.statements.flatMap((other) => ACTION.shared(part, other)
      .flatMap((shared) => this.resource.shared(shared, other))
      .flatMap((shared) => PRINCIPAL.shared(shared, other))
      .filter(() => !exclude(part.conditions, other.conditions))
      .map((shared) => (
        { ...shared, conditions: [...part.conditions, ...other.conditions], onlyIf: [...part.onlyIf ?? [], ...other.onlyIf ?? []] }
      )));
  }

  /** Whether a statement of the set has some of a part's actions, whatever else it says. */
  public hasSomeActionOf(part: Statement): boolean {
    return this.byAction.touches(part);
  }

  private has(part: Statement): boolean {
    return this.rivalsOf(part).some((rival) => rival.conditions.every((demand) => meets(part, demand)));
  }

  /** The statements that cover a part, but for their conditions. */
  private rivalsOf(part: Statement): Statement[] {
    const [few, many] = [this.byAction.having(part), this.byResource.having(part)].sort((a, b) => a.size - b.size);
    return [...few].filter((rival) => (
      many.has(rival) && PRINCIPAL.has(rival, part) && existsWith(rival, part) && (part.hasUnknownConditions || !rival.hasUnknownConditions)
    ));
  }

  /** The part for each form of ARN that its action has and its resource stands for. Just the part if that says nothing new. */
  private formsOf(part: Statement): Statement[] {
    const [[action], [entry]] = [part.actions, part.resources];
    const types = action === undefined || entry === undefined ? [] : findAction(action)?.resourceTypes ?? [];
    const forms = unique(wholeForms(entry, types));
    return forms.some((form) => form !== entry) ? forms.map((form) => ({ ...part, resources: [form] })) : [part];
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

function meets({ actions: [action], principals, conditions }: Statement, demand: Condition): boolean {
  return implies(principals.length === 1 ? [...conditions, ...keysOf(principals[0])] : conditions, demand, action);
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
