import { Stack, Token, TokenComparison } from 'aws-cdk-lib';
import { IRole, Policy } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { RoleOptions } from './options';
import { Inputs } from '../permissions/inputs';
import { quote } from '../private/prop-error';

const CREATION_OPTIONS = ['roleName', 'path', 'permissionsBoundary'] as const;

/** `Role.fromLookup()` gives this role of a made-up account on the first synthesis, which must pass for the CLI to make the lookup. */
const PENDING_LOOKUP = ':role/DUMMY_ARN';

/** Fails unless this stack may attach policies to the role, and every option can take effect. */
export function checkExistingRole(scope: Construct, inputs: Inputs, role: IRole, options: RoleOptions): void {
  inputs.roleArn('identity (the role of Identity.existingRole)', role);
  for (const option of CREATION_OPTIONS) {
    if (options[option] !== undefined) {
      inputs.fail(option, `is ${quote(options[option])}, but Identity.existingRole() creates no role`, 'Remove it, and set it where the role is defined.');
    }
  }
  if (role.roleArn.endsWith(PENDING_LOOKUP)) {
    return;
  }
  const { account } = Stack.of(scope);
  if (Token.compareStrings(role.env.account, account) === TokenComparison.DIFFERENT) {
    inputs.fail(
      'identity',
      `is the existingRole ${role.node.path} of account ${role.env.account}, to which a stack in ${account} cannot attach policies`,
      'Define this construct in a stack of the role\'s account.',
    );
  }
  if (!acceptsPolicies(scope, role)) {
    inputs.fail('identity', `is the existingRole ${role.node.path}, which is immutable`, 'Import it with `mutable: true`, and without withoutPolicyUpdates().');
  }
}

/** A policy that notes an attempt to attach it, and attaches to nothing. */
class ProbePolicy extends Policy {
  public offered = false;

  public override attachToRole(): void {
    this.offered = true;
  }
}

/** An immutable role claims success for every change and makes none, so the only test is to offer it a policy and watch. */
function acceptsPolicies(scope: Construct, role: IRole): boolean {
  const probe = new ProbePolicy(scope, 'MutabilityProbe', { policyName: `MutabilityProbe${scope.node.addr}` });
  role.attachInlinePolicy(probe);
  scope.node.tryRemoveChild(probe.node.id);
  return probe.offered;
}
