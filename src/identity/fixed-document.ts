import { Aws, IResolveContext, Stack, Token } from 'aws-cdk-lib';
import { PolicyDocument } from 'aws-cdk-lib/aws-iam';
import { Statement } from '../permissions/statement';
import { memoize } from '../private/memoize';
import { hasToken, tokenMarkers } from '../private/tokens';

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

  constructor(statements: readonly Permission[]) {
    super();
    this.json = documentJson(statements);
    this.hasReferences = statements.some(({ resources, conditions }) => Token.isUnresolved(resources) || refers(resources) || refers(conditions));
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
    // and what a post-processor returns is not walked again.
    if (!context.preparing) {
      const resolve = resolverOf(Stack.of(context.scope));
      context.registerPostProcessor({ postProcess: () => resolvedCopy(this.json, resolve) });
    }
    return {};
  }

  public override toJSON(): unknown {
    return this.json;
  }
}

/** A stack's documents repeat the same few ARNs, so each is resolved once. */
const resolverOf = memoize((stack: Stack) => {
  const resolved = new Map<string, unknown>();
  return (text: string): unknown => resolved.get(text) ?? resolved.set(text, stack.resolve(text)).get(text);
});

/** Shares nothing with another document, because an override changes a template's objects in place. */
function resolvedCopy(value: unknown, resolve: (text: string) => unknown): unknown {
  if (typeof value === 'string') {
    return hasToken(value) ? resolvedCopy(resolve(value), resolve) : value;
  }
  if (Array.isArray(value)) {
    return value.map((item) => resolvedCopy(item, resolve));
  }
  const copy: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value as object)) {
    if (item !== undefined) {
      copy[key] = resolvedCopy(item, resolve);
    }
  }
  return copy;
}

/** Whether any text in a JSON value holds a deploy-time value other than a pseudo parameter. */
function refers(value: string | object | undefined): boolean {
  return typeof value === 'string'
    ? hasToken(value) && tokenMarkers(value).some((marker) => !PSEUDO_PARAMETERS.includes(marker))
    : value !== undefined && Object.values(value).some(refers);
}

function oneOrMany(values: readonly string[]): string | string[] {
  const distinct = [...new Set(values)];
  // A lazy list looks like a list of one.
  return distinct.length === 1 && !Token.isUnresolved(distinct) ? distinct[0] : distinct;
}
