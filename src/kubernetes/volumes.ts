import { allOf, condition, Conditions, exceptTagKeys, onlyTagKeys, requestTag } from '../permissions/conditions';
import { Environment } from '../permissions/environment';
import { bounded, createTagged, tagOnCreate } from '../permissions/recipes';
import { Grant } from '../permissions/statement';
import { OWNED } from '../permissions/tags';

const VOLUME_NAME_TAG = 'CSIVolumeName';
/** What the CSI driver asks for, so that EC2's error names the true limit. No volume can have it. */
const IMPOSSIBLE_IOPS = String(2 ** 31 - 1);

/** Creates volumes that carry the cluster's tag. */
export function createVolumes(env: Environment, tag: string): Grant[] {
  const creation = { actions: ['ec2:CreateVolume'], resources: env.everyEc2('volume') };
  const probeTags = allOf(requestTag(VOLUME_NAME_TAG, 'IopsLimitDryRun'), onlyTagKeys([VOLUME_NAME_TAG]));
  return [
    ...createTagged({ ...creation, tags: requestTag(tag, OWNED), reason: 'A claim gets a new, empty volume.' }),
    bounded({
      ...creation,
      conditions: allOf(probeTags, condition('NumericEquals', 'ec2:VolumeIops', IMPOSSIBLE_IOPS)),
      reason: 'The CSI driver learns the IOPS limits from a dry run that asks for too many. If refused, it silently caps gp3 at 16,000.',
    }),
    tagOnCreate({ ...creation, tags: probeTags }),
  ];
}

/** The call leaves alone the tags that say whose a volume is. */
export function keepsOwnerTags(): Conditions {
  return exceptTagKeys(['kubernetes.io/*', 'ebs.csi.aws.com/cluster*']);
}
