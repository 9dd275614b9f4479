import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { ComponentRole } from '../../identity/component-role';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';
import { EbsCsiFeatures } from '../../kubernetes/ebs-csi/options';
import { ebsCsiPermissions } from '../../kubernetes/ebs-csi/permissions';
import { FORMATS } from '../../permissions/formats';
import { serviceAccountValues } from '../service-account-values';
import { volumeKeyPolicyStatements } from '../volume-key-policy';

/** Properties of `EbsCsiDriverRole`. */
export interface EbsCsiDriverRoleProps extends EbsCsiFeatures, RoleOptions {
  /** The `NAME` in the `kubernetes.io/cluster/NAME` tag of the nodes. On EKS, that is the cluster's name. */
  readonly clusterName: string;

  /** Who may use the role. Its usual service account is `ebs-csi-controller-sa` in `kube-system`. */
  readonly identity: Identity;
}

/** The role of the EBS CSI driver's controller. It manages one cluster's volumes and snapshots, and attaches them to that cluster's nodes. */
export class EbsCsiDriverRole extends ComponentRole {
  /** Values for the `aws-ebs-csi-driver` chart. Without `controller.k8sTagClusterId`, the role can create no volume. */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: EbsCsiDriverRoleProps) {
    super(scope, id, {
      construct: 'EbsCsiDriverRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: ebsCsiPermissions(context, context.inputs.text('clusterName', props.clusterName, FORMATS.clusterName), props),
        workload: { namespace: 'kube-system', serviceAccountNames: ['ebs-csi-controller-sa'] },
      }),
    });
    this.helmValues = { controller: { k8sTagClusterId: props.clusterName, ...serviceAccountValues(this._identity) } };
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this, this.role);
  }
}
