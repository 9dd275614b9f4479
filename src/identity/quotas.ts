import { Stack } from 'aws-cdk-lib';
import { CfnGroup, CfnManagedPolicy, CfnRole, IGroup, IRole, ManagedPolicy, Role } from 'aws-cdk-lib/aws-iam';
import { Construct, IConstruct } from 'constructs';
import { sizeOf } from './policy-size';
import { Context } from '../permissions/context';
import { memoize } from '../private/memoize';

const MANAGED_POLICIES_QUOTA = 10;
const TRUST_POLICY_QUOTA = 2048;
const RAISE = 'The deployment fails with LimitExceeded unless you have raised that quota in Service Quotas.';

/** How many managed policies this library gives each role or group of an app, by account and name, since a role may be imported many times. */
const policyCountsOf = memoize((_app: IConstruct) => new Map<string, number>());

const counted = new WeakSet<IConstruct>();

/** The role or group of each attachment that a stack's other managed policies make, as JSON. */
const otherAttachmentsOf = memoize((stack: Stack): string[] => stack.node.findAll()
  .filter((each): each is CfnManagedPolicy => CfnManagedPolicy.isCfnManagedPolicy(each) && each.stack === stack && !counted.has(each.node.scope!))
  .flatMap(({ roles, groups }) => [stack.resolve(roles), stack.resolve(groups)].flat())
  .map((holder) => JSON.stringify(holder)));

/** Warns if the role that a construct has given its policies goes past one of IAM's default quotas. */
export function warnOfRoleQuotas(scope: Construct, context: Context, role: IRole): void {
  const { inputs } = context;
  const trustSize = role instanceof Role && role.node.scope === scope ? sizeOf(context, JSON.stringify(role.assumeRolePolicy)) : 0;
  if (trustSize > TRUST_POLICY_QUOTA) {
    inputs.warn(
      'trustPolicyQuota',
      'identity',
      `makes the trust policy up to ${trustSize} characters long, and IAM allows ${TRUST_POLICY_QUOTA} by default`,
      `${RAISE} Trust fewer service accounts, or give them several roles.`,
    );
  }
  const fix = `${RAISE} Give each construct a role of its own.`;
  whenOverQuota(scope, role, role.roleName, (count) => {
    const problem = `is a role with ${count} managed policies, and IAM allows ${MANAGED_POLICIES_QUOTA} by default`;
    inputs.warn('managedPoliciesQuota', 'identity', problem, fix);
  });
}

/** Warns if the group of a construct's user gets more managed policies than IAM allows. */
export function warnOfGroupQuota(scope: Construct, { inputs }: Context, group: IGroup): void {
  const fix = 'The deployment fails with LimitExceeded, and that quota cannot be raised. Merge the policies that you added.';
  whenOverQuota(scope, group, group.groupName, (count) => (
    inputs.warn('managedPoliciesQuota', 'user', `has a group with ${count} managed policies, and IAM allows ${MANAGED_POLICIES_QUOTA}`, fix)
  ));
}

/** Counts during synthesis, when the user and other constructs have attached their policies too. */
function whenOverQuota(scope: Construct, holder: IConstruct, name: string, warn: (count: number) => void): void {
  const stack = Stack.of(scope);
  const counts = policyCountsOf(scope.node.root);
  const key = `${stack.account}/${name}`;
  const policies = scope.node.children.filter((child) => child instanceof ManagedPolicy);
  policies.forEach((policy) => counted.add(policy));
  counts.set(key, (counts.get(key) ?? 0) + policies.length);
  scope.node.addValidation({
    validate: () => {
      const resource = holder.node.defaultChild;
      const isDefinedHere = CfnRole.isCfnRole(resource) || CfnGroup.isCfnGroup(resource);
      const listed = isDefinedHere ? resource.stack.resolve(resource.managedPolicyArns)?.length ?? 0 : 0;
      const resolvedName = JSON.stringify(stack.resolve(name));
      const count = counts.get(key)! + listed + otherAttachmentsOf(stack).filter((each) => each === resolvedName).length;
      if (count > MANAGED_POLICIES_QUOTA) {
        warn(count);
      }
      return [];
    },
  });
}
