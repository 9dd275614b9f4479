import { namesOf, owned, tagsAsOwned, WorkloadCluster } from './cluster';
import { autoscaling, ec2 } from '../../permissions/actions';
import { Environment } from '../../permissions/environment';
import { bounded, regionalReads, residual, tagOnCreate } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

export const MACHINE_POOL_RISK = 'Auto Scaling launches the newest version of a template without checking it against the caller, ' +
  'so the controller can launch any instance profile of the account, in any subnet and security group.';

/** A group has its pool's name, with no cluster prefix. */
export function everyScalingGroup(env: Environment): string {
  return env.arn('autoscaling', 'autoScalingGroup:*:autoScalingGroupName/*');
}

/** Each pool is a launch template and an Auto Scaling group. */
export function machinePools(cluster: WorkloadCluster): Grant[] {
  const { env } = cluster;
  const templates = env.everyEc2('launch-template');
  const groups = [everyScalingGroup(env)];
  return [
    regionalReads(
      env,
      autoscaling('DescribeAutoScalingGroups', 'DescribeInstanceRefreshes', 'DescribeLifecycleHooks'),
      'Each reconciliation reads the present state of a pool.',
    ),
    {
      ...regionalReads(env, ec2('DescribeLaunchTemplateVersions'), 'The controller compares a pool\'s template with what the pool asks for.'),
      risk: 'It can read the user data of every launch template in the region, which for other clusters\' pools holds their join tokens.',
    },
    ...namesOf(cluster).flatMap((name) => [
      bounded({
        actions: [...autoscaling('CreateAutoScalingGroup'), ...ec2('CreateLaunchTemplate')],
        resources: [...groups, ...templates],
        conditions: tagsAsOwned(name),
        reason: 'A pool gets a launch template and an Auto Scaling group.',
      }),
      tagOnCreate({ actions: ec2('CreateLaunchTemplate'), resources: templates, tags: tagsAsOwned(name) }),
      bounded({
        actions: ec2('CreateLaunchTemplateVersion', 'CreateTags', 'DeleteLaunchTemplate', 'DeleteLaunchTemplateVersions', 'DeleteTags', 'RunInstances'),
        resources: templates,
        conditions: owned(name),
        reason: 'The controller versions, tags, prunes and deletes a pool\'s template, and AWS test-launches it as the caller.',
        risk: MACHINE_POOL_RISK,
      }),
      bounded({
        actions: autoscaling(
          'CancelInstanceRefresh', 'CreateOrUpdateTags', 'DeleteAutoScalingGroup', 'DeleteLifecycleHook', 'DeleteTags', 'PutLifecycleHook',
          'ResumeProcesses', 'StartInstanceRefresh', 'SuspendProcesses', 'UpdateAutoScalingGroup',
        ),
        resources: groups,
        conditions: owned(name),
        reason: 'The controller scales, rolls, tags and deletes a pool\'s group, and keeps its hooks current.',
      }),
    ]),
  ];
}

export function testLaunch({ env }: WorkloadCluster): Grant {
  return residual({
    actions: ec2('RunInstances'),
    resources: [env.ec2('network-interface/*'), env.sharedEc2('subnet/*')],
    reason: 'The test launch of a pool\'s template has an untagged interface, and a subnet that AWS chooses.',
    risk: 'A machine can use any unattached network interface, and any subnet of its security groups\' VPC.',
  });
}
