import { Stack } from 'aws-cdk-lib';
import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { locationValues } from './locations';
import { veleroPermissions } from './permissions';
import { VeleroRoleProps } from './props';
import { IHelmChartRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';

/** The role of Velero with the AWS plugin. It keeps backups in one bucket, and takes and restores snapshots of one cluster's volumes. */
export class VeleroRole extends ServiceAccountRole implements IHelmChartRole {
  /**
   * Values for the `velero` chart: the storage and snapshot locations, and the cluster that owns restored volumes. Add the plugin's
   * `initContainers` yourself.
   */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: VeleroRoleProps) {
    super(scope, id, {
      construct: 'VeleroRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: veleroPermissions(context, props),
        workload: { namespace: 'velero', serviceAccountNames: ['velero-server'] },
      }),
    });
    const { serviceAccount } = this._serviceAccountValues();
    this.helmValues = {
      credentials: { useSecret: false },
      configuration: { ...locationValues(Stack.of(this), props), extraEnvVars: [{ name: 'AWS_CLUSTER_NAME', value: props.clusterName }] },
      ...props.volumeSnapshots === false && { snapshotsEnabled: false },
      ...serviceAccount ? { serviceAccount: { server: serviceAccount } } : {},
    };
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}
