import { IIdentity, Policy } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { CredentialsRequestOptions } from './options';
import { readRequestedAccess, RequestedAccess } from './requested-access';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { permissionSet } from '../../permissions/permission-set';
import { PropError } from '../../private/prop-error';
import { bind, OperatorDefinition, OperatorRole, OperatorUser } from '../operator';

/** IAM's limits on inline policies, in characters other than white space. */
const ROLE_LIMIT = 10240;
const GROUP_LIMIT = 5120;

/** Properties of `CredentialsRequestUser`. */
export interface CredentialsRequestUserProps extends CredentialsRequestOptions, UserOptions {}

/** Properties of `CredentialsRequestRole`. */
export interface CredentialsRequestRoleProps extends CredentialsRequestOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`, which trusts the request's service accounts. */
  readonly identity: Identity;
}

/** An IAM user with the statements of any CredentialsRequest, as they are written. Nothing confines it to a cluster. */
export class CredentialsRequestUser extends OperatorUser {
  /** The request's statements. The checks judge them as yours, so acknowledge on this policy the findings that you accept. */
  public readonly policy: Policy;

  constructor(scope: Construct, id: string, props: CredentialsRequestUserProps) {
    const access = readRequestedAccess(props);
    super(scope, id, bind('CredentialsRequestUser', definitionOf(access), props));
    this.policy = attachRequest(this, this.user, access, GROUP_LIMIT);
  }
}

/** An IAM role with the statements of any CredentialsRequest, as ccoctl makes it. Nothing confines it to a cluster. */
export class CredentialsRequestRole extends OperatorRole {
  /** The request's statements. The checks judge them as yours, so acknowledge on this policy the findings that you accept. */
  public readonly policy: Policy;

  constructor(scope: Construct, id: string, props: CredentialsRequestRoleProps) {
    const access = readRequestedAccess(props);
    super(scope, id, bind('CredentialsRequestRole', definitionOf(access), props));
    this.policy = attachRequest(this, this.role, access, ROLE_LIMIT);
  }
}

/** The library vouches for none of the statements, so they are no part of its own permission set. */
function definitionOf({ operator }: RequestedAccess): OperatorDefinition<object> {
  return { ...operator, permissions: ({ env }) => permissionSet(env, { policies: {} }) };
}

function attachRequest(scope: Construct, holder: IIdentity, { statements }: RequestedAccess, limit: number): Policy {
  const size = JSON.stringify({ Statement: statements, Version: '2012-10-17' }).length;
  if (size > limit) {
    throw new PropError(scope, 'file', `makes a policy of ${size} characters, and IAM allows ${limit}`, 'Move statements into a managed policy of your own.');
  }
  const policy = new Policy(scope, 'RequestPolicy', { statements: [...statements] });
  holder.attachInlinePolicy(policy);
  return policy;
}
