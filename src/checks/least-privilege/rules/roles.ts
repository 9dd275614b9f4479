import { Action } from '../../../policy/actions/action-table';
import { shareResource } from '../../../policy/arns';
import { resourceTagOf } from '../../../policy/conditions';
import { appliesTo } from '../../../policy/document';
import { Holder } from '../../../app-model/holders';
import { Rule } from '../../rule';
import { Resource } from '../../../template/template';
import { BoundTest, isBounded, isUnbounded } from '../bounds';
import { describe, Grant, grantRule, Principal, Verdict } from '../grants';

const PASS_ROLE = 'iam:PassRole';
const ASSUME_ROLE = 'sts:AssumeRole';

/** Calls that decide what an identity may do. */
const POLICY_WRITES = [
  'AttachGroupPolicy', 'AttachRolePolicy', 'AttachUserPolicy', 'PutGroupPolicy', 'PutRolePolicy', 'PutUserPolicy',
  'CreatePolicyVersion', 'SetDefaultPolicyVersion',
  'DeleteRolePermissionsBoundary', 'DeleteUserPermissionsBoundary', 'PutRolePermissionsBoundary', 'PutUserPermissionsBoundary',
].map((name) => `iam:${name}`);

/** Calls that let the caller act as another identity. */
const TAKEOVERS = ['AddUserToGroup', 'CreateAccessKey', 'CreateLoginProfile', 'UpdateAssumeRolePolicy', 'UpdateLoginProfile'].map((name) => `iam:${name}`);

/** By kind of identity, the calls with which the caller can come to act as one. Whoever creates a role chooses whom it trusts. */
const WAYS_IN = new Map([
  ['role', [PASS_ROLE, ASSUME_ROLE, 'iam:CreateRole', 'iam:UpdateAssumeRolePolicy']],
  ['user', ['iam:CreateAccessKey', 'iam:CreateLoginProfile', 'iam:UpdateLoginProfile']],
  ['group', ['iam:AddUserToGroup']],
]);

const ADMINISTRATOR_POLICY = /:aws:policy\/(AdministratorAccess|IAMFullAccess)\*?$/;

/** The writes that the rules in this file judge, by stricter standards than other writes. */
export const IDENTITY_WRITES = new Set([PASS_ROLE, ASSUME_ROLE, ...POLICY_WRITES, ...TAKEOVERS]);

/** `iam:PassedToService` and the like say where a role goes, not which role it is. */
const selectsIdentities: BoundTest = ({ key }) => resourceTagOf(key) !== undefined;
const capsPermissions: BoundTest = ({ key, values }, action) => /^iam:(PermissionsBoundary|PolicyARN)$/i.test(key)
  && !action.name.startsWith('iam:Delete')
  && !values.some((value) => ADMINISTRATOR_POLICY.test(value));

export const passRole = unboundedRoleRule('PassRole', PASS_ROLE, 'Whoever can pass any role to a service can run code as the account\'s most powerful one.');

export const assumeRole = unboundedRoleRule('AssumeRole', ASSUME_ROLE, 'Every role that trusts the account is then open to this principal.');

export const privilegeEscalation = grantRule(
  'PrivilegeEscalation',
  'These IAM writes are the known routes from a limited identity to administrator.',
  (grant, principal) => grant.actions
    .filter(({ name }) => POLICY_WRITES.includes(name) || TAKEOVERS.includes(name))
    .flatMap((action) => escalation(grant, action, principal))
    .slice(0, 1),
);

function unboundedRoleRule(name: string, actionName: string, explanation: string): Rule {
  return grantRule(name, explanation, (grant, principal) => grant.actions
    .filter((action) => action.name === actionName && reachesEveryIdentity(grant, action, principal, selectsIdentities))
    .map((action) => ({ message: `${describe(grant, action)} is allowed on every role. List the roles' ARNs in resources, or give them a common path.` })));
}

function escalation(grant: Grant, action: Action, principal: Principal): Verdict[] {
  const verdict = (target: string): Verdict[] => [{
    message: `${describe(grant, action)} is allowed on ${target}, which is a route to administrator. `
      + 'Name other identities in resources, or add a condition on iam:PermissionsBoundary or iam:PolicyARN.',
  }];
  if (reachesEveryIdentity(grant, action, principal, (test) => selectsIdentities(test, action) || capsPermissions(test, action))) {
    return verdict(`every ${action.resourceTypes[0].name}`);
  }
  if (!POLICY_WRITES.includes(action.name) || isBounded(grant.statement, action, action.resourceTypes[0], principal, capsPermissions)) {
    return [];
  }
  const kind = action.resourceTypes[0].name;
  const reaches = (arn: string): boolean => grant.statement.resources.some((entry) => entry !== '*' && shareResource(entry, arn));
  const isCaller = kind === 'user' && grant.statement.resources.some((entry) => entry.endsWith('/${aws:username}'));
  if (isCaller || principal.holders.flatMap((holder) => ownArns(holder, kind)).some(reaches)) {
    return verdict(`the principal's own ${kind}`);
  }
  const wayIn = WAYS_IN.get(kind)?.find((call) => principal.allows.some((other) => appliesTo(other, call) && other.resources.some(reaches)));
  return wayIn ? verdict(`a ${kind} that the principal can also use through ${wayIn}`) : [];
}

function reachesEveryIdentity({ statement }: Grant, action: Action, principal: Principal, bounds: BoundTest): boolean {
  return action.resourceTypes.some((type) => isUnbounded(statement, action, type, principal, bounds));
}

/** The ways to write the ARN of the holder itself, or of its managed policies. */
function ownArns(holder: Holder, kind: string): string[] {
  if (kind === 'policy') {
    return holder.policies.filter((policy) => policy.kind === 'managed').flatMap(({ resource }) => arnsOf(resource, kind));
  }
  return holder.resource && holder.type.toLowerCase().endsWith(kind) ? arnsOf(holder.resource, kind) : [];
}

function arnsOf({ names, properties }: Resource, kind: string): string[] {
  const [path = '/'] = properties.get('Path').texts;
  return [...names, ...properties.get('ManagedPolicyName').texts].flatMap((name) => [name, `arn:aws:iam:::${kind}${path}${name}`]);
}
