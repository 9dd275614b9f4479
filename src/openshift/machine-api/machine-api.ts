import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { MachineApiOptions } from './options';
import { machineApiPermissions } from './permissions';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';
import { UNUSED_KEY_ACTIONS } from '../left-out';
import { bind, OperatorDefinition, OperatorRole, OperatorUser } from '../operator';

const MACHINE_API: OperatorDefinition<MachineApiOptions> = {
  secret: { namespace: 'openshift-machine-api', name: 'aws-cloud-credentials' },
  serviceAccountNames: ['machine-api-controllers'],
  permissions: machineApiPermissions,
  leftOut: UNUSED_KEY_ACTIONS,
};

/** Properties of `MachineApiUser`. */
export interface MachineApiUserProps extends MachineApiOptions, UserOptions {}

/** Properties of `MachineApiRole`. */
export interface MachineApiRoleProps extends MachineApiOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's machine API. It launches, tags and terminates the machines of one cluster. */
export class MachineApiUser extends OperatorUser {
  constructor(scope: Construct, id: string, props: MachineApiUserProps) {
    super(scope, id, bind('MachineApiUser', MACHINE_API, props));
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}

/** The IAM role of OpenShift's machine API. It launches, tags and terminates the machines of one cluster. */
export class MachineApiRole extends OperatorRole {
  constructor(scope: Construct, id: string, props: MachineApiRoleProps) {
    super(scope, id, bind('MachineApiRole', MACHINE_API, props));
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}
