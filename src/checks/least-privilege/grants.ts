import { memoize } from '../../private/memoize';
import { Action, expandAction } from '../../policy/actions/action-table';
import { allows, Statement } from '../../policy/document';
import { Holder, holdersOf } from '../../app-model/holders';
import { IDENTITY_TYPES, policiesIn, Policy, POLICY_TYPES, ROLE, trustPoliciesIn, USER } from '../../app-model/policies';
import { Finding, findingId, Rule } from '../rule';
import { Resource } from '../../template/template';

/** The types that a policy can be written in. */
export const IAM_TYPES = [...POLICY_TYPES, ...IDENTITY_TYPES];

/** One `Action` entry of an Allow statement. */
export interface Grant {
  /** The entry as written, which may hold wildcards. */
  readonly pattern: string;
  /** The known actions that it matches. */
  readonly actions: Action[];
  readonly statement: Statement;
  readonly policy: Policy;
}

/** Everything that the template lets one role or user do. A policy that nobody holds counts as a principal of its own. */
export interface Principal {
  readonly holders: Holder[];
  readonly grants: Grant[];
  readonly allows: Statement[];
  readonly denies: Statement[];
  /** Whether it has more permissions than the template shows. */
  readonly hasUnseenPolicies: boolean;
}

/** What a rule says about a grant. */
export interface Verdict {
  /** Tells several verdicts on one grant apart, and appears in the finding's ID. */
  readonly detail?: string;
  readonly message: string;
}

/** The CDK attaches this to every function. It only writes logs, so no rule needs to see it. */
const LAMBDA_LOGGING_POLICY = /:aws:policy\/service-role\/AWSLambdaBasicExecutionRole$/;

export const grantsOf = memoize((policy: Policy): Grant[] => allows(policy.document).flatMap((statement) => (
  statement.actions.map((pattern) => ({ pattern, actions: expandAction(pattern), statement, policy }))
)));

/** The permission and trust policies that are written in a resource. */
export function allPoliciesIn(resource: Resource): Policy[] {
  return [...policiesIn(resource), ...trustPoliciesIn(resource)];
}

/** A policy that serves only as a permissions boundary grants nothing, however wide it is. */
export function grantingPoliciesIn(resource: Resource): Policy[] {
  return policiesIn(resource).filter((policy) => holdersOf(policy).length > 0
    || [ROLE, USER].every((type) => resource.template.referringTo(resource, type, 'PermissionsBoundary').length === 0));
}

/** How a message names an action that a grant may have only through a wildcard. */
export function describe({ pattern }: Grant, action: Action): string {
  return pattern.toLowerCase() === action.name.toLowerCase() ? action.name : `${pattern} (which includes ${action.name})`;
}

/** The ID changes with the grant's resources and conditions, but not with the other actions of its statement. */
export function toFinding({ pattern, statement }: Grant, { detail, message }: Verdict): Finding {
  return { id: findingId(detail ? `${pattern},${detail}` : pattern, [statement.resources, statement.principals, statement.conditions]), message };
}

/** A rule that judges each grant in the light of all else that its holder may do. */
export function grantRule(name: string, explanation: string, judge: (grant: Grant, principal: Principal) => Verdict[]): Rule {
  return {
    name,
    explanation,
    types: IAM_TYPES,
    check: (resource) => grantingPoliciesIn(resource).flatMap((policy) => principalsOf(policy).flatMap((principal) => (
      grantsOf(policy).flatMap((grant) => judge(grant, principal).map((verdict) => toFinding(grant, verdict)))
    ))),
  };
}

const principalsOf = memoize((policy: Policy): Principal[] => {
  const holders = holdersOf(policy).flatMap((holder) => (holder.members.length > 0 ? holder.members : [holder]));
  return holders.length > 0 ? holders.map(principalOf) : [toPrincipal([], [policy])];
});

const principalOf = memoize((holder: Holder): Principal => {
  const holders = [holder, ...holder.groups];
  return toPrincipal(holders, holders.flatMap(({ policies }) => policies));
});

function toPrincipal(holders: Holder[], policies: Policy[]): Principal {
  const statements = policies.flatMap(({ document }) => document.statements);
  return {
    holders,
    grants: policies.flatMap(grantsOf),
    allows: statements.filter(({ effect }) => effect === 'Allow'),
    denies: statements.filter(({ effect }) => effect === 'Deny'),
    hasUnseenPolicies: policies.some(({ document }) => document.hasUnknownStatements)
      || holders.some(({ outsidePolicies }) => outsidePolicies.some((arn) => !LAMBDA_LOGGING_POLICY.test(arn))),
  };
}
