import { Plan, toCreate, toCreateOrDestroy, toDestroy } from './plan';
import { ec2 } from '../../permissions/actions';
import { DEFEATABLE_TAG_GUARD, UNBOUNDED_WRITE } from '../../permissions/findings';
import { bounded, residual } from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';

/**
 * What makes up a VPC, by the call that creates it. A call is also authorized on the parents of what it creates, so no group
 * holds both a call and the type of one of its parents: it could then build inside anyone's.
 */
const CREATIONS: readonly Record<string, string>[] = [
  { CreateDhcpOptions: 'dhcp-options', CreateInternetGateway: 'internet-gateway', CreateVpc: 'vpc' },
  {
    CreateCarrierGateway: 'carrier-gateway',
    CreateEgressOnlyInternetGateway: 'egress-only-internet-gateway',
    CreateRouteTable: 'route-table',
    CreateSubnet: 'subnet',
  },
  { CreateNatGateway: 'natgateway', CreateVpcEndpoint: 'vpc-endpoint' },
];

const VPC_PARTS = CREATIONS.flatMap((group) => Object.values(group));

/** Creates a VPC and what is in it. */
export function createVpc(plan: Plan): Grant[] {
  return toCreate(plan, plan.cluster.createdNetwork(...CREATIONS.map((group) => ({
    actions: ec2(...Object.keys(group)),
    resources: plan.env.everyEc2(...Object.values(group)),
    reason: 'The installer creates the cluster\'s network.',
  }))));
}

/** Wires up and takes down the VPC that the installer created. */
export function manageVpc(plan: Plan): Grant[] {
  const { env, cluster } = plan;
  const resources = env.everyEc2(...VPC_PARTS);
  return [
    ...toCreate(plan, cluster.ownedNetwork({
      actions: ec2(
        'AssociateDhcpOptions', 'AssociateRouteTable', 'AttachInternetGateway', 'CreateCarrierGateway', 'CreateEgressOnlyInternetGateway',
        'CreateNatGateway', 'CreateRoute', 'CreateRouteTable', 'CreateSecurityGroup', 'CreateSubnet', 'CreateTags', 'CreateVpcEndpoint',
        'DeleteTags', 'ModifySubnetAttribute', 'ModifyVpcAttribute', 'ModifyVpcEndpoint', 'ReplaceRoute', 'ReplaceRouteTableAssociation',
      ),
      resources,
      reason: 'The installer builds inside the VPC that it created, and joins the parts up.',
    })),
    ...toCreate(plan, [residual({
      actions: ec2('AttachInternetGateway'),
      resources: env.everyEc2('internet-gateway'),
      reason: 'The installer attaches a new gateway at once, when IAM may not see its tags yet. The VPC is authorized too.',
      risk: 'It can attach any unattached internet gateway to the cluster\'s VPC.',
      findings: [UNBOUNDED_WRITE],
    })]),
    ...toDestroy(plan, [
      ...cluster.ownedNetwork({
        actions: ec2(
          'DeleteCarrierGateway', 'DeleteDhcpOptions', 'DeleteEgressOnlyInternetGateway', 'DeleteInternetGateway', 'DeleteNatGateway',
          'DeleteRoute', 'DeleteSubnet', 'DeleteVpc', 'DeleteVpcEndpoints', 'DetachInternetGateway', 'DisassociateRouteTable',
        ),
        resources,
        reason: 'The network goes with the cluster.',
      }),
      residual({
        actions: ec2('DeleteRouteTable', 'RevokeSecurityGroupEgress', 'RevokeSecurityGroupIngress'),
        resources: env.everyEc2('route-table', 'security-group'),
        reason: 'Before it deletes the VPC, the installer clears the route table and the security group that AWS made with it, which have no tags.',
        risk: 'It can remove rules from any security group in the region, and delete any unused route table. vpc, or destroy set to false, avoids that.',
        findings: [UNBOUNDED_WRITE],
      }),
    ]),
  ];
}

/** Uses a VPC that someone else manages. */
export function shareVpc(plan: Plan, vpcId: string): Grant[] {
  const { env, cluster } = plan;
  return whenOn('vpc', true, toCreate(plan, [
    bounded({
      actions: ec2('CreateSecurityGroup'),
      resources: [env.sharedEc2(`vpc/${vpcId}`)],
      reason: 'A new security group is also authorized on its VPC.',
    }),
    residual({
      actions: ec2('CreateTags'),
      resources: [env.sharedEc2('subnet/*')],
      conditions: cluster.onlySharedMark(),
      reason: 'The installer marks your subnets as shared with the cluster.',
      risk: 'It can mark any subnet as shared with this cluster, which gives it no right to that subnet.',
      findings: [UNBOUNDED_WRITE],
    }),
  ]));
}

export function securityGroups(plan: Plan): Grant[] {
  const { env, cluster } = plan;
  const resources = env.everyEc2('security-group');
  return [
    ...toCreate(plan, [
      ...cluster.createdNetwork({ actions: ec2('CreateSecurityGroup'), resources, reason: 'Machines and load balancers get security groups.' }),
      ...cluster.ownedNetwork({
        actions: ec2('AuthorizeSecurityGroupEgress', 'AuthorizeSecurityGroupIngress', 'CreateTags', 'DeleteTags'),
        resources,
        reason: 'The installer opens the cluster\'s ports.',
      }),
    ]),
    ...toCreateOrDestroy(plan, cluster.ownedNetwork({
      actions: ec2('DeleteSecurityGroup', 'RevokeSecurityGroupEgress', 'RevokeSecurityGroupIngress'),
      resources,
      reason: 'SSH closes when the bootstrap machine goes, and every group goes with the cluster.',
    })),
  ];
}

/** Public addresses: for the NAT gateways of a new VPC, and from the user's own pool also for the API and the bootstrap machine. */
export function addresses(plan: Plan, poolId: string | undefined): Grant[] {
  const { env, cluster } = plan;
  const elasticIps = env.everyEc2('elastic-ip');
  const statements = [
    ...toCreate(plan, cluster.createdNetwork({ actions: ec2('AllocateAddress'), resources: elasticIps, reason: 'The installer allocates public addresses.' })),
    ...toCreateOrDestroy(plan, cluster.ownedNetwork({
      actions: ec2('AssociateAddress', 'CreateNatGateway', 'CreateTags', 'DisassociateAddress', 'ReleaseAddress'),
      resources: env.everyEc2('elastic-ip', 'instance', 'network-interface'),
      reason: 'An address goes to a NAT gateway or to the bootstrap machine, and is released with it.',
      risk: 'It can tag any network interface as this cluster\'s, and so give it one of the cluster\'s addresses.',
      findings: [DEFEATABLE_TAG_GUARD],
    })),
  ];
  return [
    ...plan.vpcId === undefined ? statements : whenOn('publicIpv4Pool', poolId !== undefined, statements),
    ...toCreate(plan, whenGiven('publicIpv4Pool', poolId === undefined ? [] : [poolId], ([id]) => [{
      actions: ec2('AllocateAddress'),
      resources: [env.ec2(`ipv4pool-ec2/${id}`)],
      reason: 'An address is also authorized on the pool that it comes from.',
    }])),
  ];
}
