import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import type { IBucketRef } from 'aws-cdk-lib/aws-s3';
import { InfrastructureOptions } from '../options';

/** What the image registry may do, as a user or as a role. */
export interface ImageRegistryOptions extends InfrastructureOptions, ImageRegistryFeatures {}

/** Where the image registry keeps its images. */
export interface ImageRegistryFeatures {
  /**
   * A bucket that you manage. The registry can then store images in it, and can neither create nor delete a bucket.
   *
   * Name it in the operator's `spec.storage.s3.bucket`.
   *
   * @default - the operator creates its own bucket, named after the infrastructure ID and the region
   */
  readonly bucket?: IBucketRef;

  /**
   * The key that encrypts the images: the operator's `spec.storage.s3.keyID`, or the default key of your bucket.
   *
   * @default - the key of `bucket` if the CDK knows it, otherwise no use of KMS
   */
  readonly encryptionKey?: IKeyRef;
}
