import { Construct } from 'constructs';
import { MachineApiOptions } from './options';
import { machineApiPermissions } from './permissions';
import { ComponentDefinition } from '../../identity/component';
import { ComponentRole } from '../../identity/component-role';
import { ComponentUser } from '../../identity/component-user';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';

/** Properties of `MachineApiUser`. */
export interface MachineApiUserProps extends MachineApiOptions, UserOptions {}

/** Properties of `MachineApiRole`. */
export interface MachineApiRoleProps extends MachineApiOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's machine API. It launches, tags and terminates the machines of one cluster. */
export class MachineApiUser extends ComponentUser {
  constructor(scope: Construct, id: string, props: MachineApiUserProps) {
    super(scope, id, { construct: 'MachineApiUser', options: props, component: machineApi(props) });
  }
}

/** The IAM role of OpenShift's machine API. It launches, tags and terminates the machines of one cluster. */
export class MachineApiRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: MachineApiRoleProps) {
    super(scope, id, { construct: 'MachineApiRole', identity: props.identity, options: props, component: machineApi(props) });
  }
}

function machineApi(options: MachineApiOptions): ComponentDefinition {
  return (context) => ({
    permissions: machineApiPermissions(context, options),
    workload: { namespace: 'openshift-machine-api', serviceAccountNames: ['machine-api-controllers'], audiences: ['openshift'] },
  });
}
