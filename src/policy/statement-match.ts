import { completed, matchesArn } from './arns';
import { holds } from './conditions';
import { Condition, coversAction, isCertain, Statement } from './document';
import { exactly, like, Pattern } from './patterns';
import { coversPrincipal } from './principals';
import { Request, RequestContext } from './request';
import { hasPlaceholder, placeholdersIn, UNKNOWN } from './text';
import { and, not, some, Truth } from './truth';
import { KeyValues, variablesIn, withVariables } from './variables';

/** How a request fared with one condition. */
export interface ConditionMatch {
  readonly condition: Condition;
  readonly holds: Truth;
  /** What the request has for the key. */
  readonly actual: KeyValues;
}

/** How a request fared with each element of a statement that may take in its action. */
export interface StatementMatch<Held extends Statement = Statement> {
  readonly statement: Held;
  /** Whether the statement exists and the request passes all of it. */
  readonly applies: Truth;
  readonly action: Truth;
  readonly resource: Truth;
  readonly principal: Truth;
  readonly conditions: readonly ConditionMatch[];
}

/** Something that would have to be known to decide a request. */
export interface Missing {
  /**
   * `resource` and `principal` are the request's. `key` is a condition key, `placeholder` a deploy-time value, `existence` an entry of `onlyIf`,
   * `policy` one that was not read, and `rule` a case of which AWS does not say how it is decided.
   */
  readonly kind: 'resource' | 'principal' | 'key' | 'placeholder' | 'existence' | 'policy' | 'rule';
  readonly name: string;
}

/** Holds one request against statements. */
export class RequestMatcher {
  private readonly context: RequestContext;
  private readonly action: string;
  private readonly resource: string;
  private resourceSymbols?: Pattern;

  constructor(private readonly request: Request) {
    this.context = new RequestContext(request);
    this.action = request.action.toLowerCase();
    this.resource = this.context.fill(request.resource ?? UNKNOWN);
  }

  /** The statements that may take in the request's action, each with how the rest of it fared. */
  public match<Held extends Statement>(statements: readonly Held[]): StatementMatch<Held>[] {
    return statements.filter((statement) => coversAction(statement, this.action) !== false).map((statement) => {
      const action = coversAction(statement, this.action);
      const resource = element(statement.resources, statement.notResources, (entry) => this.matchesResource(entry));
      const principal = element(statement.principals, statement.notPrincipals, ({ type, id }) => (
        coversPrincipal({ type, id: this.context.fill(id) }, this.request.principal ?? { type, id: UNKNOWN })
      ));
      const conditions = statement.conditions.map((condition) => this.matchCondition(condition));
      const isWhole = (isCertain(statement) && !statement.hasUnknownConditions) || undefined;
      const applies = and(isWhole, action, resource, principal, ...conditions.map((condition) => condition.holds));
      return { statement, applies, action, resource, principal, conditions };
    });
  }

  /** Why it is not known whether a statement applies. */
  public missingFor({ statement, action, resource, principal, conditions }: StatementMatch): Missing[] {
    const { actions, notActions, resources, notResources, principals, notPrincipals, onlyIf = [] } = statement;
    return [
      ...onlyIf.map((name): Missing => ({ kind: 'existence', name })),
      ...statement.hasUnknownConditions ? [{ kind: 'placeholder', name: 'the Condition of a statement' } as const] : [],
      ...action === undefined ? this.doubts([...actions, ...notActions], [], { kind: 'rule', name: this.request.action }) : [],
      ...resource === undefined ? this.doubts([...resources, ...notResources], [this.resource], { kind: 'resource', name: this.resource }) : [],
      ...principal === undefined
        ? this.doubts([...principals, ...notPrincipals].map(({ id }) => id), [this.request.principal?.id ?? UNKNOWN], { kind: 'principal', name: 'the caller' })
        : [],
      ...conditions.filter((match) => match.holds === undefined).flatMap(({ condition: { key, values }, actual = [UNKNOWN] }) => (
        this.doubts([key, ...values], actual, { kind: 'key', name: this.context.fill(key) })
      )),
    ];
  }

  /** What is unknown in the policy's texts, and `subject` if something is in the request's. If nothing is, the doubt is about IAM itself. */
  private doubts(expected: readonly string[], actual: readonly string[], subject: Missing): Missing[] {
    const texts = expected.map(this.context.fill);
    const doubts = [
      ...actual.some(hasPlaceholder) ? [subject] : [],
      ...texts.flatMap(placeholdersIn).map((name): Missing => ({ kind: 'placeholder', name })),
      ...texts.flatMap(variablesIn)
        .filter((key) => (this.context.valuesOf(key) ?? [UNKNOWN]).some(hasPlaceholder))
        .map((name): Missing => ({ kind: 'key', name })),
    ];
    return doubts.length > 0 ? doubts : [{ kind: 'rule', name: subject.name }];
  }

  private matchesResource(entry: string): Truth {
    if (entry === '*') {
      return true;
    }
    const pattern = withVariables(this.context.fill(entry), like, this.context.valuesOf);
    return pattern !== undefined && matchesArn(completed(pattern), this.resourceSymbols ??= exactly(this.resource));
  }

  private matchCondition(condition: Condition): ConditionMatch {
    const { fill, valuesOf } = this.context;
    const actual = valuesOf(condition.key);
    return { condition, actual, holds: holds({ ...condition, values: condition.values.map(fill) }, actual, valuesOf) };
  }
}

/** An element and its `Not…` form. A statement with neither, as a trust policy has no `Resource`, sets no limit. */
function element<Entry>(listed: readonly Entry[], excluded: readonly Entry[], test: (entry: Entry) => Truth): Truth {
  return excluded.length > 0 ? not(some(excluded, test)) : listed.length === 0 || some(listed, test);
}
