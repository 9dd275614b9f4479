import { KarpenterCluster } from './cluster';
import { KarpenterFeatures } from './options';
import { whenTagged } from '../../kubernetes/tag-selectors';
import { condition, equals } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { bounded, regionalReads, residual } from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';

/** EC2 authorizes the RunInstances behind a fleet as the caller too. */
export const LAUNCH = ['ec2:CreateFleet', 'ec2:RunInstances'];

/** The parts of a launch that carry none of our tags. */
export function launchUntagged({ env, releases }: KarpenterCluster): Grant[] {
  return [
    residual({
      actions: ['ec2:CreateFleet'],
      resources: [env.ownerlessEc2('image/*'), env.sharedEc2('security-group/*'), env.sharedEc2('subnet/*')],
      reason: 'A fleet names images and subnets, which in a dry run may not exist and so have no attributes to test.',
      risk: 'A fleet may name any image and subnet; amiOwners and vpc are enforced on the launch behind it.',
    }),
    ...releases.before('0.33') ? [residual({
      actions: LAUNCH,
      resources: env.everyEc2('spot-instances-request'),
      reason: 'Before v0.33, Karpenter leaves the request behind a Spot node untagged.',
      risk: 'A Spot request cannot be traced to the cluster, although its instance can.',
    })] : [],
  ];
}

export function launchInNetwork({ env }: KarpenterCluster, vpcId: string | undefined): Grant {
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

export function launchFromImages({ env }: KarpenterCluster, owners: readonly string[]): Grant {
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

export function launchFromSnapshots({ env }: KarpenterCluster, snapshotIds: readonly string[]): Grant[] {
  return whenGiven('snapshotIds', snapshotIds, (ids) => [{
    actions: LAUNCH,
    resources: ids.map((id) => env.ownerlessEc2(`snapshot/${id}`)),
    reason: 'A node\'s volumes may start from these snapshots.',
  }]);
}

/** Whether any prop selects a capacity reservation. */
export function usesReservations({ capacityReservationIds, capacityReservationTags }: KarpenterFeatures): boolean {
  return !!(capacityReservationIds?.length || capacityReservationTags?.length);
}

export function launchIntoReservations({ env }: KarpenterCluster, reservationIds: readonly string[]): Grant[] {
  return whenGiven('capacityReservationIds', reservationIds, (ids) => [
    readReservations(env),
    bounded({ actions: LAUNCH, resources: ids.map((id) => env.sharedEc2(`capacity-reservation/${id}`)), reason: 'Nodes launch into these capacity reservations.' }),
  ]);
}

/** Reservations and snapshots whose IDs change too often to list. */
export function launchWithTagged({ env, inputs }: Context, options: KarpenterFeatures): Grant[] {
  const { capacityReservationIds, capacityReservationTags, snapshotTags } = options;
  return [
    ...whenTagged(inputs, 'capacityReservationTags', capacityReservationTags, (conditions) => bounded({
      actions: LAUNCH,
      resources: [env.sharedEc2('capacity-reservation/*')],
      conditions,
      reason: 'Nodes launch into the capacity reservations that have these tags.',
    })),
    ...capacityReservationIds?.length ? [] : whenOn('capacityReservationTags', usesReservations(options), [readReservations(env)]),
    ...whenTagged(inputs, 'snapshotTags', snapshotTags, (conditions) => bounded({
      actions: LAUNCH,
      resources: [env.ownerlessEc2('snapshot/*')],
      conditions,
      reason: 'A node\'s volumes may start from the snapshots that have these tags.',
    })),
  ];
}

function readReservations(env: Environment): Grant {
  return regionalReads(env, ['ec2:DescribeCapacityReservations'], 'Karpenter resolves the capacity reservations that a node class selects.');
}

export function launchIntoPlacementGroups({ env }: KarpenterCluster, groupNames: readonly string[]): Grant[] {
  return whenGiven('placementGroupNames', groupNames, (names) => [
    regionalReads(env, ['ec2:DescribePlacementGroups'], 'Karpenter resolves the placement group that a node class selects.'),
    bounded({ actions: LAUNCH, resources: names.map((name) => env.sharedEc2(`placement-group/${name}`)), reason: 'Nodes launch into these placement groups.' }),
  ]);
}

export function launchIntoPlacementGroupsById({ env }: KarpenterCluster, groupNames: readonly string[]): Grant[] {
  return whenGiven('placementGroupNames', groupNames, (names) => [residual({
    actions: LAUNCH,
    resources: [env.sharedEc2(`placement-group/pg-${'?'.repeat(17)}`)],
    conditions: condition('StringEqualsIfExists', 'ec2:PlacementGroupName', names),
    reason: 'Karpenter gives EC2 a placement group\'s ID, and AWS\'s sources disagree on whether the ARN then holds the ID or the name.',
    risk: 'If AWS presents a group by its ID and without its name, a node can join any placement group.',
  })]);
}
