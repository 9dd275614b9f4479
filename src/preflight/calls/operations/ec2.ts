import { NeededRequest, UNTOLD } from '../../need';
import { ec2Arn, ec2TypeOf } from '../../place';
import { createInEc2, passRoleIn, useVolumeKey } from '../../requests';
import { Call } from '../call';
import { createFleet, runInstances } from '../launch';
import { Creation, named, Operation, Operations, operationsOf, Target } from '../operation';
import { showsAttachment, showsFleet, showsInstances, showsInterface, showsTemplate, showsVolume } from './ec2-facts';

/** Where calls name a resource of each type, if that is not its name in camel case with `Id`. */
const ID_PATHS: Record<string, string> = {
  'dedicated-host': 'hostId',
  'elastic-ip': 'allocationId',
  'instance': 'instanceId|instancesSet.instanceId',
  'natgateway': 'natGatewayId',
  'placement-group': 'groupName',
  'security-group': 'groupId|groupSet.groupId|groups|securityGroupId',
};

/** The resources of a type that a call names. A last `?` says that it need name none. */
function ec2(type: string, paths?: string): (call: Call) => string[] {
  const name = type.replace(/\?$/, '');
  const where = paths ?? ID_PATHS[name] ?? `${name.replaceAll('-', '')}Id`;
  return (call) => {
    const ids = call.texts(where);
    return (ids.length > 0 || name !== type ? ids : [UNTOLD]).map((id) => ec2Arn(call.place, name, id));
  };
}

function on(...types: (string | Target)[]): Operation {
  return { on: types.map((type) => (typeof type === 'string' ? ec2(type) : type)) };
}

/** @param id where the answer has the new ID */
function creates(type: string, id: string, ...parents: (string | Target)[]): Operation {
  const creation: Creation = { arn: ({ place }) => [ec2Arn(place, type, '*')], made: ec2(`${type}?`, `response.${id}`), taggedBy: 'ec2:CreateTags' };
  return { ...on(...parents), creates: creation };
}

/** The same for a resource that is made in a VPC. */
function createsInVpc(type: string, id: string): Operation {
  const operation = creates(type, id, 'vpc');
  return {
    ...operation,
    shows: (call, facts) => call.response.texts(id).forEach((made) => facts.resources.see(made, { vpcId: call.text('vpcId') })),
  };
}

function tagged(call: Call): string[] {
  const ids = call.texts('resourcesSet.resourceId|resourceId|resources');
  return (ids.length > 0 ? ids : [UNTOLD]).map((id) => ec2Arn(call.place, ec2TypeOf(id) ?? UNTOLD, id));
}

/** A deletion answers with the ID of a template that it was given by name. */
const TEMPLATE: Target = (call) => (call.text('launchTemplateId|response.launchTemplate.launchTemplateId') === undefined
  ? named('launchTemplate', 'launchTemplateName')(call)
  : ec2('launch-template', 'launchTemplateId|response.launchTemplate.launchTemplateId')(call));

const ADDRESS: Target = (call) => (call.text('allocationId') ? ec2('elastic-ip') : named('associated', 'associationId|publicIp'))(call);

function namedKey(call: Call): NeededRequest[] {
  // The grant is taken when the volume is attached.
  return call.texts('kmsKeyId').map((key) => useVolumeKey(call.place, key)[0]);
}

function grantForVolume(call: Call): NeededRequest[] {
  return call.texts('volumeId').map((name) => ({ ...useVolumeKey(call.place, name)[1], resource: { kind: 'keyOfVolume', name } }));
}

/** A new rule is a resource only if the call tags it. */
function taggedRules({ action, place, tagsByType }: Call): NeededRequest[] {
  const tags = tagsByType['security-group-rule'];
  return tags ? createInEc2(action, ec2Arn(place, 'security-group-rule', '*'), tags) : [];
}

/** Records what an association joins, because the call that ends it names nothing else. */
function associates(paths: string): Operation['shows'] {
  return (call, facts) => call.texts(paths).forEach((id) => {
    call.texts('response.associationId|response.newAssociationId').forEach((association) => facts.associations.set(association, id));
  });
}

export const EC2: Operations = operationsOf('ec2', {
  'CreateTags': { on: [tagged], tags: 'tag' },
  'DeleteTags': { on: [tagged], tags: 'untag' },

  'RunInstances': { launches: runInstances, shows: showsInstances },
  'CreateFleet': { launches: createFleet, shows: showsFleet },
  'TerminateInstances StartInstances StopInstances RebootInstances ModifyInstanceMetadataOptions': on('instance'),
  'DescribeInstanceAttribute GetConsoleOutput': on('instance'),
  'ModifyInstanceAttribute': {
    ...on('instance', 'security-group?'),
    context: (call) => ({ 'ec2:Attribute': call.text('attribute') ?? attributeIn(call) }),
  },
  'AssociateIamInstanceProfile': {
    ...on('instance'),
    implies: (call) => call.texts('iamInstanceProfile.arn|iamInstanceProfile.name').map(passRoleIn),
  },
  'CreateLaunchTemplate': { ...creates('launch-template', 'launchTemplate.launchTemplateId'), shows: showsTemplate },
  'CreateLaunchTemplateVersion': { ...on(TEMPLATE), shows: showsTemplate },
  'ModifyLaunchTemplate': { ...on(TEMPLATE), shows: showsTemplate },
  'DeleteLaunchTemplate DeleteLaunchTemplateVersions': on(TEMPLATE),
  'AllocateHosts': creates('dedicated-host', 'hostIdSet'),
  'ReleaseHosts': on('dedicated-host'),
  'DeletePlacementGroup': on('placement-group'),
  'CopyImage': { ...creates('image', 'imageId', ({ place }) => [ec2Arn(place, 'snapshot', '*')]), implies: namedKey },
  'DeregisterImage': on('image'),

  'CreateVolume': {
    ...creates('volume', 'volumeId', 'snapshot?'),
    context: (call) => ({ 'ec2:VolumeIops': call.text('iops') }),
    implies: namedKey,
    shows: showsVolume,
  },
  'CopyVolumes': creates('volume', 'volumeSet.volumeId', ec2('volume', 'sourceVolumeId')),
  'AttachVolume': { ...on('volume', 'instance'), implies: grantForVolume },
  'DetachVolume': on('volume', ec2('instance?', 'instanceId|response.instanceId')),
  'DeleteVolume ModifyVolume': on('volume'),
  'CreateSnapshot': creates('snapshot', 'snapshotId', 'volume'),
  'DeleteSnapshot LockSnapshot': on('snapshot'),
  'EnableFastSnapshotRestores DisableFastSnapshotRestores': on(ec2('snapshot', 'sourceSnapshotId')),

  'CreateSecurityGroup': createsInVpc('security-group', 'groupId'),
  'AuthorizeSecurityGroupIngress AuthorizeSecurityGroupEgress': { ...on('security-group'), implies: taggedRules },
  'DeleteSecurityGroup RevokeSecurityGroupIngress RevokeSecurityGroupEgress': on('security-group'),

  'CreateNetworkInterface': {
    ...creates('network-interface', 'networkInterface.networkInterfaceId', 'subnet', 'security-group?'),
    shows: (call, facts) => call.response.each('networkInterface').forEach((made) => showsInterface(made, facts)),
  },
  'AttachNetworkInterface': { ...on('network-interface', 'instance'), shows: showsAttachment },
  'DetachNetworkInterface': on(named('associated', 'attachmentId'), named('attachedTo', 'attachmentId')),
  'ModifyNetworkInterfaceAttribute': on('network-interface', 'security-group?'),
  'DeleteNetworkInterface AssignPrivateIpAddresses UnassignPrivateIpAddresses AssignIpv6Addresses UnassignIpv6Addresses': on('network-interface'),

  'CreateVpc': creates('vpc', 'vpc.vpcId'),
  'DeleteVpc ModifyVpcAttribute DescribeVpcAttribute GetSecurityGroupsForVpc': on('vpc'),
  'CreateSubnet': createsInVpc('subnet', 'subnet.subnetId'),
  'DeleteSubnet ModifySubnetAttribute': on('subnet'),
  'CreateRouteTable': createsInVpc('route-table', 'routeTable.routeTableId'),
  'DeleteRouteTable CreateRoute DeleteRoute ReplaceRoute': on('route-table'),
  'AssociateRouteTable': { ...on('route-table', 'subnet?'), shows: associates('routeTableId') },
  'ReplaceRouteTableAssociation': { ...on('route-table'), shows: associates('routeTableId') },
  'DisassociateRouteTable': on(named('associated', 'associationId')),
  'CreateInternetGateway': creates('internet-gateway', 'internetGateway.internetGatewayId'),
  'AttachInternetGateway DetachInternetGateway': on('internet-gateway', 'vpc'),
  'DeleteInternetGateway': on('internet-gateway'),
  'CreateEgressOnlyInternetGateway': creates('egress-only-internet-gateway', 'egressOnlyInternetGateway.egressOnlyInternetGatewayId', 'vpc'),
  'DeleteEgressOnlyInternetGateway': on('egress-only-internet-gateway'),
  'CreateCarrierGateway': creates('carrier-gateway', 'carrierGateway.carrierGatewayId', 'vpc'),
  'DeleteCarrierGateway': on('carrier-gateway'),
  'CreateNatGateway': creates('natgateway', 'natGateway.natGatewayId', 'subnet', 'elastic-ip?'),
  'DeleteNatGateway': on('natgateway'),
  'CreateDhcpOptions': creates('dhcp-options', 'dhcpOptions.dhcpOptionsId'),
  'AssociateDhcpOptions': on('vpc', (call) => ec2('dhcp-options')(call).filter((arn) => !arn.endsWith('/default'))),
  'DeleteDhcpOptions': on('dhcp-options'),
  'CreateVpcEndpoint': creates('vpc-endpoint', 'vpcEndpoint.vpcEndpointId', 'vpc', 'route-table?', 'subnet?', 'security-group?'),
  'ModifyVpcEndpoint': on('vpc-endpoint', ec2('route-table?', 'addRouteTableId'), ec2('route-table?', 'removeRouteTableId')),
  'DeleteVpcEndpoints': on('vpc-endpoint'),
  'AllocateAddress': creates('elastic-ip', 'allocationId', ec2('ipv4pool-ec2?', 'publicIpv4Pool')),
  'AssociateAddress': { ...on(ADDRESS, 'instance?', 'network-interface?'), shows: associates('allocationId') },
  'DisassociateAddress ReleaseAddress': on(ADDRESS),
  'GetCoipPoolUsage': on(ec2('coip-pool', 'poolId')),
});

/** The newer form of the call has the attribute as a member. */
function attributeIn({ request }: Call): string | undefined {
  return Object.keys(request.raw ?? {}).find((name) => !/^(instanceId|dryRun)$/i.test(name));
}
