import { Stack } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import * as ssm from 'aws-cdk-lib/aws-ssm';
import { Identity, KarpenterIrsaRole, KarpenterRole } from '../../src';
import { Fixture } from '../support/fixture';
import { ACCOUNT, key, once, provider, REGION, role, vpc } from '../support/world';

const current: Fixture = {
  construct: KarpenterIrsaRole,
  cases: ['karpenter', 'karpenter-more', 'karpenter-v1.0'],
  props: (stack, name) => ({ ...karpenterProps(stack, name), oidcProvider: provider(stack) }),
  features: {
    'kms': (stack) => ({ volumeKeys: [key(stack)] }),
    'zonal-shift': () => ({ zonalShift: true }),
    'capacity-reservations': () => ({ capacityReservationIds: ['cr-0aaaaaaaaaaaaaaa1'] }),
    'placement-groups': () => ({ placementGroupNames: ['alpha-pg'] }),
    'snapshots': () => ({ snapshotIds: ['snap-0aaaaaaaaaaaaaaa1'] }),
    'by-tag': () => ({ capacityReservationTags: [{ team: 'ml', env: 'prod' }, { pool: '*' }], snapshotTags: [{ purpose: 'image cache' }] }),
    'ami-owners': () => ({ amiOwners: ['amazon', ACCOUNT, '444455556666'] }),
    'ami-parameters': (stack) => ({ amiParameters: [amiParameter(stack)] }),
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

export function cluster(stack: Stack, clusterName: string) {
  return once(stack, 'Cluster', (id) => eks.Cluster.fromClusterAttributes(stack, id, { clusterName }));
}

export function amiParameter(stack: Stack) {
  return once(stack, 'AmiParameter', (id) => ssm.StringParameter.fromStringParameterAttributes(stack, id, {
    parameterName: '/images/node',
    forceDynamicReference: true,
  }));
}

export const fixtures: Fixture[] = [
  current,
  {
    // Another test shows that it has its twin's policies, so it need not repeat every case.
    construct: KarpenterRole,
    cases: ['karpenter'],
    props: (stack, name) => ({ ...karpenterProps(stack, name), identity: Identity.podIdentity(cluster(stack, name)) }),
    features: current.features,
    alternatives: { 'before-v1-7': () => ({ version: '1.6.3' }) },
  },
  {
    title: 'KarpenterIrsaRole before v1',
    construct: KarpenterIrsaRole,
    cases: ['karpenter-v0.20', 'karpenter-v0.28', 'karpenter-v0.32'],
    props: (stack, name) => ({ ...current.props(stack, name), version: '0.20.0' }),
    features: {},
    alternatives: {
      'v0-28': () => ({ version: '0.28.0' }),
      'v0-32': () => ({ version: '0.32.0' }),
      'v0-37': () => ({ version: '0.37.8' }),
      'upgrading-from-v0-20': () => ({ version: '1.14.1', upgradingFrom: '0.20.0', namespace: 'karpenter' }),
    },
  },
];
