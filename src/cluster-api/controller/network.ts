import { owned, RETAG_RISK, tagsAsOwned, UNCLAIMED, WorkloadCluster } from './cluster';
import { ec2 } from '../../permissions/actions';
import { allOf, condition, exceptTagKeys, requestTag } from '../../permissions/conditions';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { bounded, createTagged, regionalReads, residual, tagOnCreate } from '../../permissions/recipes';
import { Grant, whenGiven } from '../../permissions/statement';
import { clusterTag, SHARED } from '../../permissions/tags';

export function readNetwork({ env }: WorkloadCluster, vpcId: string | undefined): Grant[] {
  const readVpc = {
    actions: ec2('DescribeVpcAttribute', 'GetSecurityGroupsForVpc'),
    resources: [vpcId ? env.sharedEc2(`vpc/${vpcId}`) : env.ec2('vpc/*')],
    reason: 'The controller checks the VPC\'s DNS settings, and ELB lists the VPC\'s security groups as the caller.',
  };
  return [
    regionalReads(env, ec2(
      'DescribeAddresses', 'DescribeAvailabilityZones', 'DescribeInternetGateways', 'DescribeNatGateways', 'DescribeRouteTables',
      'DescribeSecurityGroups', 'DescribeSubnets', 'DescribeVpcEndpoints', 'DescribeVpcs',
    ), 'Each reconciliation reads the present state of the network.'),
    // Nothing shows that AWS sends the VPC's tags with these two.
    vpcId ? bounded(readVpc) : residual({ ...readVpc, risk: 'It can read the DNS settings and list the security groups of any VPC in the region.' }),
  ];
}

/** The VPC that the controller creates. Its ID is unknown at synthesis, but every part of it has the ownership tag. */
export function managedNetwork({ env, name }: WorkloadCluster): Grant[] {
  const tags = tagsAsOwned(name);
  const parts = env.everyEc2('elastic-ip', 'internet-gateway', 'natgateway', 'route-table', 'subnet', 'vpc');
  // No statement lists a parent of what it creates, so that request tags cannot stand in for a foreign parent's own.
  const creations = [
    {
      actions: ec2('AllocateAddress', 'CreateInternetGateway', 'CreateVpc'),
      resources: env.everyEc2('elastic-ip', 'internet-gateway', 'vpc'),
      reason: 'The controller creates the cluster\'s VPC, its internet gateway and the addresses of its NAT gateways.',
    },
    {
      actions: ec2('CreateRouteTable', 'CreateSubnet'),
      resources: env.everyEc2('route-table', 'subnet'),
      reason: 'Each zone gets a public and a private subnet, each with a route table.',
    },
    { actions: ec2('CreateNatGateway'), resources: env.everyEc2('natgateway'), reason: 'Each zone gets a NAT gateway.' },
  ];
  return [
    regionalReads(env, ec2('DescribeCarrierGateways'), 'Deleting a VPC first looks for a carrier gateway, even outside Wavelength zones.'),
    ...creations.map((creation) => bounded({ ...creation, conditions: tags })),
    tagOnCreate({ actions: creations.flatMap((creation) => creation.actions), resources: parts, tags }),
    bounded({
      actions: ec2('CreateNatGateway', 'CreateRouteTable', 'CreateSecurityGroup', 'CreateSubnet'),
      resources: env.everyEc2('elastic-ip', 'subnet', 'vpc'),
      conditions: owned(name),
      reason: 'A new part of the network is also authorized on the VPC, the subnet and the address that it uses.',
    }),
    bounded({
      actions: ec2(
        'AssociateRouteTable', 'AttachInternetGateway', 'CreateRoute', 'CreateTags', 'DeleteInternetGateway', 'DeleteNatGateway',
        'DeleteRouteTable', 'DeleteSubnet', 'DeleteVpc', 'DetachInternetGateway', 'DisassociateRouteTable', 'ModifySubnetAttribute',
        'ModifyVpcAttribute', 'ReleaseAddress', 'ReplaceRoute',
      ),
      resources: parts,
      conditions: owned(name),
      reason: 'The controller connects the parts of its network, keeps their tags current, and takes them apart with the cluster.',
      risk: RETAG_RISK,
    }),
    residual({
      actions: ec2('AttachInternetGateway'),
      resources: env.everyEc2('internet-gateway'),
      conditions: UNCLAIMED,
      reason: 'IAM may not see a new gateway\'s tags yet. After a refusal the controller would create another, and never delete the first.',
      risk: 'It can attach an unattached internet gateway that Cluster API did not create to its own VPC.',
      findings: [UNBOUNDED_WRITE],
    }),
  ];
}

export function s3Endpoint({ env, name }: WorkloadCluster): Grant[] {
  return [
    ...createTagged({
      actions: ec2('CreateVpcEndpoint'),
      resources: env.everyEc2('vpc-endpoint'),
      tags: tagsAsOwned(name),
      reason: 'A cluster with a bucket gets an S3 endpoint in the VPC that the controller manages.',
    }),
    bounded({
      actions: ec2('CreateVpcEndpoint', 'DeleteVpcEndpoints', 'ModifyVpcEndpoint'),
      resources: env.everyEc2('route-table', 'vpc', 'vpc-endpoint'),
      conditions: owned(name),
      reason: 'The endpoint joins the cluster\'s route tables, and goes with its VPC.',
    }),
  ];
}

/** A VPC that the user brings, in which the controller creates only security groups, load balancers and machines. */
export function usersNetwork({ env, kubernetesName }: WorkloadCluster, vpcId: string, subnetIds: readonly string[]): Grant[] {
  const vpc = env.sharedEc2(`vpc/${vpcId}`);
  const subnets = subnetIds.length > 0
    ? { resources: subnetIds.map((id) => env.sharedEc2(`subnet/${id}`)), conditions: undefined, prop: 'subnets' }
    : { resources: [env.sharedEc2('subnet/*')], conditions: condition('ArnLike', 'ec2:Vpc', vpc) };
  return [
    bounded({ actions: ec2('CreateSecurityGroup'), resources: [vpc], reason: 'A new security group is also authorized on its VPC.' }),
    bounded({ ...subnets, actions: ec2('RunInstances'), reason: 'Machines launch in your subnets.' }),
    bounded({
      ...subnets,
      actions: ec2('CreateTags'),
      conditions: allOf(subnets.conditions, requestTag(clusterTag(kubernetesName), SHARED), exceptTagKeys(['sigs.k8s.io/cluster-api-provider-aws/*'])),
      reason: 'The controller marks your subnets as shared with the cluster, so that Services\' load balancers find them.',
      risk: 'It can write any tag on these subnets but Cluster API\'s own.',
    }),
  ];
}

/** From 2.8 the controller tags the NAT gateways whose addresses it admits to the API's load balancer, and stops if it may not. */
export function tagUsersNatGateways({ env, name }: WorkloadCluster, gatewayIds: readonly string[] | undefined): Grant[] {
  const statement = {
    actions: ec2('CreateTags'),
    conditions: tagsAsOwned(name),
    reason: 'The controller names and tags the NAT gateways of your public subnets, unless its gate TagUnmanagedNetworkResources is off.',
  };
  if (gatewayIds !== undefined) {
    return whenGiven('natGateways', gatewayIds, (ids) => [{ ...statement, resources: ids.map((id) => env.ec2(`natgateway/${id}`)) }]);
  }
  // AWS has no key for a NAT gateway's VPC, and one that clusters share already has the first one's tags.
  return [residual({
    ...statement,
    resources: env.everyEc2('natgateway'),
    risk: 'It can write any tag on any NAT gateway of the region, which gives it no right to that gateway. natGateways narrows that.',
    findings: [UNBOUNDED_WRITE],
  })];
}

export function securityGroups({ env, name }: WorkloadCluster): Grant[] {
  const resources = env.everyEc2('security-group');
  return [
    ...createTagged({
      actions: ec2('CreateSecurityGroup'),
      resources,
      tags: tagsAsOwned(name),
      reason: 'The nodes, the control plane, the load balancers and the bastion each get a security group.',
    }),
    bounded({
      actions: ec2('AuthorizeSecurityGroupIngress', 'CreateTags', 'DeleteSecurityGroup', 'RevokeSecurityGroupIngress'),
      resources,
      conditions: owned(name),
      reason: 'The controller keeps the rules and tags of its security groups current, and deletes them with the cluster.',
      risk: RETAG_RISK,
    }),
  ];
}
