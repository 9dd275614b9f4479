import { Aws, IResolveContext, Stack, Token } from 'aws-cdk-lib';
import { PolicyDocument } from 'aws-cdk-lib/aws-iam';
import { Statement } from '../permissions/statement';
import { tokenMarkers } from '../private/tokens';

const PSEUDO_PARAMETERS = [Aws.PARTITION, Aws.REGION, Aws.ACCOUNT_ID];

interface DocumentJson {
  readonly Statement: object[];
  readonly Version: string;
}

type Permission = Pick<Statement, 'actions' | 'resources' | 'conditions'>;

/** A document as IAM reads it. */
export function documentJson(statements: readonly Permission[]): DocumentJson {
  return { Statement: statements.map(statementJson), Version: '2012-10-17' };
}

/** A statement as IAM reads it. */
export function statementJson({ actions, resources, conditions }: Permission): object {
  return { Action: oneOrMany(actions), Condition: conditions, Effect: 'Allow', Resource: oneOrMany(resources) };
}

/**
 * A document that renders its statements exactly as given. An ordinary one may merge and reorder them, which would part them from their
 * recorded reasons.
 */
export class FixedDocument extends PolicyDocument {
  private readonly json: DocumentJson;
  private readonly hasReferences: boolean;
  private resolved?: string;

  constructor(statements: readonly Permission[]) {
    super();
    this.json = documentJson(statements);
    this.hasReferences = statements.some(({ resources }) => Token.isUnresolved(resources))
      || tokenMarkers(JSON.stringify(this.json)).some((marker) => !PSEUDO_PARAMETERS.includes(marker));
  }

  public override get isEmpty(): boolean {
    return this.statementCount === 0;
  }

  public override get statementCount(): number {
    return this.json.Statement.length;
  }

  public override resolve(context: IResolveContext): unknown {
    if (this.hasReferences) {
      return this.json;
    }
    // Synthesis resolves a document three times or more, which is most of its cost. The preparing pass only looks for references,
    // without which the result cannot change; and what a post-processor returns is not walked again.
    if (!context.preparing) {
      const resolved = this.resolved ??= JSON.stringify(Stack.of(context.scope).resolve(this.json));
      context.registerPostProcessor({ postProcess: () => JSON.parse(resolved) });
    }
    return {};
  }

  public override toJSON(): unknown {
    return this.json;
  }
}

function oneOrMany(values: readonly string[]): string | string[] {
  const distinct = [...new Set(values)];
  // A lazy list looks like a list of one.
  return distinct.length === 1 && !Token.isUnresolved(distinct) ? distinct[0] : distinct;
}
