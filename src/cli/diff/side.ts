import { LinkedStatement } from '../../app-model/model';
import { partsOf, StatementSet } from '../../policy/compare';
import { Statement } from '../../policy/document';
import { mapTexts } from '../../private/json';
import { memoize } from '../../private/memoize';

/** A statement, or a part of one, that still knows where it is from. */
export interface Traced extends Statement {
  readonly source: LinkedStatement;
}

/** The statements of one policy or holder on one side. */
export class Side {
  public readonly allows: readonly Traced[];
  public readonly denies: readonly Traced[];
  public readonly allowed: StatementSet;
  public readonly denied: StatementSet;

  /** Whether one of its Denies may refuse something that it allows. */
  public readonly limitsAnAllow = memoize((source: LinkedStatement): boolean => (
    this.denies.filter((deny) => deny.source === source).flatMap(partsOf).some((part) => this.allowed.within(part).length > 0)
  ));

  /** @param respell changes each text of each statement */
  constructor(statements: readonly LinkedStatement[], partition: string | undefined, respell?: (text: string) => string) {
    const traced = statements.map((source): Traced => {
      const { effect, actions, notActions, resources, notResources, principals, notPrincipals, conditions, hasUnknownConditions, onlyIf } = source;
      const plain = { effect, actions, notActions, resources, notResources, principals, notPrincipals, conditions, hasUnknownConditions, onlyIf };
      return { ...respell ? mapTexts(plain, respell) as Statement : plain, source };
    });
    this.allows = traced.filter(({ effect }) => effect === 'Allow');
    this.denies = traced.filter(({ effect }) => effect === 'Deny');
    this.allowed = new StatementSet(this.allows, partition);
    this.denied = new StatementSet(this.denies, partition);
  }

  /** The parts of its statements that the other side's with the same effect do not surely cover. */
  public beyond(other: Side): Traced[] {
    return [...this.allows.flatMap((allow) => other.allowed.beyond(allow)), ...this.denies.flatMap((deny) => other.denied.beyond(deny))];
  }

  /** Whether it has some of a part's actions with the same effect. */
  public hasActionOf(part: Statement): boolean {
    return (part.effect === 'Allow' ? this.allowed : this.denied).hasSomeActionOf(part);
  }

  /** What is left of some parts that no Deny surely refuses. */
  public notDenied(parts: readonly Traced[]): Traced[] {
    return this.denies.length === 0 ? [...parts] : parts.flatMap((part) => this.denied.beyond(part));
  }
}
