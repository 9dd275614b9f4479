import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { IBucketRef } from 'aws-cdk-lib/aws-s3';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `VeleroRole`. */
export interface VeleroRoleProps extends RoleOptions {
  /**
   * The `NAME` in the `kubernetes.io/cluster/NAME=owned` tag of the cluster's volumes.
   *
   * The EBS CSI driver writes that tag. Put it on older volumes and their snapshots before you switch to this role.
   */
  readonly clusterName: string;

  /** The bucket of the backup storage location, in any region or account. */
  readonly bucket: IBucketRef;

  /** Who may use the role. Its usual service account is `velero-server` in `velero`. */
  readonly identity: Identity;

  /**
   * The location's folder in the bucket, such as `alpha`.
   *
   * @default - the whole bucket
   */
  readonly prefix?: string;

  /**
   * Whether the plugin takes and restores EBS snapshots itself. Turn it off if you use only CSI snapshots or file system backups.
   *
   * @default true
   */
  readonly volumeSnapshots?: boolean;

  /**
   * The customer keys that encrypt volumes and snapshots. Include the account's default EBS key, if that is a customer key.
   *
   * The EBS CSI driver's role needs the same keys, to attach a restored volume.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * The customer key that encrypts the backups: the location's `kmsKeyId`, or the bucket's default key. `helmValues` sets it as `kmsKeyId`.
   *
   * @default - no use of KMS, which suffices for S3 managed keys and the AWS managed key
   */
  readonly encryptionKey?: IKeyRef;

  /**
   * Other clusters of this account and region whose snapshots it may restore, but not delete.
   *
   * Grant it the reading of their backups yourself.
   *
   * @default - none
   */
  readonly sourceClusterNames?: string[];
}
