import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { ClusterApiControllerOptions } from './options';
import { clusterApiPermissions } from './permissions';
import { ComponentDefinition } from '../../identity/component';
import { ComponentUser } from '../../identity/component-user';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';
import { CONTROLLER_WORKLOAD } from '../workload';

/** Properties of `ClusterApiControllerUser`. */
export interface ClusterApiControllerUserProps extends ClusterApiControllerOptions, UserOptions {}

/** Properties of `ClusterApiControllerRole`. */
export interface ClusterApiControllerRoleProps extends ClusterApiControllerOptions, RoleOptions {
  /**
   * Who may use the role: the `workloadIdentity` of a `ClusterApiManagementRole`, or the controller's pods themselves.
   *
   * Their usual service account is `capa-controller-manager` in `capa-system`.
   */
  readonly identity: Identity;
}

/** The IAM user of Cluster API Provider AWS, for a management cluster outside AWS such as kind. It manages one workload cluster. */
export class ClusterApiControllerUser extends ComponentUser {
  constructor(scope: Construct, id: string, props: ClusterApiControllerUserProps) {
    super(scope, id, { construct: 'ClusterApiControllerUser', options: props, component: controller(props) });
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}

/**
 * The IAM role of Cluster API Provider AWS, 2.6 or later. It builds, runs and deletes one workload cluster.
 *
 * It is confined by the controller's own ownership tag, which it cannot put on another cluster's resources.
 */
export class ClusterApiControllerRole extends ServiceAccountRole {
  constructor(scope: Construct, id: string, props: ClusterApiControllerRoleProps) {
    super(scope, id, { construct: 'ClusterApiControllerRole', identity: props.identity, options: props, component: controller(props) });
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}

function controller(options: ClusterApiControllerOptions): ComponentDefinition {
  return (context) => ({ permissions: clusterApiPermissions(context, options), workload: CONTROLLER_WORKLOAD });
}
