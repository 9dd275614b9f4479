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

/** A statement as IAM reads it. */
export function statementJson({ actions, resources, conditions }: Permission): object {
  const [Action, Resource] = [oneOrMany(actions), oneOrMany(resources)];
  return conditions ? { Action, Condition: conditions, Effect: 'Allow', Resource } : { Action, Effect: 'Allow', Resource };
}

/**
 * A document that renders its statements exactly as given. An ordinary one may merge and reorder them, which would part them from their
 * recorded reasons.
 */
export class FixedDocument extends PolicyDocument {
  /** The document without white space, with markers for deploy-time values. */
  public readonly text: string;

  private readonly json: DocumentJson;
  private readonly hasLazyList: boolean;
  /** The deploy-time values other than pseudo parameters. */
  private readonly references = new Set<string>();

  constructor(statements: readonly Permission[]) {
    super();
    this.json = { Statement: statements.map(statementJson), Version: '2012-10-17' };
    this.text = JSON.stringify(this.json);
    this.hasLazyList = statements.some(({ resources }) => Token.isUnresolved(resources));
    for (const marker of tokenMarkers(this.text)) {
      if (!PSEUDO_PARAMETERS.includes(marker)) {
        this.references.add(marker);
      }
    }
  }

  public override get isEmpty(): boolean {
    return this.statementCount === 0;
  }

  public override get statementCount(): number {
    return this.json.Statement.length;
  }

  // Synthesis resolves a document three times or more, and the CDK's walk over every node would be most of its cost.
  public override resolve(context: IResolveContext): unknown {
    if (this.hasLazyList) {
      return this.json;
    }
    // This pass only looks for references to other stacks.
    if (context.preparing) {
      return { references: [...this.references] };
    }
    const stack = Stack.of(context.scope);
    // A reference resolves differently once synthesis has exported it, so it is never cached.
    const resolve = this.references.size > 0 ? (text: string): unknown => stack.resolve(text) : cachingResolverOf(stack);
    // What a post-processor returns is not walked again.
    context.registerPostProcessor({ postProcess: () => resolvedCopy(this.json, resolve) });
    return {};
  }

  public override toJSON(): unknown {
    return this.json;
  }
}

/** A stack's documents repeat the same few ARNs. */
const cachingResolverOf = memoize((stack: Stack) => {
  const resolved = new Map<string, unknown>();
  return (text: string): unknown => resolved.get(text) ?? resolved.set(text, stack.resolve(text)).get(text);
});

/** Shares nothing with another document, because an override changes a template's objects in place. */
function resolvedCopy(value: unknown, resolve: (text: string) => unknown): unknown {
  if (typeof value === 'string' && hasToken(value)) {
    return resolvedCopy(resolve(value), resolve);
  }
  if (typeof value !== 'object' || value === null) {
    return value;
  }
  if (Array.isArray(value)) {
    return value.map((item) => resolvedCopy(item, resolve));
  }
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    copy[key] = resolvedCopy((value as Record<string, unknown>)[key], resolve);
  }
  return copy;
}

function oneOrMany(values: readonly string[]): string | string[] {
  const distinct = [...new Set(values)];
  // A lazy list looks like a list of one.
  return distinct.length === 1 && !Token.isUnresolved(distinct) ? distinct[0] : distinct;
}
