import { fieldsOf } from '../../policy/arns';
import { shellCommand } from '../../private/shell';
import { aws } from '../lookups';
import { lastPartOf, secretOf } from '../place';
import { Tags } from '../requests';

/** What the AWS CLI's shorthand takes without quoting of its own. */
const PLAIN = /^[\w./:@+-]*$/;

/** The command that puts tags on a resource. */
export function taggingCommand(arn: string, tags: Tags): string {
  const { service, region, resource } = fieldsOf(arn);
  const [[type, ...rest], name] = [resource.split('/'), lastPartOf(arn)];
  const pairs = (more = {}): string[] => listed(Object.entries(tags).map(([Key, Value]) => ({ ...more, Key, Value })));
  switch (service) {
    case 'ec2':
      return aws(region, 'ec2', 'create-tags', '--resources', name, '--tags', ...pairs());
    case 'elasticloadbalancing':
      return rest.length === 1
        ? aws(region, 'elb', 'add-tags', '--load-balancer-names', name, '--tags', ...pairs())
        : aws(region, 'elbv2', 'add-tags', '--resource-arns', arn, '--tags', ...pairs());
    case 'autoscaling':
      return aws(region, 'autoscaling', 'create-or-update-tags', '--tags', ...pairs({
        ResourceId: name, ResourceType: 'auto-scaling-group', PropagateAtLaunch: false,
      }));
    case 'iam':
      return shellCommand('aws', 'iam', `tag-${type}`, `--${type}-name`, name, '--tags', ...pairs());
    case 'secretsmanager':
      return aws(region, 'secretsmanager', 'tag-resource', '--secret-id', secretOf(arn), '--tags', ...pairs());
    default:
      return aws(region, 'resourcegroupstaggingapi', 'tag-resources', '--resource-arn-list', arn, '--tags', JSON.stringify(tags));
  }
}

function listed(items: readonly Record<string, string | boolean>[]): string[] {
  return items.every((item) => Object.values(item).every((value) => PLAIN.test(String(value))))
    ? items.map((item) => Object.entries(item).map(([key, value]) => `${key}=${value}`).join(','))
    : [JSON.stringify(items)];
}
