import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { Identity } from '../../identity/identity';
import { IHelmChartRole, IManagedAddonRole } from '../../identity/interfaces';
import { RoleOptions } from '../../identity/options';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';
import { EbsCsiFeatures } from '../../kubernetes/ebs-csi/options';
import { ebsCsiPermissions } from '../../kubernetes/ebs-csi/permissions';
import { FORMATS } from '../../permissions/formats';

const NAMESPACE = 'kube-system';
const SERVICE_ACCOUNT = 'ebs-csi-controller-sa';

/** Properties of `EbsCsiDriverRole`. */
export interface EbsCsiDriverRoleProps extends EbsCsiFeatures, RoleOptions {
  /** The `NAME` in the `kubernetes.io/cluster/NAME` tag of the nodes. On EKS, that is the cluster's name. */
  readonly clusterName: string;

  /** Who may use the role. Its usual service account is `ebs-csi-controller-sa` in `kube-system`. */
  readonly identity: Identity;
}

/** The role of the EBS CSI driver's controller. It manages one cluster's volumes and snapshots, and attaches them to that cluster's nodes. */
export class EbsCsiDriverRole extends ServiceAccountRole implements IHelmChartRole, IManagedAddonRole {
  /** Values for the `aws-ebs-csi-driver` chart. Without `controller.k8sTagClusterId`, the role can create no volume. */
  public readonly helmValues: Record<string, any>;

  private readonly clusterName: string;

  constructor(scope: Construct, id: string, props: EbsCsiDriverRoleProps) {
    super(scope, id, {
      construct: 'EbsCsiDriverRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: ebsCsiPermissions(context, context.inputs.text('clusterName', props.clusterName, FORMATS.clusterName), props),
        workload: { namespace: NAMESPACE, serviceAccountNames: [SERVICE_ACCOUNT] },
      }),
    });
    this.clusterName = props.clusterName;
    this.helmValues = { controller: { k8sTagClusterId: props.clusterName, ...this._serviceAccountValues() } };
  }

  /**
   * The props of the `aws-ebs-csi-driver` add-on. Make the add-on depend on this construct, so that its pods start with credentials.
   *
   * They have no configuration values: EKS gives the driver the cluster's name itself, and rejects `helmValues`.
   *
   * @param cluster the cluster that gets the add-on
   */
  public addonProps(cluster: IClusterRef): CfnAddonProps {
    const { clusterName } = this;
    return this._addonProps(cluster, { addonName: 'aws-ebs-csi-driver', namespace: NAMESPACE, serviceAccountName: SERVICE_ACCOUNT, clusterName });
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}
