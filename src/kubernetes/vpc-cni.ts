import { ec2 } from '../permissions/actions';
import { condition, Conditions, resourceTag } from '../permissions/conditions';
import { Environment } from '../permissions/environment';
import { bounded, residual } from '../permissions/recipes';
import { Grant } from '../permissions/statement';
import { clusterTag } from '../permissions/tags';

/** What the VPC CNI does to a network interface that exists. */
export const CHANGE_INTERFACE = ec2(
  'AssignIpv6Addresses', 'AssignPrivateIpAddresses', 'AttachNetworkInterface', 'DeleteNetworkInterface', 'DetachNetworkInterface',
  'ModifyNetworkInterfaceAttribute', 'UnassignIpv6Addresses', 'UnassignPrivateIpAddresses',
);

/** The resource is in the VPC, if the request says where it is. An interface that is being created has no VPC yet. */
export function inVpcIfKnown(env: Environment, vpcId: string | undefined): Conditions | undefined {
  return inVpc('ArnLikeIfExists', env, vpcId);
}

/** The subnets, security groups and nodes on which the VPC CNI's calls are authorized, beside the interface itself. */
export function placeInterfaces(env: Environment, clusterName: string, vpcId: string | undefined): Grant[] {
  const creation = {
    actions: ec2('CreateNetworkInterface'),
    resources: [env.sharedEc2('security-group/*'), env.sharedEc2('subnet/*')],
    conditions: inVpc('ArnLike', env, vpcId),
    reason: 'A new interface is also authorized on its subnet and its security groups.',
    prop: 'vpc',
  };
  return [
    vpcId ? bounded(creation) : residual({ ...creation, risk: 'A node can create interfaces in any VPC of the region. vpc narrows that.' }),
    residual({
      actions: ec2('ModifyNetworkInterfaceAttribute'),
      resources: [env.sharedEc2('security-group/*')],
      // Nothing shows that AWS sends a group's VPC with this call, and the CNI's own scoped policy tests none.
      conditions: inVpcIfKnown(env, vpcId),
      reason: 'The VPC CNI keeps the security groups of a node\'s interfaces in step with those of its first.',
      risk: 'A node can put an interface into any security group of that interface\'s VPC.',
    }),
    bounded({
      actions: ec2('AttachNetworkInterface', 'DetachNetworkInterface', 'ModifyNetworkInterfaceAttribute'),
      resources: env.everyEc2('instance'),
      conditions: resourceTag(clusterTag(clusterName)),
      reason: 'An attachment is also authorized on the node.',
    }),
  ];
}

function inVpc(operator: string, env: Environment, vpcId: string | undefined): Conditions | undefined {
  return vpcId ? condition(operator, 'ec2:Vpc', env.sharedEc2(`vpc/${vpcId}`)) : undefined;
}
