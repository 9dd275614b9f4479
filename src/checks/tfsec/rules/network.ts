import { Value } from '../../../template/value';
import { referrers } from '../../lookups';
import { CheckedResource } from '../checked-resource';
import { isPublicRange } from '../cidr';
import { TfsecRule } from '../tfsec-rule';

const SECURITY_GROUP = 'AWS::EC2::SecurityGroup';
const INGRESS = 'AWS::EC2::SecurityGroupIngress';
const EGRESS = 'AWS::EC2::SecurityGroupEgress';
const ACL_ENTRY = 'AWS::EC2::NetworkAclEntry';
const RANGES = ['CidrIp', 'CidrIpv6', 'CidrBlock', 'Ipv6CidrBlock'];

const flowLogsOf = referrers('AWS::EC2::FlowLog', 'ResourceId');

export const NETWORK_RULES: TfsecRule[] = [
  {
    id: 'aws-ec2-add-description-to-security-group',
    avdId: 'AVD-AWS-0099',
    severity: 'LOW',
    types: [SECURITY_GROUP],
    problem: 'The security group has no description.',
    fix: 'Set description on the SecurityGroup.',
    fails: (group) => group.get('GroupDescription').isMissing || group.get('GroupDescription').is('Managed by Terraform'),
  },
  {
    id: 'aws-ec2-no-excessive-port-access',
    avdId: 'AVD-AWS-0102',
    severity: 'CRITICAL',
    types: [ACL_ENTRY],
    problem: 'The network ACL entry allows every protocol and port.',
    fix: 'Set traffic on the entry to what is needed, for example AclTraffic.tcpPort(443).',
    fails: (entry) => isAllow(entry) && entry.get('Protocol').or(-1).is('-1', 'all'),
  },
  {
    id: 'aws-ec2-no-public-egress-sgr',
    avdId: 'AVD-AWS-0104',
    severity: 'CRITICAL',
    types: [SECURITY_GROUP, EGRESS],
    problem: 'The security group allows traffic to a public range.',
    fix: 'Set allowAllOutbound: false on the SecurityGroup, and call addEgressRule() for each peer.',
    fails: (_, resource) => rulesOf(resource, EGRESS).flatMap(publicTraffic),
  },
  {
    id: 'aws-ec2-no-public-ingress-acl',
    avdId: 'AVD-AWS-0105',
    severity: 'CRITICAL',
    types: [ACL_ENTRY],
    problem: 'The network ACL entry allows traffic from a public range.',
    fix: 'Set cidr on the entry to a private range or one address.',
    fails: (entry) => isAllow(entry) && entry.get('Egress').isOff && publicTraffic(entry),
  },
  {
    id: 'aws-ec2-no-public-ingress-sgr',
    avdId: 'AVD-AWS-0107',
    severity: 'CRITICAL',
    types: [SECURITY_GROUP, INGRESS],
    problem: 'The security group allows traffic from a public range.',
    fix: 'Give addIngressRule() a security group, a private range or one address in place of Peer.anyIpv4().',
    fails: (_, resource) => rulesOf(resource, INGRESS).flatMap(publicTraffic),
  },
  {
    id: 'aws-ec2-add-description-to-security-group-rule',
    avdId: 'AVD-AWS-0124',
    severity: 'LOW',
    types: [SECURITY_GROUP, INGRESS, EGRESS],
    problem: 'A security group rule has no description.',
    fix: 'Pass a description to addIngressRule() or addEgressRule().',
    fails: (_, resource) => [...rulesOf(resource, INGRESS), ...rulesOf(resource, EGRESS)]
      .filter((rule) => rule.get('Description').isMissing).map(trafficOf),
  },
  {
    id: 'aws-ec2-no-public-ip-subnet',
    avdId: 'AVD-AWS-0164',
    severity: 'HIGH',
    types: ['AWS::EC2::Subnet'],
    problem: 'The subnet gives instances a public IP address.',
    fix: 'Set mapPublicIpOnLaunch: false in the subnetConfiguration of the Vpc.',
    fails: (subnet) => subnet.get('MapPublicIpOnLaunch').isOn,
  },
  {
    id: 'aws-ec2-require-vpc-flow-logs-for-all-vpcs',
    avdId: 'AVD-AWS-0178',
    severity: 'MEDIUM',
    types: ['AWS::EC2::VPC'],
    problem: 'The VPC has no flow log.',
    fix: 'Call vpc.addFlowLog().',
    fails: (_, vpc) => !flowLogsOf(vpc.app, vpc.source).some((log) => vpc.isDeployedWith(log)),
  },
];

/** The rules of one direction: those inside a group, or the resource itself where it is such a rule. */
function rulesOf({ type, properties }: CheckedResource, direction: typeof INGRESS | typeof EGRESS): Value[] {
  return type === direction ? [properties] : properties.get(direction.replace('AWS::EC2::', '')).items;
}

/** The traffic of a security group's rule or a network ACL's entry, if it names a public range. */
function publicTraffic(rule: Value): string[] {
  return RANGES.some((key) => isPublicRange(rule.get(key))) ? [trafficOf(rule)] : [];
}

/** Such as `tcp 22 22 0.0.0.0/0`. */
function trafficOf(rule: Value): string {
  return ['IpProtocol', 'Protocol', 'FromPort', 'PortRange.From', 'ToPort', 'PortRange.To', ...RANGES].flatMap((key) => rule.get(key).literal ?? []).join(' ');
}

function isAllow(entry: Value): boolean {
  return entry.get('RuleAction').or('allow').matches(/^allow$/i);
}
