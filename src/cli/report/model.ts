import { findAction, isUnscopable } from '../../policy/actions/action-table';
import { appliesTo, Condition, Statement } from '../../policy/document';
import { hasWildcard, matchesPattern } from '../../policy/patterns';
import { WildcardKind } from '../../permissions/statement';
import { Acknowledgement, Grant, Identity, serviceAccountsOf } from '../../app-model/identity';
import { asPattern } from '../../app-model/linker';
import { unique } from '../words';

/** What `report --json` prints, and what the other formats show. */
export interface Report {
  readonly version: 1;
  readonly identities: IdentityReport[];
  readonly links: Link[];
}

export interface IdentityReport {
  readonly path: string;
  readonly kind: Identity['kind'];
  readonly name: string | null;
  readonly account: string | null;
  /** Whether it is defined outside the assembly, which then shows neither its trust nor its other policies. */
  readonly imported: boolean;
  readonly constructs: { readonly path: string; readonly type: string }[];
  readonly boundary: string | null;
  readonly trust: Statement[];
  readonly statements: StatementReport[];
  readonly outsidePolicies: string[];
  readonly acknowledgements: Acknowledgement[];
  readonly risks: { readonly risk: string; readonly actions: string[] }[];
}

export interface StatementReport {
  readonly policy: string;
  readonly addedBy: 'library' | 'user';
  readonly effect: Statement['effect'];
  readonly actions: string[];
  readonly notActions: string[];
  readonly resources: string[];
  readonly notResources: string[];
  readonly conditions: Condition[];
  readonly reason: string | null;
  readonly prop: string | null;
  /** `unexplained` is a wildcard that is not the library's, and that AWS does not force. */
  readonly wildcard: WildcardKind | 'unexplained' | null;
  readonly risk: string | null;
}

/** `from` may assume or pass the role `to`. Each is the path of an identity in the report, or describes something outside it. */
export interface Link {
  readonly from: string;
  readonly verb: 'assume' | 'pass';
  readonly to: string;
}

export function buildReport(identities: readonly Identity[]): Report {
  const links = identities.flatMap((identity) => linksOf(identity, identities));
  return { version: 1, identities: identities.map(identityReport), links: [...new Map(links.map((link) => [JSON.stringify(link), link])).values()] };
}

function identityReport(identity: Identity): IdentityReport {
  const { path, kind, name, account, definedAs, components, boundary, trust, grants } = identity;
  return {
    path,
    kind,
    name: name ?? null,
    account: account ?? null,
    imported: !definedAs,
    constructs: components.map((component) => ({ path: component.path, type: component.construct })),
    boundary: boundary?.arn ?? null,
    trust: [...trust],
    statements: grants.map(statementReport),
    outsidePolicies: unique(identity.outsidePolicies),
    acknowledgements: [...identity.acknowledgements],
    risks: unique(grants.flatMap(({ rationale }) => rationale?.risk ?? [])).map((risk) => (
      { risk, actions: unique(grants.filter(({ rationale }) => rationale?.risk === risk).flatMap(({ actions }) => actions)) }
    )),
  };
}

function statementReport(grant: Grant): StatementReport {
  const { policy, effect, actions, notActions, resources, notResources, conditions, rationale } = grant;
  return {
    policy,
    addedBy: rationale ? 'library' : 'user',
    effect,
    actions,
    notActions,
    resources,
    notResources,
    conditions,
    reason: rationale?.reason ?? null,
    prop: rationale?.prop ?? null,
    wildcard: wildcardOf(grant),
    risk: rationale?.risk ?? null,
  };
}

function wildcardOf({ effect, actions, notActions, resources, notResources, rationale }: Grant): StatementReport['wildcard'] {
  if (effect === 'Deny' || (![...actions, ...resources].some(hasWildcard) && notActions.length + notResources.length === 0)) {
    return null;
  }
  const isForced = actions.length > 0 && actions.map(findAction).every((action) => action && isUnscopable(action));
  return rationale?.wildcard ?? (isForced ? 'unscopable' : 'unexplained');
}

function linksOf(identity: Identity, all: readonly Identity[]): Link[] {
  const allows = <Kind extends Statement>(statements: readonly Kind[]): Kind[] => statements.filter(({ effect }) => effect === 'Allow');
  const trusted = allows(identity.trust).flatMap((statement) => {
    const pods = serviceAccountsOf(statement).map((account) => `pods of ${account}`);
    const anyone = statement.conditions.length > 0 ? 'anyone who meets the conditions' : 'anyone';
    return pods.length > 0 ? pods : statement.principals.flatMap(({ id }) => (id === '*' ? anyone : named(id, all)));
  });
  const reached = (verb: Link['verb'], action: string): Link[] => allows(identity.grants)
    .filter((grant) => appliesTo(grant, action))
    .flatMap(({ resources, notResources }) => (notResources.length > 0 ? `any role but ${notResources.join(', ')}` : resources))
    .flatMap((resource) => (resource === '*' ? 'any role' : named(resource, all)))
    .map((to) => ({ from: identity.path, verb, to }));
  return [
    ...trusted.map((from): Link => ({ from, verb: 'assume', to: identity.path })),
    ...reached('assume', 'sts:AssumeRole'),
    ...reached('pass', 'iam:PassRole'),
  ];
}

/** The identities that an ARN names. A pattern stands for itself as well, since it may match roles outside the assembly. */
function named(arn: string, all: readonly Identity[]): string[] {
  const matches = all.filter(({ arns: [reference, literal] }) => (
    arn === reference || (literal !== undefined && arn.startsWith('arn:') && (matchesPattern(literal, arn) || matchesPattern(asPattern(arn), literal)))
  ));
  return [...matches.map(({ path }) => path), ...matches.length === 0 || hasWildcard(arn) ? [arn] : []];
}
