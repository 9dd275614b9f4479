import { serviceLoadBalancers } from './load-balancers';
import { ControllerManagerRoleProps } from './props';
import { allOf, condition, exceptTagKeys, namesTagKeys, resourceTag } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads, useVolumeKeys } from '../../permissions/recipes';
import { Grant, whenOn } from '../../permissions/statement';
import { clusterApiTag, clusterTag, OWNED } from '../../permissions/tags';
import { BOOTSTRAP_SECRET_KEY, nodeFeatures } from '../node-permissions';
import { openListedSecurityGroups } from '../security-groups';
import { createVolumes, keepsOwnerTags } from '../volumes';

/** The permissions of the cloud controller manager, controller by controller. */
export function controllerManagerPermissions(context: Context, options: ControllerManagerRoleProps): PermissionSet {
  const { env, inputs } = context;
  const clusterName = inputs.text('clusterName', options.clusterName, FORMATS.clusterName);
  const tag = clusterTag(clusterName);
  const loadBalancers = inputs.flag('loadBalancers', options.loadBalancers, true);
  const provisioning = inputs.flag('volumeProvisioning', options.volumeProvisioning, true);
  const attachment = inputs.flag('volumeAttachment', options.volumeAttachment, true);
  const keyArns = inputs.keyArns('volumeKeys', options.volumeKeys);
  if (keyArns.length > 0 && !provisioning && !attachment) {
    inputs.fail('volumeKeys', 'lists keys, although volumeProvisioning and volumeAttachment are false', 'Give the keys to the identity that manages volumes.');
  }

  return permissionSet(env, {
    policies: {
      NodePolicy: [
        nodeLifecycle(env),
        ...whenOn('routes', inputs.flag('routes', options.routes), routes(env, tag)),
        ...whenOn('tagging', inputs.flag('tagging', options.tagging), [tagNodes(env, tag)]),
        ...nodeFeatures(context, options, { clusterName, role: 'control-plane' }),
      ],
      LoadBalancerPolicy: whenOn('loadBalancers', loadBalancers, serviceLoadBalancers(env, tag, inputs.vpcId(options.vpc))),
      SecurityGroupPolicy: whenOn('loadBalancers', loadBalancers, openListedSecurityGroups(env, inputs.securityGroupIds(options.securityGroups))),
      VolumePolicy: [
        ...whenOn('volumeProvisioning', provisioning, provisionVolumes(env, tag)),
        ...whenOn('volumeAttachment', attachment, attachVolumes(env, tag)),
        ...useVolumeKeys(env, keyArns),
      ],
    },
    ruledOut: BOOTSTRAP_SECRET_KEY,
  });
}

function nodeLifecycle(env: Environment): Grant {
  return regionalReads(
    env,
    ['ec2:DescribeAvailabilityZones', 'ec2:DescribeInstances', 'ec2:DescribeInstanceTopology'],
    'The node controllers label each node with its zone and topology, and remove a node whose instance is gone.',
  );
}

function tagNodes(env: Environment, tag: string): Grant {
  return bounded({
    actions: ['ec2:CreateTags', 'ec2:DeleteTags'],
    resources: env.everyEc2('instance'),
    conditions: allOf(resourceTag(tag), exceptTagKeys([clusterTag('*'), clusterApiTag('*')]), namesTagKeys()),
    reason: 'The tagging controller puts your tags on each node\'s instance, and takes them off when the node leaves.',
  });
}

function routes(env: Environment, tag: string): Grant[] {
  return [
    regionalReads(env, ['ec2:DescribeRouteTables'], 'The route controller finds the cluster\'s route table.'),
    bounded({
      actions: ['ec2:CreateRoute', 'ec2:DeleteRoute'],
      resources: env.everyEc2('route-table'),
      conditions: resourceTag(tag),
      reason: 'Each node\'s pod network gets a route in the table that has the cluster\'s tag, with any value.',
    }),
    bounded({
      actions: ['ec2:ModifyInstanceAttribute'],
      resources: env.everyEc2('instance'),
      // Nothing shows that AWS sends a key that could admit the one attribute. Banning the worst one cannot break the call.
      conditions: allOf(resourceTag(tag), condition('StringNotEqualsIgnoreCase', 'ec2:Attribute', 'userData')),
      reason: 'A node must have its source and destination check off to forward pod traffic.',
      risk: 'It can change any attribute of this cluster\'s instances but their user data.',
    }),
  ];
}

function provisionVolumes(env: Environment, tag: string): Grant[] {
  const resources = env.everyEc2('volume');
  return [
    regionalReads(
      env,
      ['ec2:DescribeVolumes', 'ec2:DescribeVolumesModifications', 'ec2:DescribeVolumeStatus'],
      'The provisioner waits for a volume to be created or resized.',
    ),
    ...createVolumes(env, tag),
    bounded({
      actions: ['ec2:DeleteVolume', 'ec2:ModifyVolume'],
      resources,
      conditions: resourceTag(tag, OWNED),
      reason: 'A volume grows with its claim, and goes when it is released.',
    }),
    bounded({
      actions: ['ec2:CreateTags'],
      resources,
      conditions: allOf(resourceTag(tag, OWNED), keepsOwnerTags()),
      reason: 'The CSI driver records a change of IOPS in the tags of a volume.',
    }),
  ];
}

function attachVolumes(env: Environment, tag: string): Grant[] {
  return [
    regionalReads(env, ['ec2:DescribeInstanceTypes', 'ec2:DescribeVolumes'], 'The attacher counts a node\'s free slots, and waits for an attachment.'),
    bounded({
      actions: ['ec2:AttachVolume', 'ec2:DetachVolume'],
      resources: env.everyEc2('instance', 'volume'),
      // Any value: the UPI templates tag their instances as shared.
      conditions: resourceTag(tag),
      reason: 'A volume follows its pod from node to node.',
    }),
  ];
}
