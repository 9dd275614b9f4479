import { VeleroRoleProps } from './props';
import { ec2, kms, s3 } from '../../permissions/actions';
import { allOf, requestTag, resourceTag } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { PermissionSet, permissionSet, Warning } from '../../permissions/permission-set';
import { bounded, createTagged, regionalReads, useVolumeKeys } from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';
import { clusterTag, OWNED } from '../../permissions/tags';
import { knownRegionOf, listFolders, onObjects, readBucketArn, readKeyPrefix } from '../common/buckets';
import { useKey } from '../common/keys';

/** Tells Velero's snapshots from the EBS CSI driver's, which have the cluster's tag too. */
const BACKUP_TAG = 'velero.io/backup';

/** The permissions of Velero's server and node agent, with the AWS plugin. */
export function veleroPermissions(context: Context, props: VeleroRoleProps): PermissionSet {
  const { env, inputs } = context;
  const tag = clusterTag(inputs.text('clusterName', props.clusterName, FORMATS.clusterName));
  const backups = {
    bucketArns: [readBucketArn(inputs, 'bucket', props.bucket)],
    prefixes: props.prefix === undefined ? [] : [readKeyPrefix(inputs, 'prefix', props.prefix)],
  };
  const takesSnapshots = inputs.flag('volumeSnapshots', props.volumeSnapshots, true);

  return permissionSet(env, {
    policies: {
      BucketPolicy: [
        listFolders(backups, 'Velero validates its storage location, and finds the backups and the Kopia repositories in it.'),
        onObjects(
          backups,
          s3('AbortMultipartUpload', 'DeleteObject', 'GetObject', 'PutObject', 'PutObjectTagging'),
          'Velero writes a backup, reads it for a restore, and deletes it when it expires.',
        ),
        ...useKey(context, 'encryptionKey', props.encryptionKey, {
          actions: kms('Decrypt', 'GenerateDataKey'),
          services: ['s3'],
          regions: [knownRegionOf(props.bucket, env.region)],
          reason: 'S3 encrypts and decrypts a backup with the rights of the caller.',
        }),
      ],
      SnapshotPolicy: whenOn('volumeSnapshots', takesSnapshots, [
        regionalReads(env, ec2('DescribeSnapshots', 'DescribeVolumes'), 'The plugin copies the tags of a volume to its snapshot, and back again.'),
        ...backUp(env, tag),
        ...restore(env, tag),
        ...restoreFromOthers(env, inputs, props.sourceClusterNames),
        ...useVolumeKeys(env, inputs.keyArns('volumeKeys', props.volumeKeys)),
      ]),
    },
    warnings: takesSnapshots ? [] : unusedProps(props),
  });
}

/** A snapshot gets every tag of its volume and every label of its backup, so `aws:TagKeys` stays open. */
function backUp(env: Environment, tag: string): Grant[] {
  const snapshots = [env.ownerlessEc2('snapshot/*')];
  return [
    bounded({
      actions: ec2('CreateSnapshot'),
      resources: env.everyEc2('volume'),
      conditions: resourceTag(tag, OWNED),
      reason: 'A backup takes snapshots of this cluster\'s volumes.',
      risk: 'It can take a snapshot of a node\'s own disk, if that has the cluster\'s tag.',
    }),
    ...createTagged({ actions: ec2('CreateSnapshot'), resources: snapshots, tags: requestTag(tag, OWNED), reason: 'A snapshot inherits the cluster\'s tag from its volume.' }),
    bounded({
      actions: ec2('DeleteSnapshot'),
      resources: snapshots,
      conditions: allOf(resourceTag(tag, OWNED), resourceTag(BACKUP_TAG)),
      reason: 'The snapshots of a backup go when it expires.',
    }),
  ];
}

function restore(env: Environment, tag: string): Grant[] {
  return [
    ...createTagged({
      actions: ec2('CreateVolume'),
      resources: env.everyEc2('volume'),
      tags: requestTag(tag, OWNED),
      reason: 'A restore makes a volume with the tags of its snapshot, and with this cluster as its owner.',
    }),
    restoreSnapshotsOf(env, tag, 'A restore is also authorized on its snapshot.'),
  ];
}

function restoreFromOthers(env: Environment, inputs: Inputs, clusterNames: readonly string[] | undefined): Grant[] {
  return whenGiven('sourceClusterNames', inputs.texts('sourceClusterNames', clusterNames, FORMATS.clusterName), (names) => names.map((name) => ({
    ...restoreSnapshotsOf(env, clusterTag(name), 'A restore may use the snapshots of another cluster.'),
    risk: 'This cluster can read the data in every snapshot of those clusters.',
  })));
}

function restoreSnapshotsOf(env: Environment, tag: string, reason: string): Grant {
  return bounded({ actions: ec2('CreateVolume'), resources: [env.ownerlessEc2('snapshot/*')], conditions: resourceTag(tag, OWNED), reason });
}

function unusedProps(props: VeleroRoleProps): Warning[] {
  return (['sourceClusterNames', 'volumeKeys'] as const).filter((prop) => props[prop]?.length).map((prop) => ({
    id: 'unusedProp',
    message: `${prop} grants nothing, because volumeSnapshots is false. CSI snapshots are restored with the EBS CSI driver's role.`,
  }));
}
