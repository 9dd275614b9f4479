import { KarpenterNodeRoleProps } from './node-props';
import { pullImages, sessionManager } from '../../kubernetes/node-permissions';
import { condition, resourceTag } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads, residual } from '../../permissions/recipes';
import { Statement, whenOn } from '../../permissions/statement';
import { clusterTag } from '../../permissions/tags';

/** The permissions of an EKS node, which any pod that reaches the metadata service shares. */
export function nodePermissions(context: Context, clusterName: string, options: KarpenterNodeRoleProps): PermissionSet {
  const { env, inputs } = context;
  return permissionSet(env, {
    policies: {
      NodePolicy: [
        ...joinCluster(env, clusterName),
        ...pullImages(context, { ecrPull: options.ecrPull ?? true, ecrRepositories: options.ecrRepositories }),
        ...sessionManager(context, options),
      ],
      NetworkPolicy: whenOn('vpcCni', inputs.flag('vpcCni', options.vpcCni, true), vpcCni(env, clusterName, inputs.vpcId(options.vpc))),
    },
  });
}

function joinCluster(env: Environment, clusterName: string): Statement[] {
  return [
    regionalReads(env, ['ec2:DescribeInstances', 'ec2:DescribeInstanceTypes'], 'A node looks up its own host name, and how many pods its type can hold.'),
    {
      actions: ['eks:DescribeCluster', 'eks-auth:AssumeRoleForPodIdentity'],
      resources: [env.arn('eks', `cluster/${clusterName}`)],
      reason: 'A node\'s bootstrap reads the cluster\'s settings, and the Pod Identity agent fetches credentials for its pods.',
    },
  ];
}

function vpcCni(env: Environment, clusterName: string, vpcId: string | undefined): Statement[] {
  const inVpc = (operator: string): Statement['conditions'] => vpcId ? condition(operator, 'ec2:Vpc', env.sharedEc2(`vpc/${vpcId}`)) : undefined;
  const placeInterfaces = {
    actions: ['ec2:CreateNetworkInterface'],
    resources: [env.sharedEc2('security-group/*'), env.sharedEc2('subnet/*')],
    conditions: inVpc('ArnLike'),
    reason: 'A new interface is also authorized on its subnet and its security groups.',
    prop: 'vpc',
  };
  return [
    regionalReads(
      env,
      ['ec2:DescribeNetworkInterfaces', 'ec2:DescribeSecurityGroups', 'ec2:DescribeSubnets', 'ec2:DescribeTags'],
      'The VPC CNI finds its node\'s interfaces, and the subnets and security groups for new ones.',
    ),
    residual({
      actions: [
        'ec2:AssignIpv6Addresses', 'ec2:AssignPrivateIpAddresses', 'ec2:AttachNetworkInterface', 'ec2:CreateNetworkInterface', 'ec2:CreateTags',
        'ec2:DeleteNetworkInterface', 'ec2:DetachNetworkInterface', 'ec2:ModifyNetworkInterfaceAttribute', 'ec2:UnassignIpv6Addresses',
        'ec2:UnassignPrivateIpAddresses',
      ],
      resources: env.everyEc2('network-interface'),
      // An interface that is being created has no VPC yet.
      conditions: inVpc('ArnLikeIfExists'),
      reason: 'The VPC CNI gives pods their addresses. It tags a node\'s first interface itself, so no tag can confine it.',
      risk: 'A node can change any network interface of the VPC, or without vpc of the region. Give the CNI its own role, and turn vpcCni off.',
      findings: [UNBOUNDED_WRITE],
    }),
    vpcId ? bounded(placeInterfaces) : residual({ ...placeInterfaces, risk: 'A node can create interfaces in any VPC of the region. vpc narrows that.' }),
    residual({
      actions: ['ec2:ModifyNetworkInterfaceAttribute'],
      resources: [env.sharedEc2('security-group/*')],
      // Nothing shows that AWS sends a group's VPC with this call, and the CNI's own scoped policy tests none.
      conditions: inVpc('ArnLikeIfExists'),
      reason: 'The VPC CNI keeps the security groups of a node\'s interfaces in step with those of its first.',
      risk: 'A node can put an interface into any security group of that interface\'s VPC.',
    }),
    bounded({
      actions: ['ec2:AttachNetworkInterface', 'ec2:DetachNetworkInterface', 'ec2:ModifyNetworkInterfaceAttribute'],
      resources: env.everyEc2('instance'),
      conditions: resourceTag(clusterTag(clusterName)),
      reason: 'An attachment is also authorized on the node.',
    }),
  ];
}
