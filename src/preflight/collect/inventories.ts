import { Principal } from '../../app-model/model';
import { resourceTagOf } from '../../policy/conditions';
import { unique } from '../../private/words';

/** Lines of the script, and the resources or actions in a statement that make them worth running. */
type Inventory = [concerns: RegExp, ...lines: string[]];

const ec2 = (concerns: RegExp, what: string, options = ''): Inventory => [concerns, `from ${what} ec2 describe-${what}${options}`];

const INVENTORIES: readonly Inventory[] = [
  ec2(/:instance\/|:security-group\//, 'instances'),
  ec2(/:volume\//, 'volumes'),
  ec2(/:snapshot\//, 'snapshots', ' --owner-ids self'),
  ec2(/:security-group\//, 'security-groups'),
  ec2(/:subnet\//, 'subnets'),
  ec2(/:vpc\//, 'vpcs'),
  ec2(/:network-interface\//, 'network-interfaces'),
  ec2(/:route-table\//, 'route-tables'),
  ec2(/:internet-gateway\//, 'internet-gateways'),
  ec2(/:natgateway\//, 'nat-gateways'),
  ec2(/:elastic-ip\//, 'addresses'),
  ec2(/:vpc-endpoint\//, 'vpc-endpoints'),
  ec2(/:dedicated-host\//, 'hosts'),
  ec2(/:capacity-reservation\//, 'capacity-reservations'),
  ec2(/:placement-group\//, 'placement-groups'),
  ec2(/:launch-template\//, 'launch-templates'),
  ec2(/:launch-template\//, 'launch-template-versions', ' --versions \'$Latest\' \'$Default\''),
  [
    /:image\//,
    'from images ec2 describe-images --owners self',
    'for image in $(list \'Reservations[].Instances[].[ImageId]\' ec2 describe-instances | sort -u); do',
    '  from images ec2 describe-images --filters "Name=image-id,Values=$image"',
    'done',
  ],
  [/:volume\//, 'from ebs-key ec2 get-ebs-default-kms-key-id', 'from ebs-encryption ec2 get-ebs-encryption-by-default'],
  [/^kms:/, 'from key-aliases kms list-aliases'],
  [/^iam:PassRole/, 'from instance-profiles iam list-instance-profiles'],
  [
    /^iam:AddRoleToInstanceProfile/,
    'for profile in $(list \'InstanceProfiles[].InstanceProfileName\' iam list-instance-profiles); do',
    '  from instance-profile-tags iam get-instance-profile "--instance-profile-name=$profile"',
    'done',
  ],
  [/^autoscaling:/, 'from auto-scaling-groups autoscaling describe-auto-scaling-groups'],
  [
    /:elasticloadbalancing:/,
    'from target-groups elbv2 describe-target-groups',
    'arns=$(list \'TargetGroups[].TargetGroupArn\' elbv2 describe-target-groups)',
    'for balancer in $(list \'LoadBalancers[].LoadBalancerArn\' elbv2 describe-load-balancers); do',
    '  arns="$arns $balancer"',
    '  for listener in $(list \'Listeners[].ListenerArn\' elbv2 describe-listeners --load-balancer-arn "$balancer"); do',
    '    arns="$arns $listener"',
    '    case $listener in */app/*)',
    '      from rules elbv2 describe-rules --listener-arn "$listener" --query \'{Rules: Rules[].{RuleArn: RuleArn, Priority: Priority}}\'',
    '      arns="$arns $(list \'Rules[?!IsDefault].RuleArn\' elbv2 describe-rules --listener-arn "$listener")" ;;',
    '    esac',
    '  done',
    'done',
    'batches "$arns" elb-tags elbv2 describe-tags --resource-arns',
    'batches "$(list \'LoadBalancerDescriptions[].LoadBalancerName\' elb describe-load-balancers)" elb-tags elb describe-tags --load-balancer-names',
  ],
  [/^wafv2:AssociateWebACL/, 'from web-acls wafv2 list-web-acls --scope REGIONAL'],
];

/** The services whose tags the commands above show. */
const DESCRIBED = ['ec2', 'elasticloadbalancing', 'iam', 'autoscaling'];

/** The commands that show what these identities act on, or would with more props. */
export function inventoryLines(identities: readonly Principal[]): string[] {
  const statements = identities.flatMap((identity) => [...identity.statements, ...identity.constructs.flatMap(({ available }) => available)]);
  const texts = statements.flatMap(({ actions, resources }) => [...actions, ...resources]);
  const tagged = unique(statements.filter(({ conditions }) => conditions.some(({ key }) => resourceTagOf(key)))
    .flatMap(({ actions }) => actions.map((action) => action.split(':')[0])))
    .filter((service) => /^[a-z\d-]+$/.test(service) && !DESCRIBED.includes(service));
  return [
    ...INVENTORIES.flatMap(([concerns, ...lines]) => (texts.some((text) => concerns.test(text)) ? lines : [])),
    ...tagged.length > 0 ? [`from tags resourcegroupstaggingapi get-resources --resource-type-filters ${tagged.join(' ')}`] : [],
  ];
}
