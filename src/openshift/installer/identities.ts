import { Plan, toCreate, toCreateOrDestroy, toDestroy } from './plan';
import { iam } from '../../permissions/actions';
import { PASS_ROLE, PRIVILEGE_ESCALATION, UNBOUNDED_WRITE } from '../../permissions/findings';
import { passNodeRoles, residual } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

/** Uses the nodes' ready-made roles. */
export function useRoles(plan: Plan, roleArns: readonly string[]): Grant[] {
  return [...toCreate(plan, [passNodeRoles(plan.env, roleArns)]), ...markAsShared(plan, 'Role', roleArns, 'nodeRoles')];
}

/** Uses the nodes' ready-made instance profiles. */
export function useProfiles(plan: Plan, profileArns: readonly string[]): Grant[] {
  return markAsShared(plan, 'InstanceProfile', profileArns, 'instanceProfiles');
}

function markAsShared(plan: Plan, type: string, resources: readonly string[], prop: string): Grant[] {
  return toCreateOrDestroy(plan, [{
    actions: iam(`Tag${type}`, `Untag${type}`),
    resources,
    conditions: plan.cluster.noOtherTag(),
    reason: 'The installer marks what you made for the nodes as shared with the cluster, and removes the mark at the end.',
    prop,
  }]);
}

/** Creates the nodes' roles, with whatever permissions it likes. */
export function createRoles(plan: Plan): Grant[] {
  const { env, cluster } = plan;
  const resources = ownNames(plan, 'role');
  const { actions, conditions } = passNodeRoles(env, resources);
  const risk = 'It can give a role any permission and launch a machine with it, so it is an administrator in effect. nodeRoles avoids that.';
  return [
    ...toCreate(plan, [
      cluster.named({
        actions: iam('CreateRole', 'GetRolePolicy', 'PutRolePolicy', 'TagRole'),
        resources,
        reason: 'The installer creates the nodes\' roles, each with an inline policy.',
        risk,
        findings: [PRIVILEGE_ESCALATION],
      }),
      cluster.named({ actions, resources, conditions, reason: 'Launching a node hands its role to EC2.', risk, findings: [PASS_ROLE] }),
    ]),
    ...toCreateOrDestroy(plan, [cluster.named({
      actions: iam('DeleteRole', 'DeleteRolePolicy', 'DetachRolePolicy', 'ListAttachedRolePolicies', 'ListInstanceProfilesForRole', 'ListRolePolicies'),
      resources,
      reason: 'The roles that the installer created go with their machines.',
    })]),
  ];
}

/** Creates the nodes' instance profiles. Putting a role in one needs the right to pass that role. */
export function createProfiles(plan: Plan): Grant[] {
  const resources = ownNames(plan, 'instance-profile');
  return [
    ...toCreate(plan, [plan.cluster.named({
      actions: iam('AddRoleToInstanceProfile', 'CreateInstanceProfile', 'TagInstanceProfile'),
      resources,
      reason: 'The installer creates an instance profile for each kind of node.',
      risk: 'It writes to IAM, and is an administrator in effect if a role that it can pass is one. instanceProfiles avoids the writes.',
    })]),
    ...toCreateOrDestroy(plan, [plan.cluster.named({
      actions: iam('DeleteInstanceProfile', 'RemoveRoleFromInstanceProfile'),
      resources,
      reason: 'The profiles that the installer created go with their machines.',
    })]),
  ];
}

function ownNames({ env, cluster }: Plan, type: 'role' | 'instance-profile'): string[] {
  return ['bootstrap', 'edge', 'master', 'worker'].map((node) => env.iam(`${type}/${cluster.id}-${node}-${type === 'role' ? 'role' : 'profile'}`));
}

/** Mint mode, in which the cluster keeps the installer's key and makes a user for each operator with it. */
export function mintUsers(plan: Plan): Grant[] {
  // A name prefix would confine nothing here: one user with a policy of its choice is enough.
  const resources = [plan.env.iam('user/*')];
  return [
    residual({
      actions: iam(
        'CreateAccessKey', 'CreateUser', 'DeleteAccessKey', 'DeleteUser', 'DeleteUserPolicy', 'GetUserPolicy', 'ListAccessKeys', 'PutUserPolicy',
        'SimulatePrincipalPolicy', 'TagUser',
      ),
      resources,
      reason: 'The credential operator creates a user, a policy and a key for each CredentialsRequest.',
      risk: 'It can give any user any permission and take its key, so it is an administrator in effect, and the cluster keeps its key.',
      findings: [PRIVILEGE_ESCALATION, UNBOUNDED_WRITE],
    }),
    ...toDestroy(plan, [residual({
      actions: iam('ListUserPolicies'),
      resources,
      reason: 'The installer empties each minted user before it deletes it.',
      risk: 'It can list the inline policies of every user.',
    })]),
  ];
}
