/** Where an output of the AWS CLI lists resources, and which members of an item say what. */
export interface Shape {
  /** The member that holds the list, or the one item. */
  readonly list: string;
  /** The member that names an item: its ID in EC2, and otherwise its ARN. */
  readonly id: string;
  /** The member with its tags, which the CLI leaves out if there are none. Absent where the call does not return tags. */
  readonly tags?: string;
  readonly name?: string;
}

function ec2(list: string, id: string, name?: string): Shape {
  return { list, id, tags: 'Tags', name };
}

/** An item also has the IDs of its parents, so children come first: a lone item is of the first shape whose ID it has. */
export const SHAPES: readonly Shape[] = [
  ec2('Addresses', 'AllocationId'),
  { list: 'NetworkInterfaces', id: 'NetworkInterfaceId', tags: 'TagSet' },
  ec2('Instances', 'InstanceId'),
  ec2('Images', 'ImageId'),
  ec2('Volumes', 'VolumeId'),
  ec2('Snapshots', 'SnapshotId'),
  ec2('NatGateways', 'NatGatewayId'),
  ec2('VpcEndpoints', 'VpcEndpointId'),
  ec2('RouteTables', 'RouteTableId'),
  ec2('InternetGateways', 'InternetGatewayId'),
  ec2('Subnets', 'SubnetId'),
  ec2('SecurityGroups', 'GroupId', 'GroupName'),
  ec2('PlacementGroups', 'GroupId', 'GroupName'),
  ec2('Vpcs', 'VpcId'),
  ec2('Hosts', 'HostId'),
  ec2('CapacityReservations', 'CapacityReservationId'),
  ec2('LaunchTemplates', 'LaunchTemplateId', 'LaunchTemplateName'),
  { list: 'AutoScalingGroups', id: 'AutoScalingGroupARN', tags: 'Tags', name: 'AutoScalingGroupName' },
  { list: 'ResourceTagMappingList', id: 'ResourceARN', tags: 'Tags' },
  { list: 'TagDescriptions', id: 'ResourceArn', tags: 'Tags' },
  { list: 'Rules', id: 'RuleArn', name: 'Priority' },
  { list: 'Listeners', id: 'ListenerArn' },
  { list: 'TargetGroups', id: 'TargetGroupArn', name: 'TargetGroupName' },
  { list: 'LoadBalancers', id: 'LoadBalancerArn', name: 'LoadBalancerName' },
  { list: 'WebACLs', id: 'ARN', name: 'Name' },
];
