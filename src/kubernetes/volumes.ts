import { Conditions, exceptTagKeys, requestTag } from '../permissions/conditions';
import { Environment } from '../permissions/environment';
import { createTagged } from '../permissions/recipes';
import { Statement } from '../permissions/statement';
import { OWNED } from '../permissions/tags';

/** Creates volumes that carry the cluster's tag. */
export function createVolumes(env: Environment, tag: string): Statement[] {
  return createTagged({ actions: ['ec2:CreateVolume'], resources: env.everyEc2('volume'), tags: requestTag(tag, OWNED), reason: 'A claim gets a new, empty volume.' });
}

/** The call leaves alone the tags that say whose a volume is. */
export function keepsOwnerTags(): Conditions {
  return exceptTagKeys(['kubernetes.io/*', 'ebs.csi.aws.com/cluster*']);
}
