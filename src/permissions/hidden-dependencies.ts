import { ec2, efs, eks, elb, secrets } from './actions';

/** When AWS makes a further check, in words that complete "needed when". */
export const CIRCUMSTANCES = {
  'always': 'always',
  'documented': 'AWS documents it, although some of its own roles make the call without',
  'first-use': 'the account does not have the service-linked role yet',
  'tags-in-call': 'the call carries tags',
  'instance-profile': 'the instance has an instance profile',
  'spot': 'the launch is the account\'s first on Spot',
  'ssm-image': 'the image is given as an SSM alias',
  'customer-key': 'the volume uses a customer key, even as the account\'s default',
  'elb-v2': 'the load balancer is a network or application one',
  'elb-v2-security-groups': 'a network or application load balancer has security groups',
  'elb-classic': 'the load balancer is a classic one',
  'elb-classic-default-group': 'a classic load balancer is given no security group',
  'private-dns': 'the endpoint has private DNS',
  'launch-template': 'the group uses a launch template',
  'remote-access': 'the node group has an SSH key',
  'names-a-role': 'the call names a role',
  'node-access-entry': 'the entry is for the role of EC2 nodes',
  'vpc-lattice': 'the traffic source is a VPC Lattice target group',
  'secret-customer-key': 'the secret is encrypted with a customer key',
  'secret-replicas': 'the secret has replicas in other regions',
  'secret-filters': 'the call selects secrets by a filter',
  'rotation-function': 'a Lambda function rotates the secret',
  'secrets-encryption': 'the cluster encrypts its Secrets with a key',
  'key-policy-bypass': 'the call bypasses the key policy\'s lockout check',
} as const;

export type Circumstance = keyof typeof CIRCUMSTANCES;

/** "Granting one of `calls` also needs `needs`": checks that AWS makes against the caller, who never makes those calls. */
export interface HiddenDependency {
  readonly calls: readonly string[];
  readonly needs: readonly string[];
  readonly when: Circumstance;
  /** On whose word. */
  readonly source: string;
  /** Set when `needs` is the creation of this service's linked role. */
  readonly linkedService?: string;
}

const ELB_GUIDE = 'Elastic Load Balancing guide, API permissions';
const AUTO_SCALING_GUIDE = 'Auto Scaling guide, API permissions';
const SECRETS_REFERENCE = 'Secrets Manager API reference, required permissions';
const REFERENCE = 'AWS Service Authorization Reference';
const CLUSTERAWSADM = 'clusterawsadm\'s controller policy';
const UNCHECKED = 'general knowledge of AWS, not checked against a source';

function linkedRole(calls: string[], linkedService: string, source: string, when: Circumstance = 'first-use'): HiddenDependency {
  return { calls, needs: ['iam:CreateServiceLinkedRole'], when, source, linkedService };
}

// The guide also lists two ClassicLink reads for the calls on classic instances. AWS's own EKS policy omits them, and so do we.
const LOAD_BALANCING: HiddenDependency[] = [
  {
    calls: elb('CreateLoadBalancer'),
    needs: ec2('DescribeAccountAttributes', 'DescribeInternetGateways', 'DescribeSecurityGroups', 'DescribeSubnets', 'DescribeVpcs'),
    when: 'always',
    source: `${ELB_GUIDE}; kubernetes/cloud-provider-aws#59`,
  },
  linkedRole(elb('CreateLoadBalancer'), 'elasticloadbalancing.amazonaws.com', ELB_GUIDE),
  { calls: elb('CreateLoadBalancer'), needs: ec2('DescribeAddresses'), when: 'elb-v2', source: ELB_GUIDE },
  {
    calls: elb('CreateLoadBalancer'),
    needs: ec2('GetSecurityGroupsForVpc'),
    when: 'elb-v2-security-groups',
    source: 'kubernetes-sigs/aws-load-balancer-controller#3917',
  },
  { calls: elb('CreateLoadBalancer'), needs: ec2('CreateSecurityGroup'), when: 'elb-classic-default-group', source: ELB_GUIDE },
  {
    calls: elb('CreateLoadBalancer', 'CreateTargetGroup', 'CreateListener', 'CreateRule'),
    needs: elb('AddTags'),
    when: 'tags-in-call',
    source: `${REFERENCE}; kubernetes-sigs/aws-load-balancer-controller#3428`,
  },
  { calls: elb('CreateTargetGroup'), needs: ec2('DescribeInternetGateways', 'DescribeVpcs'), when: 'documented', source: ELB_GUIDE },
  {
    calls: elb('RegisterTargets'),
    needs: ec2('DescribeInstances', 'DescribeInternetGateways', 'DescribeSubnets', 'DescribeVpcs'),
    when: 'documented',
    source: ELB_GUIDE,
  },
  { calls: elb('SetSubnets', 'SetIpAddressType', 'AttachLoadBalancerToSubnets'), needs: ec2('DescribeSubnets'), when: 'documented', source: ELB_GUIDE },
  {
    calls: elb('ApplySecurityGroupsToLoadBalancer'),
    needs: ec2('DescribeAccountAttributes', 'DescribeSecurityGroups'),
    when: 'documented',
    source: ELB_GUIDE,
  },
  { calls: elb('DescribeLoadBalancers'), needs: ec2('DescribeSecurityGroups'), when: 'elb-classic', source: ELB_GUIDE },
  { calls: elb('RegisterInstancesWithLoadBalancer'), needs: ec2('DescribeAccountAttributes', 'DescribeInstances'), when: 'documented', source: ELB_GUIDE },
  { calls: elb('DeregisterInstancesFromLoadBalancer', 'DescribeInstanceHealth'), needs: ec2('DescribeInstances'), when: 'documented', source: ELB_GUIDE },
  {
    calls: elb('EnableAvailabilityZonesForLoadBalancer', 'DisableAvailabilityZonesForLoadBalancer'),
    needs: ec2('DescribeAccountAttributes', 'DescribeInternetGateways', 'DescribeVpcs'),
    when: 'documented',
    source: ELB_GUIDE,
  },
  { calls: elb('EnableAvailabilityZonesForLoadBalancer'), needs: ec2('DescribeSubnets'), when: 'documented', source: ELB_GUIDE },
];

const EC2: HiddenDependency[] = [
  {
    calls: ec2(
      'AllocateAddress', 'AllocateHosts', 'AuthorizeSecurityGroupIngress', 'CopyVolumes', 'CreateCarrierGateway', 'CreateDhcpOptions',
      'CreateEgressOnlyInternetGateway', 'CreateFleet', 'CreateInternetGateway', 'CreateLaunchTemplate', 'CreateNatGateway',
      'CreateNetworkInterface', 'CreateRouteTable', 'CreateSecurityGroup', 'CreateSnapshot', 'CreateSubnet', 'CreateVolume', 'CreateVpc',
      'CreateVpcEndpoint', 'RunInstances',
    ),
    needs: ec2('CreateTags'),
    when: 'tags-in-call',
    source: REFERENCE,
  },
  { calls: ec2('RunInstances'), needs: ['iam:PassRole'], when: 'instance-profile', source: REFERENCE },
  { calls: ec2('AssociateIamInstanceProfile'), needs: ['iam:PassRole'], when: 'always', source: REFERENCE },
  linkedRole(ec2('RunInstances'), 'spot.amazonaws.com', `${CLUSTERAWSADM}; aws/karpenter-provider-aws#504`, 'spot'),
  { calls: ec2('RunInstances', 'CreateLaunchTemplate', 'CreateLaunchTemplateVersion'), needs: ['ssm:GetParameters'], when: 'ssm-image', source: REFERENCE },
  {
    calls: ec2('RunInstances', 'CreateVolume', 'AttachVolume'),
    needs: ['kms:CreateGrant', 'kms:Decrypt', 'kms:DescribeKey', 'kms:GenerateDataKeyWithoutPlaintext', 'kms:ReEncryptFrom', 'kms:ReEncryptTo'],
    when: 'customer-key',
    source: 'the EBS CSI driver\'s install guide; ROSANodePoolManagementPolicy',
  },
  { calls: ec2('CreateVpcEndpoint'), needs: ec2('DescribeSecurityGroups', 'DescribeSubnets', 'DescribeVpcs'), when: 'documented', source: REFERENCE },
  { calls: ec2('CreateVpcEndpoint'), needs: ['route53:AssociateVPCWithHostedZone'], when: 'private-dns', source: REFERENCE },
];

const SCALING_GROUP_WRITES = ['autoscaling:CreateAutoScalingGroup', 'autoscaling:UpdateAutoScalingGroup'];

const AUTO_SCALING: HiddenDependency[] = [
  linkedRole(['autoscaling:CreateAutoScalingGroup'], 'autoscaling.amazonaws.com', AUTO_SCALING_GUIDE),
  { calls: SCALING_GROUP_WRITES, needs: ['iam:PassRole'], when: 'instance-profile', source: `${AUTO_SCALING_GUIDE}; ${REFERENCE}` },
  { calls: SCALING_GROUP_WRITES, needs: ec2('RunInstances', 'CreateTags'), when: 'launch-template', source: AUTO_SCALING_GUIDE },
  { calls: ['autoscaling:CreateAutoScalingGroup', 'autoscaling:PutLifecycleHook'], needs: ['iam:PassRole'], when: 'names-a-role', source: AUTO_SCALING_GUIDE },
  {
    calls: ['autoscaling:CreateLaunchConfiguration'],
    needs: ec2(
      'DescribeImages', 'DescribeInstanceAttribute', 'DescribeInstances', 'DescribeKeyPairs', 'DescribeSecurityGroups',
      'DescribeSpotInstanceRequests', 'DescribeVpcClassicLink',
    ),
    when: 'always',
    source: AUTO_SCALING_GUIDE,
  },
  { calls: ['autoscaling:CreateLaunchConfiguration'], needs: ['iam:PassRole'], when: 'instance-profile', source: AUTO_SCALING_GUIDE },
  { calls: ['autoscaling:AttachTrafficSources'], needs: ['vpc-lattice:RegisterTargets'], when: 'vpc-lattice', source: AUTO_SCALING_GUIDE },
  { calls: ['autoscaling:DetachTrafficSources'], needs: ['vpc-lattice:DeregisterTargets'], when: 'vpc-lattice', source: AUTO_SCALING_GUIDE },
];

const EKS: HiddenDependency[] = [
  { calls: eks('CreateCluster', 'CreateNodegroup', 'CreateFargateProfile'), needs: ['iam:PassRole'], when: 'always', source: CLUSTERAWSADM },
  linkedRole(eks('CreateCluster'), 'eks.amazonaws.com', CLUSTERAWSADM),
  { calls: eks('CreateCluster', 'CreateFargateProfile'), needs: eks('TagResource'), when: 'tags-in-call', source: 'aws/aws-cdk#7163; aws/aws-cdk#7302' },
  {
    calls: eks('CreateAccessEntry', 'CreateAddon', 'CreateNodegroup', 'CreatePodIdentityAssociation'),
    needs: eks('TagResource'),
    when: 'tags-in-call',
    source: UNCHECKED,
  },
  { calls: eks('CreateCluster', 'AssociateEncryptionConfig'), needs: ['kms:CreateGrant', 'kms:DescribeKey'], when: 'secrets-encryption', source: CLUSTERAWSADM },
  {
    calls: eks('CreateNodegroup'),
    needs: ['ec2:DescribeSubnets', 'iam:GetRole', 'iam:ListAttachedRolePolicies'],
    when: 'always',
    source: 'aws-controllers-k8s/community#2164; terraform-aws-modules/terraform-aws-eks#823',
  },
  linkedRole(eks('CreateNodegroup'), 'eks-nodegroup.amazonaws.com', CLUSTERAWSADM),
  { calls: eks('CreateNodegroup'), needs: ec2('RunInstances'), when: 'launch-template', source: 'aws-samples/terraform-eks-code#13' },
  {
    calls: eks('CreateNodegroup'),
    needs: ec2('DescribeLaunchTemplates', 'DescribeLaunchTemplateVersions'),
    when: 'launch-template',
    source: 'CloudFormation\'s schema for AWS::EKS::Nodegroup',
  },
  { calls: eks('CreateNodegroup'), needs: ec2('DescribeKeyPairs'), when: 'remote-access', source: 'kubernetes-sigs/cluster-api-provider-aws#2404' },
  { calls: eks('UpdateNodegroupVersion'), needs: ec2('RunInstances'), when: 'launch-template', source: UNCHECKED },
  { calls: eks('CreateAddon', 'UpdateAddon'), needs: ['iam:PassRole'], when: 'names-a-role', source: CLUSTERAWSADM },
  { calls: eks('CreateAccessEntry'), needs: ['iam:PassRole'], when: 'node-access-entry', source: 'EKS guide, access entries' },
  { calls: eks('CreatePodIdentityAssociation'), needs: ['iam:PassRole'], when: 'always', source: 'aws-samples/appmod-blueprints#816' },
  { calls: eks('UpdatePodIdentityAssociation'), needs: ['iam:PassRole'], when: 'names-a-role', source: UNCHECKED },
  linkedRole(eks('CreateFargateProfile'), 'eks-fargate.amazonaws.com', CLUSTERAWSADM),
];

const SECRETS_MANAGER: HiddenDependency[] = [
  { calls: secrets('CreateSecret'), needs: secrets('TagResource'), when: 'tags-in-call', source: SECRETS_REFERENCE },
  { calls: secrets('CreateSecret'), needs: secrets('ReplicateSecretToRegions'), when: 'secret-replicas', source: SECRETS_REFERENCE },
  { calls: secrets('CreateSecret'), needs: ['kms:Decrypt', 'kms:GenerateDataKey'], when: 'secret-customer-key', source: SECRETS_REFERENCE },
  { calls: secrets('PutSecretValue'), needs: ['kms:Decrypt', 'kms:GenerateDataKey'], when: 'secret-customer-key', source: UNCHECKED },
  {
    calls: secrets('ReplicateSecretToRegions', 'UpdateSecret'),
    needs: ['kms:Decrypt', 'kms:Encrypt', 'kms:GenerateDataKey'],
    when: 'secret-customer-key',
    source: SECRETS_REFERENCE,
  },
  { calls: secrets('BatchGetSecretValue', 'GetSecretValue'), needs: ['kms:Decrypt'], when: 'secret-customer-key', source: SECRETS_REFERENCE },
  { calls: secrets('BatchGetSecretValue'), needs: secrets('GetSecretValue'), when: 'always', source: SECRETS_REFERENCE },
  { calls: secrets('BatchGetSecretValue'), needs: secrets('ListSecrets'), when: 'secret-filters', source: SECRETS_REFERENCE },
  { calls: secrets('RotateSecret'), needs: ['lambda:InvokeFunction'], when: 'rotation-function', source: SECRETS_REFERENCE },
  { calls: secrets('ValidateResourcePolicy'), needs: secrets('PutResourcePolicy'), when: 'always', source: SECRETS_REFERENCE },
];

const STORAGE: HiddenDependency[] = [
  { calls: efs('CreateAccessPoint'), needs: efs('TagResource'), when: 'tags-in-call', source: 'AmazonEFSCSIDriverPolicy' },
];

const IDENTITY_AND_KEYS: HiddenDependency[] = [
  { calls: ['iam:AddRoleToInstanceProfile'], needs: ['iam:PassRole'], when: 'always', source: REFERENCE },
  { calls: ['iam:CreateInstanceProfile'], needs: ['iam:TagInstanceProfile'], when: 'tags-in-call', source: 'Karpenter\'s controller policy' },
  { calls: ['iam:CreateRole'], needs: ['iam:TagRole'], when: 'tags-in-call', source: UNCHECKED },
  { calls: ['iam:CreateOpenIDConnectProvider'], needs: ['iam:TagOpenIDConnectProvider'], when: 'tags-in-call', source: UNCHECKED },
  { calls: ['kms:CreateKey'], needs: ['kms:TagResource'], when: 'tags-in-call', source: REFERENCE },
  { calls: ['kms:CreateKey'], needs: ['kms:PutKeyPolicy'], when: 'key-policy-bypass', source: REFERENCE },
];

/** The one table of hidden dependencies. Permission sets, the checks, the command and the manual all read it. */
export const HIDDEN_DEPENDENCIES: readonly HiddenDependency[] = [
  ...LOAD_BALANCING, ...EC2, ...AUTO_SCALING, ...EKS, ...SECRETS_MANAGER, ...STORAGE, ...IDENTITY_AND_KEYS,
];
