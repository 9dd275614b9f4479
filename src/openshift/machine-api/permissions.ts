import { MachineApiOptions } from './options';
import { ec2, elb } from '../../permissions/actions';
import { allOf, onlyTagKeys, requestTag, resourceTag } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import {
  bounded, createTagged, launchOnSpot, launchWith, passNodeRoles, regionalReads, residual, unscopable, useVolumeKeys,
} from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';
import { clusterApiTag, clusterTag, OWNED, SHARED } from '../../permissions/tags';

const RUN_INSTANCES = ec2('RunInstances');
const REGISTER_TARGETS = elb('DeregisterTargets', 'RegisterTargets');

/** The permissions of OpenShift's machine API controllers. */
export function machineApiPermissions({ env, inputs }: Context, options: MachineApiOptions): PermissionSet {
  const infrastructureId = inputs.text('infrastructureId', options.infrastructureId, FORMATS.clusterName);
  const tag = clusterTag(infrastructureId);
  const securityGroupIds = inputs.securityGroupIds(options.securityGroups);
  const targetGroupArns = inputs.targetGroupArns(options.targetGroups);
  const reservationIds = inputs.texts('capacityReservationIds', options.capacityReservationIds, FORMATS.capacityReservationId);
  const placementGroupNames = inputs.texts('placementGroupNames', options.placementGroupNames, FORMATS.placementGroupName);

  return permissionSet(env, {
    policies: {
      MachinePolicy: [
        ...discover(env),
        ...launch(env, infrastructureId),
        ...manage(env, tag),
        ...whenOn('spot', inputs.flag('spot', options.spot), launchOnSpot(env)),
        ...whenOn('dedicatedHosts', inputs.flag('dedicatedHosts', options.dedicatedHosts), dedicatedHosts(env, tag)),
      ],
      LaunchInputPolicy: [
        passNodeRoles(env, inputs.nodeRoleArns(options.nodeRoles)),
        ...useVolumeKeys(env, inputs.keyArns('volumeKeys', options.volumeKeys)),
        ...whenGiven('securityGroups', securityGroupIds, (ids) => [
          launchWith(env, 'security-group', ids, 'Machines join these security groups, which have no cluster tag.'),
        ]),
        ...whenGiven('capacityReservationIds', reservationIds, (ids) => [
          launchWith(env, 'capacity-reservation', ids, 'Machines launch into these capacity reservations.'),
        ]),
        ...whenGiven('placementGroupNames', placementGroupNames, (names) => [
          launchWith(env, 'placement-group', names, 'Machines launch into these placement groups.'),
        ]),
      ],
      LoadBalancerPolicy: [
        ...joinLoadBalancers(env, tag),
        ...whenGiven('targetGroups', targetGroupArns, (resources) => [
          { actions: REGISTER_TARGETS, resources, reason: 'Machines join and leave these target groups, which have no cluster tag.' },
        ]),
      ],
    },
    ruledOut: { 'ssm-image': 'A machine names its image by ID or by filters.' },
  });
}

function discover(env: Environment): Grant[] {
  return [
    regionalReads(env, ec2(
      'DescribeAvailabilityZones', 'DescribeDhcpOptions', 'DescribeImages', 'DescribeInstances', 'DescribeInstanceTypes',
      'DescribeSecurityGroups', 'DescribeSubnets', 'DescribeVpcs',
    ), 'The controller resolves a machine\'s image, network and type, finds its instance, and reads its DNS domain.'),
    unscopable(ec2('DescribeRegions'), 'The controller validates a region that its SDK does not know, always through us-east-1.'),
  ];
}

function launch(env: Environment, infrastructureId: string): Grant[] {
  const securityGroups = [env.sharedEc2('security-group/*')];
  return [
    ...createTagged({
      actions: RUN_INSTANCES,
      resources: env.everyEc2('instance', 'volume'),
      tags: requestTag(clusterTag(infrastructureId), OWNED),
      reason: 'The controller launches machines, and tags each instance and volume as this cluster\'s.',
    }),
    bounded({
      actions: RUN_INSTANCES,
      resources: securityGroups,
      conditions: resourceTag(clusterTag(infrastructureId), [OWNED, SHARED]),
      reason: 'Machines join the cluster\'s security groups, which also fixes their VPC.',
    }),
    bounded({
      actions: RUN_INSTANCES,
      resources: securityGroups,
      conditions: resourceTag(clusterApiTag(infrastructureId), OWNED),
      reason: 'Installers that use Cluster API leave only its tag on the node security groups.',
    }),
    residual({
      actions: RUN_INSTANCES,
      resources: [env.ownerlessEc2('image/*'), env.sharedEc2('subnet/*'), ...env.everyEc2('key-pair', 'network-interface')],
      reason: 'A launch names an image, a subnet and perhaps a key pair, none of which need have a cluster tag, and makes an untagged interface.',
      risk: 'A machine can use any image, key pair or unattached network interface, and any subnet of its security groups\' VPC.',
    }),
  ];
}

function manage(env: Environment, tag: string): Grant[] {
  return [bounded({
    actions: ec2('CreateTags', 'TerminateInstances'),
    resources: env.everyEc2('instance'),
    conditions: resourceTag(tag, OWNED),
    reason: 'The controller keeps the tags of this cluster\'s machines current, and terminates a machine that is deleted.',
    risk: 'It can add any tag to this cluster\'s own instances, even another cluster\'s.',
  })];
}

function dedicatedHosts(env: Environment, tag: string): Grant[] {
  const resources = env.everyEc2('dedicated-host');
  return [
    ...createTagged({
      actions: ec2('AllocateHosts'),
      resources,
      tags: requestTag(tag, OWNED),
      reason: 'The controller allocates a host for a machine that asks for one.',
    }),
    bounded({
      actions: ec2('ReleaseHosts'),
      resources,
      conditions: resourceTag(tag, OWNED),
      reason: 'The controller releases a host that it allocated.',
    }),
    residual({
      actions: ec2('CreateTags'),
      resources,
      conditions: allOf(requestTag(tag, SHARED), onlyTagKeys([tag])),
      reason: 'The controller marks a host of yours as shared with the cluster.',
      risk: 'It can mark any dedicated host as shared with this cluster, which gives it no right to that host.',
      findings: [UNBOUNDED_WRITE],
    }),
  ];
}

function joinLoadBalancers(env: Environment, tag: string): Grant[] {
  // The API's target groups have generated names, so only the tag tells them apart.
  const conditions = resourceTag(tag, [OWNED, SHARED]);
  return [
    regionalReads(
      env,
      elb('DescribeLoadBalancers', 'DescribeTargetGroups', 'DescribeTargetHealth'),
      'The controller finds a machine\'s load balancers and their present targets.',
    ),
    bounded({
      actions: REGISTER_TARGETS,
      resources: [env.elb('targetgroup/*')],
      conditions,
      reason: 'Control-plane machines join and leave the API\'s target groups.',
    }),
    bounded({
      actions: elb('RegisterInstancesWithLoadBalancer'),
      resources: [env.elb('loadbalancer/*')],
      conditions,
      reason: 'A machine may name one of the cluster\'s classic load balancers.',
    }),
  ];
}
