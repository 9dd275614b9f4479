import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { controllerManagerPermissions } from './permissions';
import { ControllerManagerRoleProps } from './props';
import { Identity } from '../../identity/identity';
import { IHelmChartRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';

/**
 * The role and instance profile of a control-plane node that runs the AWS cloud controller manager, v1.23 or later.
 *
 * It changes only resources that carry one cluster's tag, and cannot put that tag on anything that already exists.
 *
 * Before you switch a running cluster, put `kubernetes.io/cluster/NAME` on the nodes' security groups, the route table and any volume
 * made by hand: the older tag `KubernetesCluster` does not count. Listeners made before v1.23 need the tags of their load balancer.
 */
export class ControllerManagerRole extends ServiceAccountRole implements IHelmChartRole {
  /** Values for the `aws-cloud-controller-manager` chart. It takes no annotations, so with IRSA add `serviceAccountAnnotations` yourself. */
  public readonly helmValues: Record<string, any>;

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
    this.helmValues = this.namespace ? { namespace: this.namespace, serviceAccountName: this.serviceAccountNames[0] } : {};
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}
