import type { IRepositoryRef } from 'aws-cdk-lib/aws-ecr';

/** What the software on any node may do, be it a worker or part of the control plane. */
export interface NodeFeatures {
  /**
   * Whether the kubelet may pull images from ECR.
   *
   * Without `ecrRepositories` that means any repository that admits this account, because AWS's own images live in AWS's accounts.
   *
   * @default - true if `ecrRepositories` or `ecrCachePrefixes` is given, otherwise false
   */
  readonly ecrPull?: boolean;

  /**
   * The only repositories to pull from. Include those of AWS's images that your nodes run.
   *
   * @default - any repository, if `ecrPull` is on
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

  /**
   * Whether the node may read and delete the bootstrap secret that Cluster API leaves for it. This needs `clusterName`.
   *
   * @default false
   */
  readonly clusterApiBootstrap?: boolean;
}
