// For each thing that the input may not show, the read-only command that does.
import { Missing, UNTOLD } from './need';
import { lastPartOf, Place } from './place';
import { fieldsOf } from '../policy/arns';
import { member } from '../private/json';
import { shellCommand } from '../private/shell';

/** The command and the filter for each type of EC2's resources. A filter, unlike a list of IDs, does not fail for one that is gone. */
const EC2_LOOKUPS = {
  'capacity-reservation': ['describe-capacity-reservations'],
  'dedicated-host': ['describe-hosts'],
  'elastic-ip': ['describe-addresses', 'allocation-id'],
  'image': ['describe-images', 'image-id'],
  'instance': ['describe-instances', 'instance-id'],
  'internet-gateway': ['describe-internet-gateways', 'internet-gateway-id'],
  'launch-template': ['describe-launch-templates'],
  'natgateway': ['describe-nat-gateways'],
  'network-interface': ['describe-network-interfaces', 'network-interface-id'],
  'placement-group': ['describe-placement-groups'],
  'route-table': ['describe-route-tables', 'route-table-id'],
  'security-group': ['describe-security-groups', 'group-id'],
  'snapshot': ['describe-snapshots', 'snapshot-id'],
  'subnet': ['describe-subnets', 'subnet-id'],
  'volume': ['describe-volumes', 'volume-id'],
  'vpc': ['describe-vpcs', 'vpc-id'],
  'vpc-endpoint': ['describe-vpc-endpoints', 'vpc-endpoint-id'],
};

/** A command of the AWS CLI. It has no region where that is not known. */
export function aws(region: string, ...words: string[]): string {
  return shellCommand('aws', ...words, ...region === '' || region.includes('<') ? [] : ['--region', region]);
}

/** @param what `tags`, `VPC` or `owner` */
export function describeResource(arn: string, what: string): Missing {
  const { service, resource } = fieldsOf(arn);
  return { what: `the ${what} of ${service === 'ec2' ? lastPartOf(arn) : resource}`, command: arn.includes(UNTOLD) ? undefined : lookUp(arn) };
}

function lookUp(arn: string): string {
  const { service, region, resource } = fieldsOf(arn);
  const [[type, ...rest], name] = [resource.split('/'), lastPartOf(arn)];
  const [command, filter] = (service === 'ec2' ? member(EC2_LOOKUPS, type) : undefined) as string[] | undefined ?? [];
  if (command !== undefined) {
    return aws(region, 'ec2', command, ...filter ? ['--filters', `Name=${filter},Values=${name}`] : []);
  }
  if (service === 'elasticloadbalancing') {
    return rest.length === 1
      ? aws(region, 'elb', 'describe-tags', '--load-balancer-names', name)
      : aws(region, 'elbv2', 'describe-tags', '--resource-arns', arn);
  }
  if (service === 'iam') {
    return aws('', 'iam', `get-${type}`, `--${type}-name`, name);
  }
  return service === 'autoscaling'
    ? aws(region, 'autoscaling', 'describe-auto-scaling-groups', '--auto-scaling-group-names', name)
    : aws(region, 'resourcegroupstaggingapi', 'get-resources', '--resource-type-filters', service);
}

export function describeLaunchTemplate({ region }: Place, { id, name }: { readonly id?: string; readonly name?: string }): Missing {
  return {
    what: `what the launch template ${id ?? name} holds. If it is gone, only a trail that reaches back to its creation does`,
    command: aws(region, 'ec2', 'describe-launch-template-versions', ...id ? ['--launch-template-id', id] : ['--launch-template-name', name ?? '']),
  };
}

export function listAliases({ region }: Place, what: string): Missing {
  return { what, command: aws(region, 'kms', 'list-aliases') };
}
