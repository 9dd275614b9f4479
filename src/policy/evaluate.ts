import { isCertain, Permissions, PolicySet, Statement } from './document';
import { Request } from './request';
import { Missing, RequestMatcher, StatementMatch } from './statement-match';

/** What IAM makes of a request. */
export interface Decision<Held extends Statement = Statement> {
  /** A request that is surely refused is an `implicit-deny` also where a Deny may apply to it. */
  readonly verdict: 'allow' | 'explicit-deny' | 'implicit-deny' | 'unknown';
  /** Whether it is the boundary that refuses. */
  readonly isByBoundary: boolean;
  /** The Allows of an `allow`, the Denies of an `explicit-deny`, and for `unknown` all that apply or may. The boundary's come last. */
  readonly deciding: readonly Held[];
  /** For `unknown`, what would settle it. */
  readonly missing: readonly Missing[];
  /** For `implicit-deny`, the Allows that take in the action but not the request, the nearest first. */
  readonly nearMisses: readonly StatementMatch<Held>[];
}

/** Decides a request by an identity's policies and its boundary, or by a trust policy or a resource policy alone. */
export function evaluate<Held extends Statement>(permissions: Permissions<Held>, request: Request): Decision<Held> {
  const matcher = new RequestMatcher(request);
  const { boundary } = permissions;
  const own = new Layer(permissions, matcher);
  const layers = boundary ? [own, new Layer(boundary, matcher)] : [own];
  // A boundary that may be missing can cast doubt, but cannot refuse.
  const binding = boundary && !isCertain(boundary) ? [own] : layers;

  const denying = binding.find((layer) => layer.surely('Deny').length > 0);
  if (denying) {
    return { verdict: 'explicit-deny', isByBoundary: denying !== own, deciding: denying.surely('Deny'), missing: [], nearMisses: [] };
  }
  const lacking = binding.find((layer) => layer.allowsNothing());
  if (lacking) {
    return { verdict: 'implicit-deny', isByBoundary: lacking !== own, deciding: [], missing: [], nearMisses: lacking.nearMisses() };
  }
  if (layers.every((layer) => layer.surelyAllows())) {
    return { verdict: 'allow', isByBoundary: false, deciding: layers.flatMap((layer) => layer.surely('Allow')), missing: [], nearMisses: [] };
  }
  const existence = layers.at(-1)!.surelyAllows() ? [] : boundary?.onlyIf ?? [];
  const missing = [...layers.flatMap((layer) => layer.missing()), ...existence.map((name): Missing => ({ kind: 'existence', name }))];
  return {
    verdict: 'unknown',
    isByBoundary: false,
    deciding: layers.flatMap((layer) => layer.possible.map(({ statement }) => statement)),
    missing: [...new Map(missing.map((item) => [`${item.kind} ${item.name}`, item])).values()],
    nearMisses: [],
  };
}

/** The identity's policies, or its boundary, as they stand to one request. */
class Layer<Held extends Statement> {
  /** The statements that apply or may. */
  public readonly possible: StatementMatch<Held>[];
  private readonly matches: StatementMatch<Held>[];
  private readonly unread: readonly string[];

  constructor({ statements, unread = [] }: PolicySet<Held>, private readonly matcher: RequestMatcher) {
    this.matches = matcher.match(statements);
    this.possible = this.matches.filter(({ applies }) => applies !== false);
    this.unread = unread;
  }

  public surely(effect: Statement['effect']): Held[] {
    return this.possible.filter(({ applies, statement }) => applies && statement.effect === effect).map(({ statement }) => statement);
  }

  public allowsNothing(): boolean {
    return this.unread.length === 0 && !this.possible.some(isAllow);
  }

  /** A policy that was not read may hold a Deny. */
  public surelyAllows(): boolean {
    return this.unread.length === 0 && this.possible.every(isAllow) && this.possible.some(({ applies }) => applies);
  }

  public nearMisses(): StatementMatch<Held>[] {
    return this.matches.filter(isAllow).sort((a, b) => wrongTargets(a) - wrongTargets(b) || failedConditions(a) - failedConditions(b));
  }

  public missing(): Missing[] {
    const isAllowed = this.surely('Allow').length > 0;
    return [
      ...this.possible
        .filter((match) => match.applies === undefined && !(isAllowed && isAllow(match)))
        .flatMap((match) => this.matcher.missingFor(match)),
      ...this.unread.map((name): Missing => ({ kind: 'policy', name })),
    ];
  }
}

function isAllow({ statement }: StatementMatch): boolean {
  return statement.effect === 'Allow';
}

function wrongTargets({ resource, principal }: StatementMatch): number {
  return [resource, principal].filter((truth) => truth === false).length;
}

function failedConditions({ conditions }: StatementMatch): number {
  return conditions.filter(({ holds }) => holds === false).length;
}

/** What is missing, as it reads after "It depends on". */
export function describeMissing({ kind, name }: Missing): string {
  return {
    resource: 'the exact resource',
    principal: 'who calls',
    key: `the value of ${name}`,
    placeholder: `${name}, which is known only at deploy time`,
    existence: `whether ${name} holds at deployment`,
    policy: `${name}, which could not be read`,
    rule: `how IAM matches ${name}, which AWS does not document for this case`,
  }[kind];
}
