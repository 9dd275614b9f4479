import type { IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { IRepositoryRef } from 'aws-cdk-lib/aws-ecr';
import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import { RoleOptions } from '../../identity/options';

/** Properties of `KarpenterNodeRole`. */
export interface KarpenterNodeRoleProps extends RoleOptions {
  /** The cluster that the nodes join: one from `aws-eks` or `aws-eks-v2`, or an imported one. */
  readonly cluster: IClusterRef;

  /**
   * The name that you gave `cluster`, as a literal, which keeps the policies visible to `cdk diff`.
   *
   * @default - the name of `cluster`, which for one of this app is known only at deploy time
   */
  readonly clusterName?: string;

  /**
   * Whether to create an instance profile. Karpenter needs one before 0.32, and later where it must not, or cannot, call IAM.
   *
   * @default false
   */
  readonly createInstanceProfile?: boolean;

  /**
   * Whether to create the access entry that lets the nodes join. Without it, map the role in the `aws-auth` ConfigMap.
   *
   * @default true
   */
  readonly createAccessEntry?: boolean;

  /**
   * Whether the access entry is for Windows nodes. A role serves either Linux or Windows.
   *
   * @default false
   */
  readonly windows?: boolean;

  /**
   * Whether the VPC CNI may manage network interfaces with this role. Turn it off when `aws-node` has its own role, or with another CNI.
   *
   * @default true
   */
  readonly vpcCni?: boolean;

  /**
   * The only VPC in which the VPC CNI may work.
   *
   * @default - any VPC in the region
   */
  readonly vpc?: IVPCRef;

  /**
   * Whether the kubelet may pull images from ECR, where EKS keeps those of its add-ons.
   *
   * @default true
   */
  readonly ecrPull?: boolean;

  /**
   * The only repositories to pull from. Include those of AWS's images that your nodes run.
   *
   * @default - any repository that admits this account
   */
  readonly ecrRepositories?: IRepositoryRef[];

  /**
   * The repository prefixes of this account's pull-through cache rules, such as `docker-hub`. The first pull of an image creates its
   * repository, and is refused without this.
   *
   * @default - only repositories that exist already
   */
  readonly ecrCachePrefixes?: string[];

  /**
   * Whether Session Manager may open a shell on the node. Unlike AWS's managed policy, this reads no SSM parameter.
   *
   * @default false
   */
  readonly sessionManager?: boolean;
}
