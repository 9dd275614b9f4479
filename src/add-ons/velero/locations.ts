import { Resource, Stack } from 'aws-cdk-lib';
import type { IBucketRef } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { VeleroRoleProps } from './props';
import { knownPartitionOf } from '../../permissions/place';
import { withoutFinalSlash } from '../shared/prefixes';

const LOCATION = { name: 'default', provider: 'aws' };

/** The chart's values for where backups and snapshots go. */
export function locationValues(stack: Stack, { bucket, prefix, volumeSnapshots = true }: VeleroRoleProps): object {
  const region = regionOf(stack, bucket);
  return {
    backupStorageLocation: [{
      ...LOCATION,
      bucket: bucket.bucketRef.bucketName,
      ...prefix && { prefix: withoutFinalSlash(prefix) },
      ...region && { config: { region } },
    }],
    ...volumeSnapshots && { volumeSnapshotLocation: [{ ...LOCATION, config: { region: stack.region } }] },
  };
}

/**
 * A bucket that is imported by name has the stack's region wherever it really is, so the plugin is left to look that up.
 * It asks in us-east-1, which works only in the commercial partition.
 */
function regionOf(stack: Stack, bucket: IBucketRef): string | undefined {
  const region = bucket.env?.region ?? stack.region;
  const isKnown = region !== stack.region || (Construct.isConstruct(bucket) && Resource.isOwnedResource(bucket));
  return isKnown || (knownPartitionOf(stack) ?? 'aws') !== 'aws' ? region : undefined;
}
