import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { InstallerOptions } from './options';
import { installerPermissions } from './permissions';
import { ComponentRole } from '../../identity/component-role';
import { ComponentUser } from '../../identity/component-user';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';

/** Properties of `OpenShiftInstallerUser`. */
export interface OpenShiftInstallerUserProps extends InstallerOptions, UserOptions {
  /**
   * Whether the cluster keeps this user's key and makes its operators' users with it: `credentialsMode: Mint`.
   *
   * That makes the user an administrator in effect, and the construct warns.
   *
   * @default false
   */
  readonly mintCredentials?: boolean;
}

/** Properties of `OpenShiftInstallerRole`. */
export interface OpenShiftInstallerRoleProps extends InstallerOptions, RoleOptions {
  /** Who may run the installer, such as `Identity.assumedBy(pipelineRole)`. */
  readonly identity: Identity;
}

/** The IAM user of `openshift-install`. With an infrastructure ID and ready-made node roles, it creates and destroys one cluster. */
export class OpenShiftInstallerUser extends ComponentUser {
  constructor(scope: Construct, id: string, props: OpenShiftInstallerUserProps) {
    super(scope, id, {
      construct: 'OpenShiftInstallerUser',
      options: props,
      component: (context) => ({ permissions: installerPermissions(context, props, context.inputs.flag('mintCredentials', props.mintCredentials)) }),
    });
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}

/** The IAM role of `openshift-install`. With an infrastructure ID and ready-made node roles, it creates and destroys one cluster. */
export class OpenShiftInstallerRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: OpenShiftInstallerRoleProps) {
    super(scope, id, {
      construct: 'OpenShiftInstallerRole',
      identity: props.identity,
      options: props,
      component: (context) => ({ permissions: installerPermissions(context, props) }),
    });
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}
