import type { IVPCRef } from 'aws-cdk-lib/aws-ec2';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `VpcCniRole`. */
export interface VpcCniRoleProps extends RoleOptions {
  /** The `NAME` in the `kubernetes.io/cluster/NAME` tag of the nodes. If the CNI has another `CLUSTER_NAME`, its calls are refused. */
  readonly clusterName: string;

  /** The VPC of the nodes and the pods, which another account may have shared. */
  readonly vpc: IVPCRef;

  /** Who may use the role. Its usual service account is `aws-node` in `kube-system`. */
  readonly identity: Identity;

  /**
   * Whether the network policy agent sends its logs to the cluster's log group in CloudWatch.
   *
   * @default false
   */
  readonly networkPolicyLogs?: boolean;
}
