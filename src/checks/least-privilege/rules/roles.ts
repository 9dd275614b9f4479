import { Attachment, Principal } from '../../../app-model/model';
import { Action } from '../../../policy/actions/action-table';
import { coversResource } from '../../../policy/arns';
import { BoundTest, confiningDenies, isBounded, reachesEvery, Use } from '../../../policy/bounds';
import { appliesTo, existsWith } from '../../../policy/document';
import { shareResource } from '../../../policy/resource-types';
import { ownAttachments } from '../../lookups';
import { capsPermissions, GRANTING_CALLS, selectsIdentities } from '../administrators';
import { allowsOf, Holder, Permit } from '../holders';
import { describe, Judge, permitRule, Verdict } from '../permit-rule';
import { opens, routesTo, trustsByName } from '../routes';
import { policyTarget, principalTarget, reaches, Target } from '../targets';

const PASS_ROLE = 'iam:PassRole';
const ASSUME_ROLE = 'sts:AssumeRole';

/** Calls that decide what an identity may do. */
const POLICY_WRITES = [...GRANTING_CALLS, ...[
  'SetDefaultPolicyVersion', 'DeleteRolePermissionsBoundary', 'DeleteUserPermissionsBoundary', 'PutRolePermissionsBoundary', 'PutUserPermissionsBoundary',
].map((name) => `iam:${name}`)];

/** Calls that let the caller act as another identity. */
const TAKEOVERS = ['AddUserToGroup', 'CreateAccessKey', 'CreateLoginProfile', 'UpdateAssumeRolePolicy', 'UpdateLoginProfile'].map((name) => `iam:${name}`);

/** By kind of identity, the calls with which the caller can come to act as one. Whoever creates a role chooses whom it trusts. */
const WAYS_IN = new Map([
  ['role', [PASS_ROLE, ASSUME_ROLE, 'iam:CreateRole', 'iam:UpdateAssumeRolePolicy']],
  ['user', ['iam:CreateAccessKey', 'iam:CreateLoginProfile', 'iam:UpdateLoginProfile']],
  ['group', ['iam:AddUserToGroup']],
]);

/** Calls that take policies away from an identity, each with the kinds of policy that it can take. */
const REMOVALS = new Map([
  ...['Role', 'User', 'Group'].flatMap((kind) => [[`iam:Detach${kind}Policy`, ['managed']], [`iam:Delete${kind}Policy`, ['inline']]] as [string, string[]][]),
  ['iam:RemoveUserFromGroup', ['managed', 'inline']],
]);

/** The writes that the rules in this file judge, by stricter standards than other writes. */
export const IDENTITY_WRITES = new Set([PASS_ROLE, ASSUME_ROLE, ...POLICY_WRITES, ...TAKEOVERS]);

export const passesEveryRole = usesEveryRole(PASS_ROLE);
export const assumesEveryRole = usesEveryRole(ASSUME_ROLE);

export const escalates: Judge = (permit, holder) => [
  ...permit.actions.filter(({ name }) => POLICY_WRITES.includes(name) || TAKEOVERS.includes(name))
    .flatMap((action) => escalation(permit, action, holder)),
  ...permit.actions.filter(({ name }) => REMOVALS.has(name)).flatMap((action) => removalOfDeny(permit, action, holder)),
].slice(0, 1);

export const passRole = permitRule({
  name: 'PassRole',
  summary: 'A principal may pass every role.',
  explanation: 'Whoever can pass any role to a service can run code as the account\'s most powerful one.',
}, passesEveryRole);

export const assumeRole = permitRule({
  name: 'AssumeRole',
  summary: 'A principal may assume every role.',
  explanation: 'Every role that trusts the account is then open to this principal.',
}, assumesEveryRole);

export const privilegeEscalation = permitRule({
  name: 'PrivilegeEscalation',
  summary: 'An IAM write lets a principal give itself more permissions.',
  explanation: 'These IAM writes are the known routes from a limited identity to administrator.',
}, escalates);

function usesEveryRole(actionName: string): Judge {
  return (permit, holder) => permit.actions
    .filter((action) => action.name === actionName && reachesEveryIdentity(permit, action, holder, selectsIdentities))
    .map((action) => ({ message: `${describe(permit, action)} is allowed on every role. List the roles' ARNs in resources, or give them a common path.` }));
}

function escalation(permit: Permit, action: Action, holder: Holder): Verdict[] {
  const caps = capsPermissions(holder);
  const { statement: allow } = permit;
  const [type] = action.resourceTypes;
  const mayWrite = POLICY_WRITES.includes(action.name) && isBounded(allow, action, caps) === false;
  const target = reachesEveryIdentity(permit, action, holder, (test) => selectsIdentities(test, action) || caps(test, action))
    ? `every ${type.name}`
    : mayWrite && usableTarget(writableEntries({ allow, action, type }, holder, caps), type.name, holder);
  return target ? [{
    message: `${describe(permit, action)} is allowed on ${target}, which is a route to administrator. `
      + 'Name other identities in resources, or add a condition on iam:PermissionsBoundary or iam:PolicyARN.',
  }] : [];
}

/** The other rules count on a Deny, which is no limit for a principal that can remove it. This is only a warning. */
function removalOfDeny(permit: Permit, action: Action, holder: Holder): Verdict[] {
  const { principal, isPartial } = holder;
  const hasDeny = ({ policy }: Attachment): boolean => REMOVALS.get(action.name)!.includes(policy.kind)
    && policy.statements.some(({ effect }) => effect === 'Deny');
  const limited = (principal && !isPartial ? withGroups(principal, action.resourceTypes[0].name) : []).find((each) => (
    each.resource && ownAttachments(each).some(hasDeny) && opens(permit.statement, action.name, { target: principalTarget(each) }, holder)
  ));
  return limited ? [{
    message: `${describe(permit, action)} is allowed on the principal's own ${limited.kind}, so it can remove the Deny that limits it. `
      + 'Name other identities in resources, or move the Deny to a permissions boundary.',
  }] : [];
}

/** What an Allow names, less what a Deny or the boundary surely takes away. Of a `*` that tags narrow, only the holder itself is looked for. */
function writableEntries(use: Use, holder: Holder, caps: BoundTest): string[] {
  const { allow, action, type } = use;
  const { boundary, principal, isPartial } = holder;
  const admitted = boundary && existsWith(boundary, allow) && !boundary.unread?.length
    ? boundary.statements.filter((each) => each.effect === 'Allow' && appliesTo(each, action.name) && isBounded(each, action, caps) !== true)
      .flatMap(({ resources, notResources }) => (notResources.length > 0 ? ['*'] : resources))
    : ['*'];
  const itself = (): string[] => (principal?.resource && principal.kind === type.name && !isPartial
    && opens(allow, action.name, { target: principalTarget(principal) }, holder) ? [principal.arn] : []);
  return allow.resources
    .flatMap((entry) => admitted.filter((limit) => shareResource(entry, limit)).map((limit) => (entry === '*' || coversResource(entry, limit) ? limit : entry)))
    .flatMap((entry) => (entry === '*' ? itself() : entry))
    .filter((entry) => confiningDenies(holder, use, entry, caps).length === 0);
}

/** Describes something among the entries that the holder is, has, or can come to act as. */
function usableTarget(entries: string[], kind: string, holder: Holder): string | undefined {
  const { app, principal } = holder;
  const isNamed = (target: Target): boolean => entries.some((entry) => reaches(app, entry, target));
  if ((kind === 'user' && entries.some((entry) => entry.endsWith('/${aws:username}'))) || (principal && ownTargets(principal, kind).some(isNamed))) {
    return `the principal's own ${kind}`;
  }
  const wayIn = WAYS_IN.get(kind)?.find((call) => allowsOf(holder).some((other) => (
    appliesTo(other, call) && other.resources.some((used) => entries.some((entry) => shareResource(entry, used)))
  )));
  if (wayIn) {
    return `a ${kind} that the principal can also use through ${wayIn}`;
  }
  // A way in through code is only a warning.
  const canActAs = (other: Principal): boolean => (principal !== undefined && trustsByName(app, other, principal).length > 0)
    || routesTo(other, holder).some(({ action }) => !holder.isPartial || /^(iam|sts):/.test(action));
  const usable = entries.length > 0 && app.principals.find((other) => ownTargets(other, kind).some(isNamed) && canActAs(other));
  return usable ? `${kind === usable.kind ? '' : `a ${kind} of `}${usable.path}, as which the principal can act` : undefined;
}

/** The principal itself, its groups, or the customer managed policies that it holds or is bounded by. */
function ownTargets(principal: Principal, kind: string): Target[] {
  return kind === 'policy'
    ? [...principal.attachments, ...principal.boundaries].map(({ policy }) => policy)
      .filter((policy) => policy.kind === 'managed' && policy.origin !== 'aws').map(policyTarget)
    : withGroups(principal, kind).map(principalTarget);
}

/** Those of a kind among a principal and its groups. */
function withGroups(principal: Principal, kind: string): Principal[] {
  return [principal, ...principal.groups.map(({ group }) => group)].filter((each) => each.kind === kind);
}

function reachesEveryIdentity({ statement: allow }: Permit, action: Action, holder: Holder, bounds: BoundTest): boolean {
  return action.resourceTypes.some((type) => reachesEvery(holder, { allow, action, type }, bounds));
}
