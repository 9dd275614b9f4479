import { protections, readProtections, usersResources } from './integrations';
import { LoadBalancerControllerRoleProps } from './props';
import { createSecurityGroups, EDIT_INGRESS, openClusterSecurityGroups } from '../../kubernetes/security-groups';
import { elb } from '../../permissions/actions';
import { allOf, condition, exceptTagKeys, namesTagKeys, requestTag, resourceTag } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads, residual, tagOnCreate, unscopable } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { clusterTag } from '../../permissions/tags';

/** The controller puts the cluster's name in this tag on all that it makes. Names can be set by annotation, so they confine nothing. */
const CLUSTER_NAME_TAG = 'elbv2.k8s.aws/cluster';

/** The permissions of the AWS Load Balancer Controller. */
export function loadBalancerControllerPermissions(context: Context, options: LoadBalancerControllerRoleProps): PermissionSet {
  const { env, inputs } = context;
  const clusterName = inputs.text('clusterName', options.clusterName, FORMATS.clusterName);
  return permissionSet(env, {
    policies: {
      NetworkPolicy: [...discover(env), ...readProtections(env), ...securityGroups(env, clusterName, inputs.vpcId(options.vpc))],
      LoadBalancerPolicy: loadBalancers(env, clusterName),
      BindingPolicy: usersResources(context, options),
      ProtectionPolicy: protections(context, options, resourceTag(CLUSTER_NAME_TAG, clusterName)),
    },
    ruledOut: {
      'elb-classic': 'The controller makes only application and network load balancers.',
      'elb-classic-default-group': 'The controller makes only application and network load balancers.',
    },
  });
}

function discover(env: Environment): Grant[] {
  return [
    regionalReads(env, [
      'ec2:DescribeAvailabilityZones', 'ec2:DescribeInstances', 'ec2:DescribeNetworkInterfaces', 'ec2:DescribeRouteTables',
      'ec2:DescribeSecurityGroups', 'ec2:DescribeSubnets', 'ec2:DescribeVpcs',
    ], 'The controller chooses subnets, and finds the security groups of nodes and pods.'),
    regionalReads(
      env,
      ['ec2:DescribeCoipPools', 'ec2:DescribeIpamPools', 'ec2:DescribeVpcPeeringConnections'],
      'ELB makes these reads as the caller for Outposts, for IPAM pools and for IPv6 targets.',
    ),
    residual({
      actions: ['ec2:GetCoipPoolUsage'],
      resources: [env.sharedEc2('coip-pool/*')],
      reason: 'On Outposts, ELB checks the pool of customer-owned addresses as the caller.',
      risk: 'It can read which addresses of any Outposts pool are in use.',
    }),
    regionalReads(env, ['acm:ListCertificates'], 'A host with no certificate annotation is matched against ACM.'),
    residual({
      actions: ['acm:DescribeCertificate'],
      resources: [env.arn('acm', 'certificate/*')],
      reason: 'The controller reads the domains of every certificate to find the one for a host.',
      risk: 'It can read the domains and status of any certificate of the region, but no private key.',
    }),
    unscopable(['shield:GetSubscriptionState'], 'The controller asks whether the account has Shield Advanced, from an endpoint in another region.'),
  ];
}

function securityGroups(env: Environment, clusterName: string, vpcId: string | undefined): Grant[] {
  const resources = env.everyEc2('security-group');
  const ours = resourceTag(CLUSTER_NAME_TAG, clusterName);
  return [
    ...createSecurityGroups(env, requestTag(CLUSTER_NAME_TAG, clusterName), vpcId),
    bounded({
      actions: [...EDIT_INGRESS, 'ec2:DeleteSecurityGroup'],
      resources,
      conditions: ours,
      reason: 'The controller keeps the rules of its own groups in step with the listeners, and deletes the groups at the end.',
    }),
    bounded({
      actions: ['ec2:CreateTags', 'ec2:DeleteTags'],
      resources,
      conditions: allOf(ours, exceptTagKeys([CLUSTER_NAME_TAG]), namesTagKeys()),
      reason: 'The tags of its own groups follow the annotations.',
    }),
    openClusterSecurityGroups(env, clusterTag(clusterName)),
  ];
}

function loadBalancers(env: Environment, clusterName: string): Grant[] {
  const tags = requestTag(CLUSTER_NAME_TAG, clusterName);
  const ours = resourceTag(CLUSTER_NAME_TAG, clusterName);
  const [balancers, listeners, rules] = ['loadbalancer', 'listener', 'listener-rule'].map((type) => [env.elb(`${type}/app/*`), env.elb(`${type}/net/*`)]);
  const targetGroups = [env.elb('targetgroup/*')];
  const everything = [...balancers, ...listeners, ...rules, ...targetGroups];
  return [
    regionalReads(env, elb(
      'DescribeCapacityReservation', 'DescribeListenerAttributes', 'DescribeListenerCertificates', 'DescribeListeners',
      'DescribeLoadBalancerAttributes', 'DescribeLoadBalancers', 'DescribeRules', 'DescribeTags', 'DescribeTargetGroupAttributes',
      'DescribeTargetGroups', 'DescribeTargetHealth', 'DescribeTrustStores',
    ), 'Each reconciliation reads the present state.'),
    bounded({
      actions: elb('CreateLoadBalancer', 'CreateTargetGroup'),
      resources: [...balancers, ...targetGroups],
      conditions: tags,
      reason: 'An Ingress, a Service or a Gateway gets a load balancer, and a target group for each backend.',
    }),
    tagOnCreate({ actions: elb('CreateListener', 'CreateLoadBalancer', 'CreateRule', 'CreateTargetGroup'), resources: everything, tags }),
    bounded({
      // CreateListener is authorized on the load balancer, and CreateRule on the listener.
      actions: elb(
        'AddListenerCertificates', 'CreateListener', 'CreateRule', 'DeleteListener', 'DeleteLoadBalancer', 'DeleteRule', 'DeleteTargetGroup',
        'DeregisterTargets', 'ModifyCapacityReservation', 'ModifyIpPools', 'ModifyListener', 'ModifyListenerAttributes',
        'ModifyLoadBalancerAttributes', 'ModifyRule', 'ModifyTargetGroup', 'ModifyTargetGroupAttributes', 'RegisterTargets',
        'RemoveListenerCertificates', 'SetIpAddressType', 'SetSecurityGroups', 'SetSubnets',
      ),
      resources: everything,
      conditions: ours,
      reason: 'The controller keeps its load balancers, listeners, rules and targets in step with the cluster, and deletes them at the end.',
      risk: 'AWS does not authorize a load balancer\'s subnets, security groups, certificates or targets, so it can name ones outside the cluster.',
    }),
    bounded({
      actions: elb('AddTags', 'RemoveTags'),
      resources: everything,
      conditions: allOf(ours, exceptTagKeys([CLUSTER_NAME_TAG])),
      reason: 'The tags of its own resources follow the annotations.',
    }),
    residual({
      actions: elb('SetRulePriorities'),
      resources: rules,
      // Nothing shows that AWS sends the rule's tags with this call. If it does, they confine it.
      conditions: condition('StringEqualsIfExists', `aws:ResourceTag/${CLUSTER_NAME_TAG}`, clusterName),
      reason: 'The controller reorders a listener\'s rules when paths change.',
      risk: 'It can reorder the rules of any listener in the region, although it cannot change or add one.',
      findings: [UNBOUNDED_WRITE],
    }),
  ];
}
