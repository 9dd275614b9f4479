import type { IFileSystemRef } from 'aws-cdk-lib/aws-efs';
import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `EfsCsiDriverRole`. */
export interface EfsCsiDriverRoleProps extends RoleOptions {
  /**
   * The value of the tag `efs.csi.aws.com/cluster-name`, which `helmValues` makes the driver write on its access points.
   *
   * Tag existing access points before you switch to this role, or the driver cannot delete them.
   */
  readonly clusterName: string;

  /** The file systems that storage classes name. */
  readonly fileSystems: IFileSystemRef[];

  /** Who may use the role. Its usual service account is `efs-csi-controller-sa` in `kube-system`. */
  readonly identity: Identity;

  /**
   * Whether the controller deletes a released volume's directory, for which it mounts the whole file system as root.
   *
   * @default false
   */
  readonly deleteAccessPointRootDir?: boolean;

  /**
   * Whether to do without the cluster's tag, which the EKS managed add-on cannot write.
   *
   * The driver still creates access points only on `fileSystems`, but it can delete those of other clusters that have no such tag.
   *
   * @default false
   */
  readonly scopeByFileSystemOnly?: boolean;

  /**
   * The roles that provisioners' secrets name in `awsRoleArn`, for file systems of other accounts.
   *
   * @default - none
   */
  readonly assumableRoles?: IRoleRef[];
}
