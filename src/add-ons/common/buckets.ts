import { Resource } from 'aws-cdk-lib';
import type { IBucketRef } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { readFolder } from './prefixes';
import { s3 } from '../../permissions/actions';
import { condition } from '../../permissions/conditions';
import { Format, FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { bounded } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

const KEY_PREFIX: Format = {
  description: 'a folder in a bucket, such as alpha/: up to 255 letters, digits and +=,.@:_- between single slashes, with no slash first',
  pattern: /^[\w+=,.@:-]+(\/[\w+=,.@:-]+)*\/?$/,
  longest: 255,
};

/** Folders that each of some buckets has. No folder means the whole of each bucket. */
export interface Folders {
  readonly bucketArns: readonly string[];
  /** Each ends in a slash. */
  readonly prefixes: readonly string[];
}

export function readBucketArn(inputs: Inputs, prop: string, bucket: IBucketRef): string {
  return inputs.text(prop, bucket?.bucketRef?.bucketArn, FORMATS.bucketArn);
}

/** A bucket that is imported by name has the stack's region wherever it really is, so its region is unknown. */
export function knownRegionOf(bucket: IBucketRef, stackRegion: string): string | undefined {
  const region = bucket.env?.region ?? stackRegion;
  return region !== stackRegion || (Construct.isConstruct(bucket) && Resource.isOwnedResource(bucket)) ? region : undefined;
}

export function readKeyPrefix(inputs: Inputs, prop: string, prefix: string): string {
  return readFolder(inputs, prop, prefix, KEY_PREFIX);
}

// Neither grant tests the region or the account: backups and data sets are often elsewhere, and a bucket's ARN does not say where.

export function listFolders({ bucketArns, prefixes }: Folders, reason: string): Grant {
  const conditions = prefixes.length > 0 ? condition('StringLike', 's3:prefix', prefixes.map((prefix) => `${prefix}*`)) : undefined;
  return { actions: s3('ListBucket'), resources: bucketArns, conditions, reason };
}

export function onObjects({ bucketArns, prefixes }: Folders, actions: readonly string[], reason: string): Grant {
  const resources = bucketArns.flatMap((arn) => (prefixes.length > 0 ? prefixes : ['']).map((prefix) => `${arn}/${prefix}*`));
  return bounded({ actions, resources, reason });
}
