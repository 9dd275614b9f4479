import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { IBucketRef } from 'aws-cdk-lib/aws-s3';
import type { IDirectoryBucketRef } from 'aws-cdk-lib/aws-s3express';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `MountpointS3CsiDriverRole`. */
export interface MountpointS3CsiDriverRoleProps extends RoleOptions {
  /** Who may use the role. Its usual service account is `s3-csi-driver-sa` in `kube-system`. */
  readonly identity: Identity;

  /**
   * The general purpose buckets that volumes mount. Give this or `directoryBuckets`.
   *
   * @default - none
   */
  readonly buckets?: IBucketRef[];

  /**
   * The directory buckets that volumes mount or use as a cache. `prefixes`, `readOnly` and `allowDelete` do not limit them.
   *
   * @default - none
   */
  readonly directoryBuckets?: IDirectoryBucketRef[];

  /**
   * The folders of each bucket that volumes may mount, such as `alpha/`. A final slash is added if it is missing.
   *
   * Every volume then needs the `prefix` mount option.
   *
   * @default - the whole of each bucket
   */
  readonly prefixes?: string[];

  /**
   * Whether volumes may only read.
   *
   * @default false
   */
  readonly readOnly?: boolean;

  /**
   * Whether volumes with the `allow-delete` option may delete files.
   *
   * @default false
   */
  readonly allowDelete?: boolean;

  /**
   * The customer keys that encrypt the objects, including a bucket's default key.
   *
   * @default - no use of KMS, which suffices for S3 managed keys and the AWS managed key
   */
  readonly encryptionKeys?: IKeyRef[];
}
