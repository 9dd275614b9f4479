import { namesOf, owned, ownedByKubernetes, tagsAsOwned, UNCLAIMED, WorkloadCluster } from './cluster';
import { ec2, elb } from '../../permissions/actions';
import { bounded, regionalReads, tagOnCreate } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

/** The API server's load balancer, classic or network. Its name may be a hash or the user's own, so only tags can confine these. */
export function apiLoadBalancer({ env, name }: WorkloadCluster): Grant[] {
  const tags = tagsAsOwned(name);
  const [balancers, listeners, targetGroups] = ['loadbalancer/*', 'listener/*', 'targetgroup/*'].map((type) => env.elb(type));
  return [
    regionalReads(env, elb(
      'DescribeListeners', 'DescribeLoadBalancerAttributes', 'DescribeLoadBalancers', 'DescribeTags', 'DescribeTargetGroups',
      'DescribeTargetHealth',
    ), 'Each reconciliation reads the present state of the API\'s load balancer.'),
    bounded({
      actions: elb('CreateLoadBalancer', 'CreateTargetGroup'),
      resources: [balancers, targetGroups],
      conditions: tags,
      reason: 'The API server gets a load balancer, and a target group for each port of a network one.',
    }),
    tagOnCreate({ actions: elb('CreateListener', 'CreateLoadBalancer', 'CreateTargetGroup'), resources: [balancers, listeners, targetGroups], tags }),
    bounded({
      // CreateListener is authorized on the load balancer that it adds to.
      actions: elb(
        'AddTags', 'ApplySecurityGroupsToLoadBalancer', 'AttachLoadBalancerToSubnets', 'ConfigureHealthCheck', 'CreateListener',
        'DeleteListener', 'DeleteLoadBalancer', 'DeleteTargetGroup', 'DeregisterInstancesFromLoadBalancer', 'DeregisterTargets',
        'ModifyLoadBalancerAttributes', 'ModifyTargetGroupAttributes', 'RegisterInstancesWithLoadBalancer', 'RegisterTargets', 'RemoveTags',
        'SetSecurityGroups', 'SetSubnets',
      ),
      resources: [balancers, listeners, targetGroups],
      conditions: owned(name),
      reason: 'The load balancer follows the cluster\'s subnets, tags and control-plane machines, and goes with the cluster.',
      risk: 'AWS does not authorize a load balancer\'s subnets, security groups or targets, so it can name ones outside the cluster.',
    }),
    bounded({
      actions: elb('ModifyTargetGroupAttributes'),
      resources: ['additional-listener', 'apiserver-target'].map((prefix) => env.elb(`targetgroup/${prefix}-*`)),
      conditions: UNCLAIMED,
      reason: 'IAM may not see a new target group\'s tags yet. After a refusal the controller would create another, and never delete the first.',
      risk: 'It can change the attributes of a target group that is named like Cluster API\'s, but that Cluster API did not create.',
    }),
  ];
}

/** What Services leave behind would keep the VPC from being deleted. */
export function cleanUpAfterServices(cluster: WorkloadCluster): Grant[] {
  const { env } = cluster;
  return [
    regionalReads(env, ['tag:GetResources'], 'The controller finds what the cloud controller manager created for the cluster.'),
    ...namesOf(cluster).map((name) => bounded({
      actions: [...ec2('DeleteSecurityGroup'), ...elb('DeleteLoadBalancer', 'DeleteTargetGroup')],
      resources: [env.ec2('security-group/*'), env.elb('loadbalancer/*'), env.elb('targetgroup/*')],
      conditions: ownedByKubernetes(name),
      reason: 'Deleting a cluster also deletes the load balancers of its Services, and their security groups.',
    })),
  ];
}
