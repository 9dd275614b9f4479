import { MountpointS3CsiDriverRoleProps } from './props';
import { kms, s3 } from '../../permissions/actions';
import { Context } from '../../permissions/context';
import { arnFormat, Format } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { Grant, unlessGiven, whenGiven, whenOn } from '../../permissions/statement';
import { Folders, knownRegionOf, listFolders, onObjects, readBucketArn, readKeyPrefix } from '../common/buckets';
import { useKeys } from '../common/keys';
import { placeOf } from '../common/place';

const DIRECTORY_BUCKET_ARN: Format = arnFormat('s3express', 'bucket/', 'directory bucket', 124);

/** The permissions of Mountpoint, which the CSI driver runs for each volume. */
export function mountpointPermissions(context: Context, props: MountpointS3CsiDriverRoleProps): PermissionSet {
  const { env, inputs } = context;
  const buckets = inputs.list('buckets', props.buckets, (prop, bucket) => readBucketArn(inputs, prop, bucket));
  const directoryBuckets = inputs.list('directoryBuckets', props.directoryBuckets, (prop, bucket) =>
    inputs.text(prop, bucket?.directoryBucketRef?.directoryBucketArn, DIRECTORY_BUCKET_ARN));
  const given = inputs.notEmpty('prefixes', props.prefixes, 'List at least one, or leave it out to open the whole of each bucket.');
  const prefixes = inputs.list('prefixes', given, (prop, prefix) => readKeyPrefix(inputs, prop, prefix));
  const readOnly = inputs.flag('readOnly', props.readOnly);
  const allowDelete = inputs.flag('allowDelete', props.allowDelete);
  if (buckets.length + directoryBuckets.length === 0) {
    inputs.fail('buckets', 'lists nothing, and nor does directoryBuckets', 'Give at least one of them.');
  }
  if (buckets.length === 0 && prefixes.length > 0) {
    inputs.fail('prefixes', 'is given without buckets, and a session covers the whole of a directory bucket', 'Remove it.');
  }
  if (readOnly && allowDelete) {
    inputs.fail('allowDelete', 'is true, and so is readOnly', 'Remove one of them.');
  }

  const regions = [
    ...props.buckets?.map((bucket) => knownRegionOf(bucket, env.region)) ?? [],
    ...props.directoryBuckets?.map((bucket) => placeOf(env, bucket, bucket.directoryBucketRef.directoryBucketArn).region) ?? [],
  ];
  const throughS3 = (action: string, reason: string): Grant[] =>
    useKeys(context, 'encryptionKeys', props.encryptionKeys, { actions: kms(action), services: ['s3'], regions, reason });
  return permissionSet(env, {
    policies: {
      BucketPolicy: whenGiven('buckets', buckets, (bucketArns) => useFolders({ bucketArns, prefixes }, readOnly, allowDelete)),
      KeyPolicy: whenOn('buckets', buckets.length > 0, [
        ...throughS3('Decrypt', 'S3 decrypts with the rights of the caller, for a read and for a write in parts.'),
        ...unlessGiven('readOnly', readOnly, throughS3('GenerateDataKey', 'S3 encrypts a new object with the rights of the caller.')),
      ]),
      DirectoryBucketPolicy: whenGiven('directoryBuckets', directoryBuckets, (resources) => [
        // The mode of a session stays open, because a read-only volume still writes to its cache.
        {
          actions: ['s3express:CreateSession'],
          resources,
          reason: 'Mountpoint opens a session on a directory bucket that it mounts, or that it uses as a cache.',
          risk: 'A session can read, write and delete in the whole bucket, whatever prefixes, readOnly and allowDelete say.',
        },
        ...useKeys(context, 'encryptionKeys', props.encryptionKeys, {
          actions: kms('Decrypt', 'GenerateDataKey'),
          // Nothing shows which of the two names KMS sees.
          services: ['s3', 's3express'],
          regions,
          reason: 'A session on an encrypted directory bucket gets its data key with the rights of the caller.',
        }),
      ]),
    },
  });
}

/** The first listing has no delimiter and asks for no keys, so only its prefix is tested. */
function useFolders(folders: Folders, readOnly: boolean, allowDelete: boolean): Grant[] {
  return [
    listFolders(folders, 'Mountpoint lists its prefix to mount it, and again for each lookup and each directory.'),
    onObjects(folders, s3('GetObject'), 'Mountpoint looks up and reads files.'),
    ...unlessGiven('readOnly', readOnly, [onObjects(folders, s3('AbortMultipartUpload', 'PutObject'), 'Mountpoint uploads a new or overwritten file in parts.')]),
    ...whenOn('allowDelete', allowDelete, [onObjects(folders, s3('DeleteObject'), 'A volume with the allow-delete option deletes files.')]),
  ];
}
