import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { mountpointPermissions } from './permissions';
import { MountpointS3CsiDriverRoleProps } from './props';
import { IHelmChartRole, IManagedAddonRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';

const NAMESPACE = 'kube-system';
const SERVICE_ACCOUNT = 's3-csi-driver-sa';

/**
 * The role of the Mountpoint for Amazon S3 CSI driver, which every volume of the cluster shares.
 *
 * For a volume with `authenticationSource: pod`, give `identity` the service account of that volume's pods.
 */
export class MountpointS3CsiDriverRole extends ServiceAccountRole implements IHelmChartRole, IManagedAddonRole {
  /** Values for the `aws-mountpoint-s3-csi-driver` chart. They only set the service account of the node pods. */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: MountpointS3CsiDriverRoleProps) {
    super(scope, id, {
      construct: 'MountpointS3CsiDriverRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: mountpointPermissions(context, props),
        workload: { namespace: NAMESPACE, serviceAccountNames: [SERVICE_ACCOUNT] },
      }),
    });
    this.helmValues = { node: this._serviceAccountValues() };
  }

  /**
   * The props of the `aws-mountpoint-s3-csi-driver` add-on. Make the add-on depend on this construct, so that its pods start with
   * credentials.
   *
   * @param cluster the cluster that gets the add-on
   */
  public addonProps(cluster: IClusterRef): CfnAddonProps {
    return this._addonProps(cluster, { addonName: 'aws-mountpoint-s3-csi-driver', namespace: NAMESPACE, serviceAccountName: SERVICE_ACCOUNT });
  }
}
