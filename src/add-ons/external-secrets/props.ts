import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { ISecretRef } from 'aws-cdk-lib/aws-secretsmanager';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `ExternalSecretsRole`. */
export interface ExternalSecretsRoleProps extends RoleOptions {
  /** Who may use the role. Its usual service account is `external-secrets` in `external-secrets`. */
  readonly identity: Identity;

  /**
   * The starts of the names of the secrets that it reads, such as `alpha/`. Give this, `secrets` or `parameterPaths`.
   *
   * A prefix that ends in none of `/`, `-`, `_` and `.` gets a slash, so that `alpha` does not admit `alpha-2`.
   *
   * @default - none
   */
  readonly secretPrefixes?: string[];

  /**
   * Single secrets that it reads, and never writes.
   *
   * @default - none
   */
  readonly secrets?: ISecretRef[];

  /**
   * The Parameter Store paths that it reads, such as `/alpha`, with everything below them.
   *
   * @default - none
   */
  readonly parameterPaths?: string[];

  /**
   * The customer keys that encrypt those secrets and parameters.
   *
   * @default - no use of KMS, which suffices for the AWS managed keys
   */
  readonly encryptionKeys?: IKeyRef[];

  /**
   * Whether a `PushSecret` may create, overwrite and delete what `secretPrefixes` and `parameterPaths` cover.
   *
   * @default false
   */
  readonly pushSecrets?: boolean;

  /**
   * The roles that stores name in `role`, or first in `additionalRoles`.
   *
   * @default - none
   */
  readonly assumableRoles?: IRoleRef[];
}
