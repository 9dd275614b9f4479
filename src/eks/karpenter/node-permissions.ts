import { KarpenterNodeRoleProps } from './node-props';
import { pullImages, sessionManager } from '../../kubernetes/node-permissions';
import { CHANGE_INTERFACE, inVpcIfKnown, placeInterfaces } from '../../kubernetes/vpc-cni';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { regionalReads, residual } from '../../permissions/recipes';
import { Grant, whenOn } from '../../permissions/statement';

/** The permissions of an EKS node, which any pod that reaches the metadata service shares. */
export function nodePermissions(context: Context, clusterName: string, options: KarpenterNodeRoleProps): PermissionSet {
  const { env, inputs } = context;
  return permissionSet(env, {
    policies: {
      NodePolicy: [
        ...joinCluster(env, clusterName),
        ...pullImages(context, { ...options, ecrPull: options.ecrPull ?? true }),
        ...sessionManager(context, options),
      ],
      NetworkPolicy: whenOn('vpcCni', inputs.flag('vpcCni', options.vpcCni, true), vpcCni(env, clusterName, inputs.vpcId(options.vpc))),
    },
  });
}

function joinCluster(env: Environment, clusterName: string): Grant[] {
  return [
    regionalReads(env, ['ec2:DescribeInstances', 'ec2:DescribeInstanceTypes'], 'A node looks up its own host name, and how many pods its type can hold.'),
    {
      actions: ['eks:DescribeCluster', 'eks-auth:AssumeRoleForPodIdentity'],
      resources: [env.arn('eks', `cluster/${clusterName}`)],
      reason: 'A node\'s bootstrap reads the cluster\'s settings, and the Pod Identity agent fetches credentials for its pods.',
    },
  ];
}

function vpcCni(env: Environment, clusterName: string, vpcId: string | undefined): Grant[] {
  return [
    regionalReads(
      env,
      ['ec2:DescribeNetworkInterfaces', 'ec2:DescribeSecurityGroups', 'ec2:DescribeSubnets', 'ec2:DescribeTags'],
      'The VPC CNI finds its node\'s interfaces, and the subnets and security groups for new ones.',
    ),
    residual({
      actions: [...CHANGE_INTERFACE, 'ec2:CreateNetworkInterface', 'ec2:CreateTags'].sort(),
      resources: env.everyEc2('network-interface'),
      conditions: inVpcIfKnown(env, vpcId),
      reason: 'The VPC CNI gives pods their addresses. It tags a node\'s first interface itself, so no tag can confine it.',
      risk: 'A node can change any network interface of the VPC, or without vpc of the region. Give the CNI its own role, and turn vpcCni off.',
      findings: [UNBOUNDED_WRITE],
    }),
    ...placeInterfaces(env, clusterName, vpcId),
  ];
}
