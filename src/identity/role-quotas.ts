import { Stack } from 'aws-cdk-lib';
import { CfnRole, IRole, ManagedPolicy, Role } from 'aws-cdk-lib/aws-iam';
import { Construct, IConstruct } from 'constructs';
import { sizeOf } from './policy-size';
import { Context } from '../permissions/context';
import { memoize } from '../private/memoize';

const MANAGED_POLICIES_QUOTA = 10;
const TRUST_POLICY_QUOTA = 2048;
const RAISE = 'The deployment fails with LimitExceeded unless you have raised that quota in Service Quotas.';

/** How many managed policies this library gives each role of an app, by account and name, since a role may be imported many times. */
const policyCountsOf = memoize((_app: IConstruct) => new Map<string, number>());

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

  const counts = policyCountsOf(scope.node.root);
  const key = `${Stack.of(scope).account}/${role.roleName}`;
  counts.set(key, (counts.get(key) ?? 0) + scope.node.children.filter((child) => child instanceof ManagedPolicy).length);
  scope.node.addValidation({
    validate: () => {
      const resource = role.node.defaultChild;
      const others = CfnRole.isCfnRole(resource) ? resource.stack.resolve(resource.managedPolicyArns)?.length ?? 0 : 0;
      const count = counts.get(key)! + others;
      if (count > MANAGED_POLICIES_QUOTA) {
        inputs.warn(
          'managedPoliciesQuota',
          'identity',
          `is a role with ${count} managed policies, and IAM allows ${MANAGED_POLICIES_QUOTA} by default`,
          `${RAISE} Give each construct a role of its own.`,
        );
      }
      return [];
    },
  });
}
