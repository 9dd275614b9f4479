import { ClusterAutoscalerRoleProps } from './props';
import { autoscaling, ec2, eks } from '../../permissions/actions';
import { Context } from '../../permissions/context';
import { Format, FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { clusterTag } from '../../permissions/tags';
import { onNamedGroups } from '../common/scaling-groups';
import { grantsOf, Permission } from '../workload/permission';

/** IAM reads a tag's key in any case. */
const CLUSTER_NAME: Format = {
  ...FORMATS.clusterName,
  description: `${FORMATS.clusterName.description}, and not "enabled", because every cluster's groups have k8s.io/cluster-autoscaler/enabled`,
  pattern: new RegExp(`(?!enabled$)${FORMATS.clusterName.pattern.source}`, 'i'),
};

const SCALE = autoscaling('SetDesiredCapacity', 'TerminateInstanceInAutoScalingGroup');

/** The permissions of the Cluster Autoscaler. Auto Scaling launches instances with its own linked role, so nothing is passed. */
export function clusterAutoscalerPermissions(context: Context, props: ClusterAutoscalerRoleProps): PermissionSet {
  const { env, inputs } = context;
  const clusterName = inputs.text('clusterName', props.clusterName, CLUSTER_NAME);
  const scaleTagged = (tagKey: string, reason: string): Permission => Permission.changeTagged({ actions: SCALE, resourceTypes: ['autoScalingGroup'], tagKey, reason });
  const always = [
    Permission.readInRegion({
      actions: [
        ...autoscaling('DescribeAutoScalingGroups', 'DescribeLaunchConfigurations', 'DescribeScalingActivities'),
        ...ec2('DescribeImages', 'DescribeInstanceTypes', 'DescribeLaunchTemplateVersions', 'GetInstanceTypesFromInstanceRequirements'),
      ],
      reason: 'The autoscaler finds its groups, works out what a new node of each would hold, and learns why a launch failed.',
    }),
    Permission.statement({
      actions: eks('DescribeNodegroup'),
      resources: [env.arn('eks', `nodegroup/${clusterName}/*`)],
      reason: 'An empty managed node group shows its labels and taints only through EKS.',
    }),
    scaleTagged(`k8s.io/cluster-autoscaler/${clusterName}`, 'The autoscaler grows and shrinks the groups that it discovers by this tag.'),
    scaleTagged(clusterTag(clusterName), 'A group that --nodes names may have only the cluster\'s tag.'),
  ];
  return permissionSet(env, {
    policies: {
      ScalingPolicy: [
        ...grantsOf(context, always),
        ...onNamedGroups(context, props.autoScalingGroups, SCALE, 'The autoscaler grows and shrinks these groups, which need no tag.'),
      ],
    },
  });
}
