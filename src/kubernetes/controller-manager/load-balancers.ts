import { elb } from '../../permissions/actions';
import { allOf, requestTag, resourceTag } from '../../permissions/conditions';
import { Environment } from '../../permissions/environment';
import { bounded, regionalReads, tagOnCreate } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { OWNED } from '../../permissions/tags';
import { createSecurityGroups, openClusterSecurityGroups } from '../security-groups';

/** An installer's API load balancer has the cluster tag too, but not this one. */
export const SERVICE_TAG = 'kubernetes.io/service-name';

/** The service controller: classic and network load balancers, and their security groups. */
export function serviceLoadBalancers(env: Environment, tag: string, vpcId: string | undefined): Grant[] {
  return [
    regionalReads(env, [
      'ec2:DescribeRouteTables',
      'ec2:DescribeSecurityGroups',
      'ec2:DescribeSubnets',
      'ec2:DescribeVpcs',
      ...elb(
        'DescribeListeners', 'DescribeLoadBalancerAttributes', 'DescribeLoadBalancerPolicies', 'DescribeLoadBalancers',
        'DescribeTargetGroupAttributes', 'DescribeTargetGroups', 'DescribeTargetHealth',
      ),
    ], 'The service controller chooses subnets, and reads the present state of each load balancer.'),
    ...securityGroups(env, tag, vpcId),
    ...loadBalancers(env, tag),
  ];
}

function securityGroups(env: Environment, tag: string, vpcId: string | undefined): Grant[] {
  return [
    ...createSecurityGroups(env, requestTag(tag, OWNED), vpcId),
    openClusterSecurityGroups(env, tag),
    bounded({
      actions: ['ec2:DeleteSecurityGroup'],
      resources: env.everyEc2('security-group'),
      conditions: resourceTag(tag, OWNED),
      reason: 'A load balancer\'s security group goes when its Service goes.',
    }),
  ];
}

/** Names come from the Service's UID, so only tags can confine these. */
function loadBalancers(env: Environment, tag: string): Grant[] {
  const newTags = allOf(requestTag(tag, OWNED), requestTag(SERVICE_TAG));
  const ours = allOf(resourceTag(tag, OWNED), resourceTag(SERVICE_TAG));
  const [balancers, listeners, targetGroups] = ['loadbalancer/*', 'listener/net/*', 'targetgroup/*'].map((type) => env.elb(type));
  return [
    bounded({
      actions: elb('CreateLoadBalancer', 'CreateTargetGroup'),
      resources: [balancers, targetGroups],
      conditions: newTags,
      reason: 'A Service of type LoadBalancer gets a load balancer, and a target group for each port of a network one.',
    }),
    tagOnCreate({ actions: elb('CreateListener', 'CreateLoadBalancer', 'CreateTargetGroup'), resources: [balancers, listeners, targetGroups], tags: newTags }),
    bounded({
      // The three Create calls here are authorized on the load balancer that they add to.
      actions: elb(
        'AddTags', 'ApplySecurityGroupsToLoadBalancer', 'AttachLoadBalancerToSubnets', 'ConfigureHealthCheck', 'CreateListener',
        'CreateLoadBalancerListeners', 'CreateLoadBalancerPolicy', 'DeleteLoadBalancer', 'DeleteLoadBalancerListeners',
        'DeregisterInstancesFromLoadBalancer', 'DetachLoadBalancerFromSubnets', 'ModifyLoadBalancerAttributes',
        'RegisterInstancesWithLoadBalancer', 'SetIpAddressType', 'SetLoadBalancerPoliciesForBackendServer', 'SetLoadBalancerPoliciesOfListener',
        'SetSecurityGroups',
      ),
      resources: [balancers],
      conditions: ours,
      reason: 'The controller keeps each load balancer in step with its Service and its annotations, and deletes it with the Service.',
      risk: 'AWS does not authorize a load balancer\'s subnets, security groups or targets, so it can name ones outside the cluster.',
    }),
    bounded({
      actions: elb(
        'DeleteListener', 'DeleteTargetGroup', 'DeregisterTargets', 'ModifyListener', 'ModifyTargetGroup', 'ModifyTargetGroupAttributes',
        'RegisterTargets',
      ),
      resources: [listeners, targetGroups],
      conditions: ours,
      reason: 'The listeners and targets of a network load balancer follow the Service\'s ports and the cluster\'s nodes.',
    }),
  ];
}
