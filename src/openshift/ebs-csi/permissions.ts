import { EbsCsiOperatorOptions } from './options';
import { ebsCsiPermissions } from '../../kubernetes/ebs-csi/permissions';
import { Context } from '../../permissions/context';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet } from '../../permissions/permission-set';
import { regionalReads } from '../../permissions/recipes';

/** The permissions of the EBS CSI driver, which OpenShift runs with the infrastructure ID as its cluster ID, and of its operator. */
export function ebsCsiOperatorPermissions(context: Context, options: EbsCsiOperatorOptions): PermissionSet {
  const infrastructureId = context.inputs.text('infrastructureId', options.infrastructureId, FORMATS.clusterName);
  const driver = ebsCsiPermissions(context, infrastructureId, options);
  const readTags = regionalReads(context.env, ['ec2:DescribeTags'], 'The operator finds the volumes that lack one of the cluster\'s user tags.');
  return { ...driver, policies: { ...driver.policies, VolumePolicy: [...driver.policies.VolumePolicy, readTags] } };
}
