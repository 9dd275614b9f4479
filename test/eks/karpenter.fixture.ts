import { Stack } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { Identity, KarpenterIrsaRole, KarpenterRole } from '../../src';
import { Fixture } from '../support/fixture';
import { ACCOUNT, key, once, provider, REGION, role, vpc } from '../support/world';

const shared: Omit<Fixture, 'construct' | 'props'> = {
  cases: ['karpenter', 'karpenter-more'],
  features: {
    'kms': (stack) => ({ volumeKeys: [key(stack)] }),
    'zonal-shift': () => ({ zonalShift: true }),
    'capacity-reservations': () => ({ capacityReservationIds: ['cr-0aaaaaaaaaaaaaaa1'] }),
    'placement-groups': () => ({ placementGroupNames: ['alpha-pg'] }),
    'snapshots': () => ({ snapshotIds: ['snap-0aaaaaaaaaaaaaaa1'] }),
    'ami-owners': () => ({ amiOwners: ['amazon', ACCOUNT, '444455556666'] }),
  },
  alternatives: {
    'before-v1-7': () => ({ version: '1.6.3' }),
    'v1-0': () => ({ version: '1.0.14' }),
    'upgrading-from-v1-6': () => ({ upgradingFrom: '1.6.3' }),
    'any-vpc': () => ({ vpc: undefined }),
    'own-profiles': (stack) => ({
      instanceProfiles: [once(stack, 'Profile', (id) => iam.InstanceProfile.fromInstanceProfileName(stack, id, 'alpha-nodes'))],
    }),
  },
  keptOnUpstreamsWord: {
    'ec2:DescribeAvailabilityZones': 'Upstream\'s policy for v1.0 has it, although no call was found in the source.',
  },
};

export function karpenterProps(stack: Stack, clusterName: string) {
  return {
    clusterName,
    version: '1.14.1',
    nodeRoles: [role(stack, 'alpha-node')],
    interruptionQueue: once(stack, 'Queue', (id) => sqs.Queue.fromQueueArn(stack, id, `arn:aws:sqs:${REGION}:${ACCOUNT}:alpha`)),
    vpc: vpc(stack),
  };
}

export const fixtures: Fixture[] = [
  { ...shared, construct: KarpenterIrsaRole, props: (stack, name) => ({ ...karpenterProps(stack, name), oidcProvider: provider(stack) }) },
  {
    ...shared,
    construct: KarpenterRole,
    props: (stack, clusterName) => ({
      ...karpenterProps(stack, clusterName),
      identity: Identity.podIdentity(once(stack, 'Cluster', (id) => eks.Cluster.fromClusterAttributes(stack, id, { clusterName }))),
    }),
  },
];
