import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { CLUSTER_NAME_TAG, efsCsiPermissions } from './permissions';
import { EfsCsiDriverRoleProps } from './props';
import { IHelmChartRole, IManagedAddonRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { PropError } from '../../private/prop-error';

const NAMESPACE = 'kube-system';
const SERVICE_ACCOUNT = 'efs-csi-controller-sa';

/** The role of the EFS CSI driver's controller. It creates access points on the given file systems, and deletes those of one cluster. */
export class EfsCsiDriverRole extends ServiceAccountRole implements IHelmChartRole, IManagedAddonRole {
  /** Values for the `aws-efs-csi-driver` chart. Without `controller.tags`, the role can create no access point. */
  public readonly helmValues: Record<string, any>;

  private readonly clusterTags?: object;
  private readonly controllerValues?: object;

  constructor(scope: Construct, id: string, props: EfsCsiDriverRoleProps) {
    super(scope, id, {
      construct: 'EfsCsiDriverRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: efsCsiPermissions(context, props),
        workload: { namespace: NAMESPACE, serviceAccountNames: [SERVICE_ACCOUNT] },
      }),
    });
    this.clusterTags = props.scopeByFileSystemOnly ? undefined : { [CLUSTER_NAME_TAG]: props.clusterName };
    this.controllerValues = props.deleteAccessPointRootDir ? { deleteAccessPointRootDir: true } : undefined;
    this.helmValues = {
      controller: { ...this.clusterTags && { tags: this.clusterTags }, ...this.controllerValues, ...this._serviceAccountValues() },
    };
  }

  /**
   * The props of the `aws-efs-csi-driver` add-on. Make the add-on depend on this construct, so that its pods start with credentials.
   *
   * This needs `scopeByFileSystemOnly`, because the add-on rejects `controller.tags`.
   *
   * @param cluster the cluster that gets the add-on
   */
  public addonProps(cluster: IClusterRef): CfnAddonProps {
    if (this.clusterTags) {
      throw new PropError(
        this,
        'scopeByFileSystemOnly',
        `is not set, and the add-on aws-efs-csi-driver cannot write ${CLUSTER_NAME_TAG}, so every new claim would be refused`,
        'Set it to true, or install the Helm chart with helmValues.',
      );
    }
    return this._addonProps(cluster, {
      addonName: 'aws-efs-csi-driver',
      namespace: NAMESPACE,
      serviceAccountName: SERVICE_ACCOUNT,
      configuration: this.controllerValues && { controller: this.controllerValues },
    });
  }
}
