import { EbsCsiFeatures } from './options';
import { allOf, condition, Conditions, namesTagKeys, requestTag, resourceTag } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, createTagged, regionalReads, useVolumeKeys } from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';
import { clusterTag, OWNED } from '../../permissions/tags';
import { whenTagged } from '../tag-selectors';
import { createVolumes, keepsOwnerTags } from '../volumes';

/** Every cluster's driver writes this tag. It tells the driver's volumes from the nodes' own disks, which have the cluster's tag too. */
const DRIVER_TAG = 'ebs.csi.aws.com/cluster';
/** All that marks a volume from the in-tree plugin as a claim's. */
const CLAIM_TAG = 'kubernetes.io/created-for/pvc/name';

const USE_VOLUME = ['ec2:AttachVolume', 'ec2:CopyVolumes', 'ec2:CreateSnapshot', 'ec2:DetachVolume', 'ec2:ModifyVolume'];

/**
 * The permissions of the EBS CSI driver's controller.
 *
 * @param clusterName the validated value of the driver's `--k8s-tag-cluster-id`
 */
export function ebsCsiPermissions({ env, inputs }: Context, clusterName: string, options: EbsCsiFeatures): PermissionSet {
  const tag = clusterTag(clusterName);
  return permissionSet(env, {
    policies: {
      VolumePolicy: [
        ...volumes(env, tag),
        ...useVolumeKeys(env, inputs.keyArns('volumeKeys', options.volumeKeys)),
      ],
      SnapshotPolicy: [
        ...snapshots(env, tag),
        ...whenOn('fastSnapshotRestore', inputs.flag('fastSnapshotRestore', options.fastSnapshotRestore), [
          onOwnSnapshots(env, tag, ['ec2:EnableFastSnapshotRestores'], 'A snapshot class may turn on fast restore.'),
        ]),
        ...whenOn('snapshotLock', inputs.flag('snapshotLock', options.snapshotLock), [
          onOwnSnapshots(env, tag, ['ec2:LockSnapshot'], 'A snapshot class may lock its snapshots.'),
        ]),
      ],
      ImportPolicy: [
        ...importedVolumes(env, tag, inputs.texts('importedVolumeIds', options.importedVolumeIds, FORMATS.volumeId)),
        ...importedSnapshots(env, inputs.texts('importedSnapshotIds', options.importedSnapshotIds, FORMATS.snapshotId)),
        ...whenTagged(inputs, 'importedSnapshotTags', options.importedSnapshotTags, (conditions) => bounded({
          actions: ['ec2:CreateVolume'],
          resources: [env.ownerlessEc2('snapshot/*')],
          conditions,
          reason: 'A claim may be restored from a snapshot with these tags.',
        })),
      ],
    },
  });
}

function volumes(env: Environment, tag: string): Grant[] {
  const resources = env.everyEc2('volume');
  const manage = (marker: string, reason: string): Grant[] => {
    const ours = allOf(resourceTag(tag, OWNED), resourceTag(marker));
    return [bounded({ actions: [...USE_VOLUME, 'ec2:DeleteVolume'], resources, conditions: ours, reason }), bounded(retag(resources, ours))];
  };
  return [
    regionalReads(env, [
      'ec2:DescribeAvailabilityZones',
      'ec2:DescribeInstances',
      'ec2:DescribeInstanceTypes',
      'ec2:DescribeVolumes',
      'ec2:DescribeVolumesModifications',
      'ec2:DescribeVolumeStatus',
    ], 'The driver checks its health, finds a node\'s free devices, and waits for each change to a volume.'),
    ...createVolumes(env, tag),
    ...createTagged({ actions: ['ec2:CopyVolumes'], resources, tags: requestTag(tag, OWNED), reason: 'A claim that names another as its source gets a copy.' }),
    ...manage(DRIVER_TAG, 'A volume follows its pod, grows with its claim, is the source of clones and snapshots, and goes when it is released.'),
    ...manage(CLAIM_TAG, 'The driver takes over the volumes that the in-tree plugin made for this cluster\'s claims.'),
    bounded({
      actions: ['ec2:AttachVolume', 'ec2:DetachVolume'],
      resources: env.everyEc2('instance'),
      conditions: resourceTag(tag),
      reason: 'An attachment is also authorized on the node, whose cluster tag may have any value.',
    }),
  ];
}

function retag(resources: readonly string[], limit: Conditions): Grant {
  return {
    actions: ['ec2:CreateTags', 'ec2:DeleteTags'],
    resources,
    conditions: allOf(limit, keepsOwnerTags(), namesTagKeys()),
    reason: 'A volume attributes class changes a volume\'s tags, and the driver records its IOPS settings in them.',
  };
}

function snapshots(env: Environment, tag: string): Grant[] {
  return [
    regionalReads(env, ['ec2:DescribeSnapshots'], 'The driver waits for a snapshot to be ready.'),
    ...createTagged({
      actions: ['ec2:CreateSnapshot'],
      resources: [env.ownerlessEc2('snapshot/*')],
      tags: requestTag(tag, OWNED),
      reason: 'A VolumeSnapshot gets an EBS snapshot.',
    }),
    onOwnSnapshots(env, tag, ['ec2:CreateVolume', 'ec2:DeleteSnapshot'], 'A restore is also authorized on its snapshot, and a snapshot goes when it is released.'),
  ];
}

function onOwnSnapshots(env: Environment, tag: string, actions: string[], reason: string): Grant {
  return bounded({ actions, resources: [env.ownerlessEc2('snapshot/*')], conditions: allOf(resourceTag(tag, OWNED), resourceTag(DRIVER_TAG)), reason });
}

function importedVolumes(env: Environment, tag: string, volumeIds: readonly string[]): Grant[] {
  return whenGiven('importedVolumeIds', volumeIds, (ids) => {
    const resources = ids.map((id) => env.ec2(`volume/${id}`));
    // IAM reads a tag whatever the case of its key, so a list of banned keys alone would let the driver adopt the volume, and delete it.
    const withoutClusterTag = condition('Null', `aws:RequestTag/${tag}`, 'true');
    return [{ actions: USE_VOLUME, resources, reason: 'These volumes back static PersistentVolumes.' }, retag(resources, withoutClusterTag)];
  });
}

function importedSnapshots(env: Environment, snapshotIds: readonly string[]): Grant[] {
  return whenGiven('importedSnapshotIds', snapshotIds, (ids) => [{
    actions: ['ec2:CreateVolume'],
    resources: ids.map((id) => env.ownerlessEc2(`snapshot/${id}`)),
    reason: 'A claim may be restored from these snapshots.',
  }]);
}
