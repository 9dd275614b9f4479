import { VpcCniRoleProps } from './props';
import { CHANGE_INTERFACE, inVpcIfKnown, placeInterfaces } from '../../kubernetes/vpc-cni';
import { ec2, logs } from '../../permissions/actions';
import { allOf, condition } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads, residual } from '../../permissions/recipes';
import { Grant, whenOn } from '../../permissions/statement';

/** The CNI writes this on its interfaces only if it has `CLUSTER_NAME`. */
const CLUSTER_NAME_TAG = 'cluster.k8s.amazonaws.com/name';

/** The permissions of the VPC CNI, and of the network policy agent in its pod. */
export function vpcCniPermissions({ env, inputs }: Context, props: VpcCniRoleProps): PermissionSet {
  const clusterName = inputs.text('clusterName', props.clusterName, FORMATS.clusterName);
  const vpcId = inputs.vpcId(inputs.required('vpc', props.vpc, 'the VPC of the cluster\'s nodes'));
  return permissionSet(env, {
    policies: {
      NetworkPolicy: [
        regionalReads(
          env,
          ec2('DescribeInstances', 'DescribeInstanceTypes', 'DescribeNetworkInterfaces', 'DescribeSecurityGroups', 'DescribeSubnets'),
          'The VPC CNI finds its node\'s interfaces and limits, and the subnets and security groups for new interfaces.',
        ),
        ...manageInterfaces(env, clusterName, vpcId),
        ...placeInterfaces(env, clusterName, vpcId),
      ],
      LogPolicy: whenOn('networkPolicyLogs', inputs.flag('networkPolicyLogs', props.networkPolicyLogs), logPolicyEvents(env, clusterName)),
    },
  });
}

function manageInterfaces(env: Environment, clusterName: string, vpcId: string | undefined): Grant[] {
  const resources = env.everyEc2('network-interface');
  // A node's first interface has no tag, and the CNI exits if it cannot tag it. So the tag can only keep the CNI out of a neighbour's.
  const ours = allOf(inVpcIfKnown(env, vpcId), condition('StringEqualsIfExists', `aws:ResourceTag/${CLUSTER_NAME_TAG}`, clusterName));
  const reach = {
    risk: `It can change any interface of the VPC whose ${CLUSTER_NAME_TAG} tag names no other cluster, such as those of other instances.`,
    findings: [UNBOUNDED_WRITE],
  };
  return [
    residual({
      actions: ec2('CreateNetworkInterface'),
      resources,
      reason: 'The VPC CNI adds an interface when a node needs more addresses. A new interface has no VPC yet.',
      risk: 'A new interface need not have the cluster\'s tag, although its subnet must be in the VPC.',
      findings: [UNBOUNDED_WRITE],
    }),
    residual({
      actions: CHANGE_INTERFACE,
      resources,
      conditions: ours,
      reason: 'The VPC CNI keeps a pool of addresses for each node, and deletes the interfaces that were left behind.',
      ...reach,
    }),
    residual({
      actions: ec2('CreateTags'),
      resources,
      conditions: allOf(ours, condition('StringEqualsIfExists', `aws:RequestTag/${CLUSTER_NAME_TAG}`, clusterName)),
      reason: 'The VPC CNI tags each interface that it creates, and each one that it finds on its node.',
      ...reach,
    }),
  ];
}

function logPolicyEvents(env: Environment, clusterName: string): Grant[] {
  const group = env.arn('logs', `log-group:/aws/eks/${clusterName}/cluster`);
  return [
    regionalReads(env, logs('DescribeLogGroups'), 'The network policy agent looks for the cluster\'s log group.'),
    bounded({ actions: logs('CreateLogGroup'), resources: [group, `${group}:*`], reason: 'The agent creates that group if it does not find it.' }),
    bounded({
      actions: logs('CreateLogStream', 'PutLogEvents'),
      resources: [`${group}:log-stream:aws-network-policy-agent-audit-*`],
      reason: 'The agent logs its verdicts to streams of its own, in the group that also holds the control plane\'s audit log.',
    }),
  ];
}
