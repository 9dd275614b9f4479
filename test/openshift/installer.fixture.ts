import * as iam from 'aws-cdk-lib/aws-iam';
import { zone, zoneRole } from './world';
import { Identity, OpenShiftInstallerRole, OpenShiftInstallerUser } from '../../src';
import { Fixture } from '../support/fixture';
import { ACCOUNT, key, once, role, securityGroup, vpc } from '../support/world';

const NODES = ['alpha-node', 'alpha-control-plane'];

const READ_BACK = 'The installer\'s permission groups list it, mostly for Terraform to read back what it made.';
const keptOnUpstreamsWord = Object.fromEntries([
  'autoscaling:DescribeAutoScalingGroups',
  ...[
    'DescribeDhcpOptions', 'DescribeInstanceCreditSpecifications', 'DescribeKeyPairs', 'DescribeNetworkAcls', 'DescribePrefixLists',
    'DescribeSecurityGroupRules', 'DescribeTags', 'DescribeVolumes', 'DescribeVpcClassicLink', 'DescribeVpcClassicLinkDnsSupport',
    'GetEbsDefaultKmsKeyId',
  ].map((name) => `ec2:${name}`),
  'elasticloadbalancing:DescribeInstanceHealth',
  'elasticloadbalancing:DescribeTargetGroupAttributes',
  'iam:ListInstanceProfiles',
  ...[
    'GetAccelerateConfiguration', 'GetBucketAcl', 'GetBucketCORS', 'GetBucketLocation', 'GetBucketLogging', 'GetBucketObjectLockConfiguration',
    'GetBucketPolicy', 'GetBucketRequestPayment', 'GetBucketTagging', 'GetBucketVersioning', 'GetBucketWebsite', 'GetEncryptionConfiguration',
    'GetLifecycleConfiguration', 'GetObjectAcl', 'GetObjectTagging', 'GetObjectVersion', 'GetReplicationConfiguration',
  ].map((name) => `s3:${name}`),
].map((action) => [action, READ_BACK]));

const shared: Omit<Fixture, 'construct'> = {
  cases: ['installer'],
  props: (stack, infrastructureId) => ({
    infrastructureId,
    clusterDomain: `${infrastructureId}.example.com`,
    nodeRoles: NODES.map((name) => role(stack, name)),
    instanceProfiles: NODES.map((name) => once(stack, `Profile-${name}`, (id) =>
      iam.InstanceProfile.fromInstanceProfileArn(stack, id, `arn:${stack.partition}:iam::${ACCOUNT}:instance-profile/${name}`))),
  }),
  features: {
    'kms': (stack) => ({ volumeKeys: [key(stack)] }),
    'extra-security-groups': (stack) => ({ securityGroups: [securityGroup(stack, 'sg-0ccccccccccccccc3')] }),
    'dedicated-hosts': () => ({ dedicatedHosts: true }),
    'copy-image': () => ({ copyImage: true }),
    'public-ipv4-pool': () => ({ publicIpv4Pool: 'ipv4pool-ec2-0aaaaaaaaaaaaaaa1' }),
  },
  alternatives: {
    'existing-vpc': (stack) => ({ vpc: vpc(stack) }),
    'shared-vpc': (stack) => ({ vpc: vpc(stack), privateZone: zone(stack, 'Z0ALPHAPRIVATE'), privateZoneRole: zoneRole(stack) }),
    'roles-only': () => ({ instanceProfiles: undefined }),
    'no-node-roles': () => ({ nodeRoles: undefined, instanceProfiles: undefined }),
    'no-id': () => ({ infrastructureId: undefined }),
    'destroy-only': () => ({ create: false }),
    'read-only': () => ({ create: false, destroy: false }),
  },
  needsLiteralName: { 'no-id': 'Without an ID, only a literal domain gives the prefix that the ID will have.' },
  keptOnUpstreamsWord,
};

export const fixtures: Fixture[] = [
  {
    ...shared,
    construct: OpenShiftInstallerRole,
    props: (stack, name) => ({ ...shared.props(stack, name), identity: Identity.assumedBy(role(stack, 'pipeline')) }),
  },
  {
    ...shared,
    construct: OpenShiftInstallerUser,
    cases: [...shared.cases, 'installer-mint'],
    alternatives: { ...shared.alternatives, mint: () => ({ mintCredentials: true }) },
  },
];
