import { EfsCsiDriverRoleProps } from './props';
import { ec2, efs } from '../../permissions/actions';
import { allOf, condition, Conditions, equals, requestTag, resourceTag } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { arnFormat, Format, FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads, residual } from '../../permissions/recipes';
import { Grant, whenOn } from '../../permissions/statement';
import { assumeRoles } from '../common/assumable-roles';
import { requiredList } from '../common/lists';

/** Our own tag, which the chart's `controller.tags` makes the driver write. */
export const CLUSTER_NAME_TAG = 'efs.csi.aws.com/cluster-name';
/** The driver's only tag of its own, which is the same in every cluster. */
const DRIVER_TAG = 'efs.csi.aws.com/cluster';

const FILE_SYSTEM_ARN: Format = arnFormat('elasticfilesystem', 'file-system/', 'file system', 102, ['region']);

/** The permissions of the EFS CSI driver's controller. */
export function efsCsiPermissions(context: Context, props: EfsCsiDriverRoleProps): PermissionSet {
  const { env, inputs } = context;
  const clusterName = inputs.text('clusterName', props.clusterName, FORMATS.clusterName);
  const fileSystems = requiredList(inputs, 'fileSystems', props.fileSystems, 'the file systems that storage classes name', (prop, fileSystem) =>
    inputs.resource(prop, fileSystem, fileSystem?.fileSystemRef?.fileSystemArn, FILE_SYSTEM_ARN));
  const withoutOurTag = inputs.flag('scopeByFileSystemOnly', props.scopeByFileSystemOnly);

  return permissionSet(env, {
    policies: {
      AccessPointPolicy: [
        ...discover(env),
        ...createAccessPoints(fileSystems, withoutOurTag ? requestTag(DRIVER_TAG, 'true') : requestTag(CLUSTER_NAME_TAG, clusterName)),
        withoutOurTag ? deleteDriversAccessPoints(env, clusterName) : deleteOwnAccessPoints(env, clusterName),
        // The controller mounts the root through no access point, so no condition on one can hold.
        ...whenOn('deleteAccessPointRootDir', inputs.flag('deleteAccessPointRootDir', props.deleteAccessPointRootDir), [{
          actions: efs('ClientMount', 'ClientRootAccess', 'ClientWrite'),
          resources: fileSystems,
          reason: 'The controller mounts a file system as root to delete the directory of a released volume.',
          risk: 'It can read and delete every file of these file systems, including those of other clusters.',
        }]),
        ...assumeRoles(context, props.assumableRoles, 'With awsRoleArn in the provisioner\'s secret, the driver uses a file system of another account.'),
      ],
    },
  });
}

function discover(env: Environment): Grant[] {
  return [
    regionalReads(env, ec2('DescribeAvailabilityZones'), 'efs-utils looks for a mount target in its own zone when DNS fails.'),
    residual({
      actions: efs('DescribeAccessPoints', 'DescribeFileSystems', 'DescribeMountTargets'),
      resources: ['*'],
      conditions: env.inRegion(),
      reason: 'The driver picks a group ID that none of a file system\'s access points has, and finds its zone and its mount targets.',
      risk: 'It can describe every file system and access point in the region, but read no file.',
    }),
  ];
}

/** `aws:TagKeys` stays open, because users add tags of their own through `controller.tags`. */
function createAccessPoints(fileSystems: readonly string[], tags: Conditions): Grant[] {
  return [
    { actions: efs('CreateAccessPoint'), resources: fileSystems, conditions: tags, reason: 'A claim gets an access point.', prop: 'fileSystems' },
    bounded({
      actions: efs('TagResource'),
      // As in AWS's own policy: the check names the file system, and not the access point that gets the tags.
      resources: ['*'],
      conditions: allOf(tags, equals('elasticfilesystem:CreateAction', 'CreateAccessPoint')),
      reason: 'AWS authorizes the tags in CreateAccessPoint as a call of their own.',
    }),
  ];
}

/** An access point's ARN does not name its file system, so only a tag can bound this. */
function deleteAccessPoints(env: Environment, conditions: Conditions): Grant {
  return bounded({
    actions: efs('DeleteAccessPoint'),
    resources: [env.arn('elasticfilesystem', 'access-point/*')],
    conditions,
    reason: 'An access point goes when its volume is released.',
  });
}

function deleteOwnAccessPoints(env: Environment, clusterName: string): Grant {
  return deleteAccessPoints(env, resourceTag(CLUSTER_NAME_TAG, clusterName));
}

function deleteDriversAccessPoints(env: Environment, clusterName: string): Grant {
  const notAnothers = condition('StringEqualsIfExists', `aws:ResourceTag/${CLUSTER_NAME_TAG}`, clusterName);
  return {
    ...deleteAccessPoints(env, allOf(resourceTag(DRIVER_TAG, 'true'), notAnothers)),
    risk: `It can delete an access point that any cluster's driver made, on any file system, unless ${CLUSTER_NAME_TAG} names that cluster.`,
    prop: 'scopeByFileSystemOnly',
  };
}
