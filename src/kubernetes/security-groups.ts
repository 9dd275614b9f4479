import { Conditions, resourceTag } from '../permissions/conditions';
import { Environment } from '../permissions/environment';
import { bounded, createTagged, residual } from '../permissions/recipes';
import { Grant, whenGiven } from '../permissions/statement';

export const EDIT_INGRESS = ['ec2:AuthorizeSecurityGroupIngress', 'ec2:RevokeSecurityGroupIngress'];

/** Creates security groups for load balancers, with the request tags that mark them as ours. */
export function createSecurityGroups(env: Environment, tags: Conditions, vpcId: string | undefined): Grant[] {
  const inVpc = {
    actions: ['ec2:CreateSecurityGroup', 'ec2:GetSecurityGroupsForVpc'],
    resources: [env.sharedEc2(`vpc/${vpcId ?? '*'}`)],
    reason: 'A new security group is also authorized on its VPC, and ELB lists that VPC\'s groups as the caller.',
    prop: 'vpc',
  };
  return [
    ...createTagged({
      actions: ['ec2:CreateSecurityGroup'],
      resources: env.everyEc2('security-group'),
      tags,
      reason: 'A load balancer gets a security group of its own.',
    }),
    vpcId ? bounded(inVpc) : residual({ ...inVpc, risk: 'It can create and list security groups in any VPC of the region. vpc narrows that.' }),
  ];
}

/** Lets a load balancer's traffic into the groups that have the cluster's tag. */
export function openClusterSecurityGroups(env: Environment, tag: string): Grant {
  return bounded({
    actions: EDIT_INGRESS,
    resources: env.everyEc2('security-group'),
    conditions: resourceTag(tag),
    reason: 'The controller opens a load balancer\'s ports on the cluster\'s groups, whose tag may have any value.',
  });
}

/** Lets a load balancer's traffic into the groups that `securityGroups` lists. */
export function openListedSecurityGroups(env: Environment, groupIds: readonly string[]): Grant[] {
  return whenGiven('securityGroups', groupIds, (ids) => [{
    actions: EDIT_INGRESS,
    resources: ids.map((id) => env.ec2(`security-group/${id}`)),
    reason: 'The controller opens the only security group of a node or a pod, whatever its tags.',
  }]);
}
