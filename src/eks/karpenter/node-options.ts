import type { IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { IRepositoryRef } from 'aws-cdk-lib/aws-ecr';

/** What the nodes that Karpenter launches may do. */
export interface KarpenterNodeOptions {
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
   * Whether Session Manager may open a shell on the node. Unlike AWS's managed policy, this reads no SSM parameter.
   *
   * @default false
   */
  readonly sessionManager?: boolean;
}
