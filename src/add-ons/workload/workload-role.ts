import { Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { Permission } from './permission';
import { workloadPermissions } from './permissions';
import { falseBounds } from './wildcards';
import { Workload } from '../../identity/component';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { Grant } from '../../permissions/statement';

/** Properties of `WorkloadRole`. */
export interface WorkloadRoleProps extends RoleOptions {
  /** Who may use the role. */
  readonly identity: Identity;

  /** What the controller may do, from the factories of `Permission`. */
  readonly permissions: Permission[];

  /**
   * The namespace of the controller's service accounts. IRSA and Pod Identity need it, here or in their own options.
   *
   * @default - the one that `identity` names
   */
  readonly namespace?: string;

  /**
   * The exact names of the controller's service accounts. Give them together with `namespace`.
   *
   * @default - those that `identity` names
   */
  readonly serviceAccountNames?: string[];
}

/**
 * The role of your own controller, or of one that this library has no construct for.
 *
 * Its statements carry their reasons into `report`, `diff`, `explain` and `preflight`. It acknowledges a wildcard only if AWS cannot scope
 * the action, or if a tag, a condition or a name bounds it, and it never acknowledges a finding of `LeastPrivilegeChecks`.
 */
export class WorkloadRole extends ServiceAccountRole {
  constructor(scope: Construct, id: string, props: WorkloadRoleProps) {
    const grants: Grant[] = [];
    super(scope, id, {
      construct: 'WorkloadRole',
      identity: props.identity,
      options: props,
      component: (context) => {
        const permissions = workloadPermissions(context, props.permissions);
        grants.push(...Object.values(permissions.policies).flat());
        return { permissions, workload: workloadOf(context.inputs, props) };
      },
    });
    this.node.addValidation({ validate: () => falseBounds(Stack.of(this), grants) });
  }
}

function workloadOf(inputs: Inputs, { namespace, serviceAccountNames }: WorkloadRoleProps): Workload | undefined {
  if (namespace === undefined && serviceAccountNames === undefined) {
    return undefined;
  }
  const names = inputs.required('serviceAccountNames', serviceAccountNames, 'the service accounts, together with namespace');
  return {
    namespace: inputs.text('namespace', namespace, FORMATS.namespace),
    serviceAccountNames: inputs.texts('serviceAccountNames', inputs.notEmpty('serviceAccountNames', names, 'Name at least one.'), FORMATS.serviceAccountName),
  };
}
