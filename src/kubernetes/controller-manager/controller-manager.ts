import { Construct } from 'constructs';
import { controllerManagerPermissions } from './permissions';
import { ControllerManagerRoleProps } from './props';
import { ComponentRole } from '../../identity/component-role';
import { Identity } from '../../identity/identity';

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
