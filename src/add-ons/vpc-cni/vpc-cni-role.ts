import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { vpcCniPermissions } from './permissions';
import { VpcCniRoleProps } from './props';
import { IHelmChartRole, IManagedAddonRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';

const NAMESPACE = 'kube-system';
const SERVICE_ACCOUNT = 'aws-node';

/** The role of the Amazon VPC CNI. It manages network interfaces in one VPC, and attaches them to one cluster's nodes. */
export class VpcCniRole extends ServiceAccountRole implements IHelmChartRole, IManagedAddonRole {
  /**
   * Values for the `aws-vpc-cni` chart. `env.CLUSTER_NAME` makes the CNI tag its interfaces, which keeps other clusters' roles out of them.
   */
  public readonly helmValues: Record<string, any>;

  private readonly clusterName: string;
  private readonly agentValues?: object;

  constructor(scope: Construct, id: string, props: VpcCniRoleProps) {
    super(scope, id, {
      construct: 'VpcCniRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: vpcCniPermissions(context, props),
        workload: { namespace: NAMESPACE, serviceAccountNames: [SERVICE_ACCOUNT] },
      }),
    });
    this.clusterName = props.clusterName;
    this.agentValues = props.networkPolicyLogs ? { nodeAgent: { enableCloudWatchLogs: 'true' } } : undefined;
    this.helmValues = { env: { CLUSTER_NAME: props.clusterName }, ...structuredClone(this.agentValues), ...this._serviceAccountValues() };
  }

  /**
   * The props of the `vpc-cni` add-on. Make the add-on depend on this construct, so that its pods start with credentials.
   *
   * They leave out `env.CLUSTER_NAME`, which the add-on rejects. The role works with or without it.
   *
   * @param cluster the cluster that gets the add-on
   */
  public addonProps(cluster: IClusterRef): CfnAddonProps {
    const { clusterName, agentValues: configuration } = this;
    return this._addonProps(cluster, { addonName: 'vpc-cni', namespace: NAMESPACE, serviceAccountName: SERVICE_ACCOUNT, clusterName, configuration });
  }
}
