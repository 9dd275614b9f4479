import { IResolveContext, Token } from 'aws-cdk-lib';
import { PolicyDocument, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { itemsSoFar } from './growing-list';
import { Grant } from '../permissions/statement';

type Allowed = Pick<Grant, 'actions' | 'resources' | 'conditions'>;

/** The document that allows these, without white space, and with markers for deploy-time values. */
export function documentText(grants: readonly Allowed[]): string {
  return JSON.stringify(documentJson(grants.map(statementJson)));
}

/**
 * A document that renders its first statements exactly as given. An ordinary one may merge and reorder them, which would part them from
 * their recorded reasons. What is added later, as by an Aspect, follows them.
 */
export class FixedDocument extends PolicyDocument {
  /** The given statements, as IAM reads them. */
  public readonly fixed: readonly object[];
  /** Hears of each statement that is added. */
  public onAddition?: (statement: PolicyStatement) => void;

  constructor(grants: readonly Allowed[]) {
    super();
    this.fixed = grants.map(statementJson);
  }

  public override get isEmpty(): boolean {
    return this.statementCount === 0;
  }

  public override get statementCount(): number {
    return this.fixed.length + super.statementCount;
  }

  public override addStatements(...statements: PolicyStatement[]): void {
    super.addStatements(...statements);
    statements.forEach((statement) => this.onAddition?.(statement));
  }

  public override resolve(_context: IResolveContext): unknown {
    return documentJson([...this.fixed, ...this.added()]);
  }

  /** A copy, because the report of `Role.customizeRoles()` changes what it is given. It cannot read a lazy list either. */
  public override toJSON(): unknown {
    return documentJson([...JSON.parse(JSON.stringify(this.fixed, (_, value) => itemsSoFar(value))), ...this.added()]);
  }

  private added(): object[] {
    return super.toJSON()?.Statement ?? [];
  }
}

function documentJson(statements: readonly object[]): object {
  return { Statement: statements, Version: '2012-10-17' };
}

function statementJson({ actions, resources, conditions }: Allowed): object {
  const [Action, Resource] = [oneOrMany(actions), oneOrMany(resources)];
  return conditions ? { Action, Condition: conditions, Effect: 'Allow', Resource } : { Action, Effect: 'Allow', Resource };
}

function oneOrMany(values: readonly string[]): string | string[] {
  const distinct = [...new Set(values)];
  // A lazy list looks like a list of one.
  return distinct.length === 1 && !Token.isUnresolved(distinct) ? distinct[0] : distinct;
}
