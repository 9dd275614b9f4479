import { Construct } from 'constructs';
import { ControllerManagerOptions } from './options';
import { controllerManagerPermissions } from './permissions';
import { ComponentRole } from '../../identity/component-role';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `ControllerManagerRole`. */
export interface ControllerManagerRoleProps extends ControllerManagerOptions, RoleOptions {
  /**
   * Who may use the role. Its usual service account is `cloud-controller-manager` in `kube-system`.
   *
   * @default Identity.ec2()
   */
  readonly identity?: Identity;
}

/**
 * The role and instance profile of a control-plane node that runs the AWS cloud controller manager, v1.23 or later.
 *
 * It changes only resources that carry one cluster's tag, and cannot put that tag on anything that already exists.
 *
 * Before you switch a running cluster, put `kubernetes.io/cluster/NAME` on the nodes' security groups, the route table and any volume
 * made by hand: the older tag `KubernetesCluster` does not count. Listeners made before v1.23 need the tags of their load balancer.
 */
export class ControllerManagerRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: ControllerManagerRoleProps) {
    super(scope, id, {
      construct: 'ControllerManagerRole',
      identity: props.identity ?? Identity.ec2(),
      options: props,
      component: (context) => ({
        permissions: controllerManagerPermissions(context, props),
        workload: { namespace: 'kube-system', serviceAccountNames: ['cloud-controller-manager'] },
      }),
    });
  }
}
