import { Stack } from 'aws-cdk-lib';
import type { IBucketRef } from 'aws-cdk-lib/aws-s3';
import { VeleroRoleProps } from './props';
import { knownPartitionOf } from '../../permissions/place';
import { knownRegionOf } from '../common/buckets';
import { withoutFinalSlash } from '../common/prefixes';

const LOCATION = { name: 'default', provider: 'aws' };

/** The chart's values for where backups and snapshots go. */
export function locationValues(stack: Stack, { bucket, prefix, encryptionKey, volumeSnapshots = true }: VeleroRoleProps): object {
  const region = regionOf(stack, bucket);
  // This list replaces the user's own, whose kmsKeyId would otherwise be lost.
  const config = { ...region && { region }, ...encryptionKey && { kmsKeyId: encryptionKey.keyRef.keyArn } };
  return {
    backupStorageLocation: [{
      ...LOCATION,
      bucket: bucket.bucketRef.bucketName,
      ...prefix && { prefix: withoutFinalSlash(prefix) },
      ...Object.keys(config).length > 0 && { config },
    }],
    ...volumeSnapshots && { volumeSnapshotLocation: [{ ...LOCATION, config: { region: stack.region } }] },
  };
}

/** The plugin looks up a region that it is not given. It asks in us-east-1, which works only in the commercial partition. */
function regionOf(stack: Stack, bucket: IBucketRef): string | undefined {
  return knownRegionOf(bucket, stack.region) ?? ((knownPartitionOf(stack) ?? 'aws') === 'aws' ? undefined : stack.region);
}
