import type { IManagedPolicy } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';

/** Options that every role and every user takes. */
export interface PrincipalOptions {
  /**
   * The permissions boundary.
   *
   * @default - the boundary from `PermissionsBoundary.of()` or the stack, if there is one
   */
  readonly permissionsBoundary?: IManagedPolicy;

  /**
   * The IAM path, such as `/kubernetes/`. The construct's policies, group and instance profile get it too.
   *
   * @default '/'
   */
  readonly path?: string;
}

/** Options that every role takes. With `Identity.existingRole()`, each of them is an error. */
export interface RoleOptions extends PrincipalOptions {
  /**
   * The name of the role, and of its instance profile if it has one.
   *
   * @default - CloudFormation generates one
   */
  readonly roleName?: string;
}

/** Options that every user takes. */
export interface UserOptions extends PrincipalOptions {
  /**
   * The name of the user.
   *
   * @default - CloudFormation generates one
   */
  readonly userName?: string;

  /**
   * Creates an access key, and keeps it in Secrets Manager only.
   *
   * @default - no access key
   */
  readonly accessKey?: AccessKeyOptions;
}

/** How a user's access key is made and kept. */
export interface AccessKeyOptions {
  /**
   * Raise this whole number to rotate the key. The deployment deletes the old key, so update the cluster straight after.
   */
  readonly serial: number;

  /**
   * The key that encrypts the secret.
   *
   * @default - the account's `aws/secretsmanager` key
   */
  readonly encryptionKey?: IKey;
}

/** Which pods may assume a role. */
export interface ServiceAccountOptions {
  /**
   * The namespace of the service accounts.
   *
   * @default - the component's usual namespace
   */
  readonly namespace?: string;

  /**
   * The exact names of the service accounts.
   *
   * @default - the component's usual service accounts
   */
  readonly serviceAccountNames?: string[];

  /**
   * For Pod Identity only: whether to bind the service accounts to the role, which their pods then use from their next restart.
   *
   * Set it to false to deploy a role now and bind it later, or to let a managed add-on hold the association.
   *
   * @default true
   */
  readonly createAssociation?: boolean;
}

/** Which pods may assume a role through an OIDC provider. */
export interface IrsaOptions extends ServiceAccountOptions {
  /**
   * The audience of the pods' tokens.
   *
   * @default - `openshift` for OpenShift's operators, otherwise `sts.amazonaws.com`
   */
  readonly audience?: string;
}
