import { ec2, elb, iam, route53 } from '../../permissions/actions';
import { route53Arn } from '../../permissions/dns';
import { Environment } from '../../permissions/environment';
import { regionalReads, residual, unscopable } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

/** What every command reads. These alone suffice to make manifests and Ignition files. */
export function reads(env: Environment): Grant[] {
  return [
    regionalReads(env, [
      'autoscaling:DescribeAutoScalingGroups',
      ...ec2(
        'DescribeAccountAttributes', 'DescribeAddresses', 'DescribeAvailabilityZones', 'DescribeCarrierGateways', 'DescribeDhcpOptions',
        'DescribeEgressOnlyInternetGateways', 'DescribeHosts', 'DescribeImages', 'DescribeInstanceCreditSpecifications', 'DescribeInstances',
        'DescribeInstanceTypeOfferings', 'DescribeInstanceTypes', 'DescribeInternetGateways', 'DescribeKeyPairs', 'DescribeNatGateways',
        'DescribeNetworkAcls', 'DescribeNetworkInterfaceAttribute', 'DescribeNetworkInterfaces', 'DescribePlacementGroups', 'DescribePrefixLists',
        'DescribePublicIpv4Pools', 'DescribeRouteTables', 'DescribeSecurityGroupRules', 'DescribeSecurityGroups', 'DescribeSubnets',
        'DescribeTags', 'DescribeVolumes', 'DescribeVpcClassicLink', 'DescribeVpcClassicLinkDnsSupport', 'DescribeVpcEndpoints', 'DescribeVpcs',
        'GetEbsDefaultKmsKeyId',
      ),
      ...elb(
        'DescribeInstanceHealth', 'DescribeListeners', 'DescribeLoadBalancerAttributes', 'DescribeLoadBalancers', 'DescribeTags',
        'DescribeTargetGroupAttributes', 'DescribeTargetGroups', 'DescribeTargetHealth',
      ),
    ], 'The installer validates its configuration against the account, and waits for each resource that it creates or deletes.'),
    unscopable(
      ['ec2:DescribeRegions', ...iam('ListRoles', 'ListUsers'), ...route53('ListHostedZones', 'ListHostedZonesByName'), 'tag:GetResources'],
      'The installer finds the base domain\'s zone, and searches for what carries the cluster\'s tag. These calls go to other regions.',
    ),
    residual({
      actions: ec2('DescribeVpcAttribute', 'GetSecurityGroupsForVpc'),
      resources: [env.sharedEc2('vpc/*')],
      reason: 'The installer checks a VPC\'s DNS settings, and ELB lists its security groups as the caller.',
      risk: 'It can read the settings and list the security groups of every VPC in the region.',
    }),
    residual({
      actions: route53('GetChange', 'GetHostedZone', 'ListResourceRecordSets', 'ListTagsForResource'),
      resources: [route53Arn(env, 'change/*'), route53Arn(env, 'hostedzone/*')],
      reason: 'The installer checks that the cluster\'s names are free, and finds the records to delete.',
      risk: 'It can read the records of every hosted zone.',
    }),
    residual({
      actions: iam('GetInstanceProfile', 'GetRole', 'GetUser', 'ListInstanceProfiles'),
      resources: ['instance-profile/*', 'role/*', 'user/*'].map((resource) => env.iam(resource)),
      reason: 'The installer validates the nodes\' profiles, and reads each role and user because IAM lists them without their tags.',
      risk: 'It can read the tags and the trust policy of every role and user, but not their permissions.',
    }),
  ];
}
