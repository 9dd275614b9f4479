import { Construct } from 'constructs';
import { credentialOperatorPermissions } from './permissions';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { bind, OperatorDefinition, OperatorRole, OperatorUser } from '../operator';
import { InfrastructureOptions } from '../options';

const CREDENTIAL_OPERATOR: OperatorDefinition<InfrastructureOptions> = {
  secret: { namespace: 'openshift-cloud-credential-operator', name: 'cloud-credential-operator-iam-ro-creds' },
  serviceAccountNames: ['cloud-credential-operator'],
  permissions: credentialOperatorPermissions,
  leftOut: {},
};

/** Properties of `CredentialOperatorUser`. */
export interface CredentialOperatorUserProps extends InfrastructureOptions, UserOptions {}

/** Properties of `CredentialOperatorRole`. */
export interface CredentialOperatorRoleProps extends InfrastructureOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's cloud credential operator. It can only read, and only the users that are named after one cluster. */
export class CredentialOperatorUser extends OperatorUser {
  constructor(scope: Construct, id: string, props: CredentialOperatorUserProps) {
    super(scope, id, bind('CredentialOperatorUser', CREDENTIAL_OPERATOR, props));
  }
}

/** The IAM role of OpenShift's cloud credential operator. It can only read, and only the users that are named after one cluster. */
export class CredentialOperatorRole extends OperatorRole {
  constructor(scope: Construct, id: string, props: CredentialOperatorRoleProps) {
    super(scope, id, bind('CredentialOperatorRole', CREDENTIAL_OPERATOR, props));
  }
}
