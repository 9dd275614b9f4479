import { KarpenterCluster, madeByUs, tagsAsOurs } from './cluster';
import { condition, equals } from '../../permissions/conditions';
import { bounded, regionalReads, residual, tagOnCreate } from '../../permissions/recipes';
import { Statement, whenGiven } from '../../permissions/statement';

/** EC2 authorizes the RunInstances behind a fleet as the caller too. */
const LAUNCH = ['ec2:CreateFleet', 'ec2:RunInstances'];

/** Creates launch templates and fleets, all tagged as this cluster's. */
export function launchNodes(cluster: KarpenterCluster): Statement[] {
  const { env, releases } = cluster;
  const tags = tagsAsOurs(cluster);
  const templates = env.everyEc2('launch-template');
  const launched = env.everyEc2('fleet', 'instance', 'network-interface', 'spot-instances-request', 'volume');
  return [
    bounded({ actions: ['ec2:CreateLaunchTemplate'], resources: templates, conditions: tags, reason: 'Karpenter writes a launch template for each kind of node.' }),
    bounded({ actions: LAUNCH, resources: launched, conditions: tags, reason: 'Karpenter launches nodes through an instant fleet, and validates node classes with dry runs.' }),
    tagOnCreate({ actions: ['ec2:CreateLaunchTemplate', ...LAUNCH], resources: [...templates, ...launched], tags }),
    bounded({ actions: LAUNCH, resources: templates, conditions: madeByUs(cluster), reason: 'A launch uses one of Karpenter\'s own templates.' }),
    ...releases.between('1.3', '1.7') ? [bounded({
      actions: ['ec2:CreateFleet'],
      resources: templates,
      conditions: tags,
      reason: 'Karpenter 1.3 to 1.6 dry-run a fleet with a template that does not exist, and so has no tags.',
    })] : [],
    residual({
      actions: ['ec2:CreateFleet'],
      resources: [env.ownerlessEc2('image/*'), env.sharedEc2('security-group/*'), env.sharedEc2('subnet/*')],
      reason: 'A fleet names images and subnets, which in a dry run may not exist and so have no attributes to test.',
      risk: 'A fleet may name any image and subnet; amiOwners and vpc are enforced on the launch behind it.',
    }),
  ];
}

export function launchInNetwork({ env }: KarpenterCluster, vpcId: string | undefined): Statement {
  const statement = {
    actions: ['ec2:RunInstances'],
    resources: [env.sharedEc2('security-group/*'), env.sharedEc2('subnet/*')],
    reason: 'A node launches in the subnets and security groups that its node class selects.',
    prop: 'vpc',
  };
  return vpcId === undefined
    ? residual({ ...statement, risk: 'A node can launch in any subnet and security group of the region. vpc narrows that.' })
    : bounded({
      ...statement,
      conditions: condition('ArnLike', 'ec2:Vpc', env.sharedEc2(`vpc/${vpcId}`)),
      risk: 'A node can join any security group of the VPC.',
    });
}

export function launchFromImages({ env }: KarpenterCluster, owners: readonly string[]): Statement {
  const statement = {
    actions: ['ec2:RunInstances'],
    resources: [env.ownerlessEc2('image/*')],
    reason: 'A node launches from an image that its node class selects.',
    prop: 'amiOwners',
  };
  return owners.length === 0
    ? residual({ ...statement, risk: 'A node can launch from any image that the account can use. amiOwners narrows that.' })
    : bounded({ ...statement, conditions: equals('ec2:Owner', owners) });
}

export function launchFromSnapshots({ env }: KarpenterCluster, snapshotIds: readonly string[]): Statement[] {
  return whenGiven('snapshotIds', snapshotIds, (ids) => [{
    actions: LAUNCH,
    resources: ids.map((id) => env.ownerlessEc2(`snapshot/${id}`)),
    reason: 'A node\'s volumes may start from these snapshots.',
  }]);
}

export function launchIntoReservations({ env }: KarpenterCluster, reservationIds: readonly string[]): Statement[] {
  return whenGiven('capacityReservationIds', reservationIds, (ids) => [
    regionalReads(env, ['ec2:DescribeCapacityReservations'], 'Karpenter resolves the capacity reservations that a node class selects.'),
    bounded({ actions: LAUNCH, resources: ids.map((id) => env.sharedEc2(`capacity-reservation/${id}`)), reason: 'Nodes launch into these capacity reservations.' }),
  ]);
}

export function launchIntoPlacementGroups({ env }: KarpenterCluster, groupNames: readonly string[]): Statement[] {
  return whenGiven('placementGroupNames', groupNames, (names) => [
    regionalReads(env, ['ec2:DescribePlacementGroups'], 'Karpenter resolves the placement group that a node class selects.'),
    bounded({ actions: LAUNCH, resources: names.map((name) => env.sharedEc2(`placement-group/${name}`)), reason: 'Nodes launch into these placement groups.' }),
  ]);
}
