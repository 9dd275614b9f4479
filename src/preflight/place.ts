import { fieldsOf } from '../policy/arns';
import { member } from '../private/json';

/** Where a call is made. */
export interface Place {
  readonly partition: string;
  readonly region: string;
  readonly account: string;
}

/** The types of EC2's resources, by the prefix of their IDs. */
const EC2_TYPES = {
  'acl': 'network-acl',
  'ami': 'image',
  'cagw': 'carrier-gateway',
  'cr': 'capacity-reservation',
  'dopt': 'dhcp-options',
  'eigw': 'egress-only-internet-gateway',
  'eipalloc': 'elastic-ip',
  'eni': 'network-interface',
  'fleet': 'fleet',
  'h': 'dedicated-host',
  'i': 'instance',
  'igw': 'internet-gateway',
  'ipam-pool': 'ipam-pool',
  'ipv4pool-ec2': 'ipv4pool-ec2',
  'lt': 'launch-template',
  'nat': 'natgateway',
  'pcx': 'vpc-peering-connection',
  'pg': 'placement-group',
  'pl': 'prefix-list',
  'rtb': 'route-table',
  'sg': 'security-group',
  'sgr': 'security-group-rule',
  'sir': 'spot-instances-request',
  'snap': 'snapshot',
  'subnet': 'subnet',
  'tgw': 'transit-gateway',
  'vol': 'volume',
  'vpc': 'vpc',
  'vpce': 'vpc-endpoint',
};

/** IAM sees these with no account in their ARNs. */
const OWNERLESS_TYPES = ['image', 'snapshot'];

/** The type of the EC2 resource with this ID: `volume` for `vol-0123`. */
export function ec2TypeOf(id: string): string | undefined {
  return member(EC2_TYPES, id.startsWith('fleet-') ? 'fleet' : id.slice(0, id.lastIndexOf('-'))) as string | undefined;
}

/** The ARN of a regional resource: `arnIn(place, 'eks', 'cluster/alpha')`. */
export function arnIn({ partition, region, account }: Place, service: string, resource: string): string {
  return `arn:${partition}:${service}:${region}:${account}:${resource}`;
}

/** `ec2Arn(place, 'volume', 'vol-0123')`, as IAM sees it. */
export function ec2Arn(place: Place, type: string, id: string): string {
  return arnIn(OWNERLESS_TYPES.includes(type) ? { ...place, account: '' } : place, 'ec2', `${type}/${id}`);
}

/** `iamArn(place, 'role/nodes')` */
export function iamArn(place: Place, resource: string): string {
  return arnIn({ ...place, region: '' }, 'iam', resource);
}

/** The ARN of an SSM parameter, given by name or ARN and perhaps with a version. IAM sees AWS's public ones with no account. */
export function parameterArn(place: Place, name: string): string {
  const path = (name.startsWith('arn:') ? fieldsOf(name).resource.slice('parameter'.length) : name).replace(/^\/|:[\w.-]+$/g, '');
  const owner = name.startsWith('arn:') ? fieldsOf(name) : place;
  return arnIn(path.startsWith('aws/service/') ? { ...owner, account: '' } : owner, 'ssm', `parameter/${path}`);
}

/** A secret's name, without the six characters that end its ARN. */
export function secretOf(arn: string): string {
  return fieldsOf(arn).resource.slice('secret:'.length).replace(/-.{6}$/, '');
}

/** What follows the last slash: a name without its path, or an ID. */
export function lastPartOf(arn: string): string {
  return arn.slice(arn.lastIndexOf('/') + 1);
}
