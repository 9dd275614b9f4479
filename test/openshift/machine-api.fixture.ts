import { Stack } from 'aws-cdk-lib';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Identity, MachineApiRole, MachineApiUser } from '../../src';
import { Fixture } from '../support/fixture';
import { ACCOUNT, key, once, provider, REGION, role, securityGroup } from '../support/world';

const targetGroupArn = `arn:aws:elasticloadbalancing:${REGION}:${ACCOUNT}:targetgroup/upi-api/0123456789abcdef`;

const shared: Omit<Fixture, 'construct' | 'props'> = {
  cases: ['machine-api', 'machine-api-more'],
  features: {
    'kms': (stack) => ({ volumeKeys: [key(stack)] }),
    'spot': () => ({ spot: true }),
    'dedicated-hosts': () => ({ dedicatedHosts: true }),
    'capacity-reservations': () => ({ capacityReservationIds: ['cr-0aaaaaaaaaaaaaaa1'] }),
    'placement-groups': () => ({ placementGroupNames: ['hpc'] }),
    'extra-security-groups': (stack) => ({ securityGroups: [securityGroup(stack, 'sg-0ccccccccccccccc3')] }),
    'target-groups': (stack) => ({
      targetGroups: [once(stack, 'Api', (id) => elbv2.NetworkTargetGroup.fromTargetGroupAttributes(stack, id, { targetGroupArn }))],
    }),
  },
};

function props(stack: Stack, infrastructureId: string) {
  return { infrastructureId, nodeRoles: [role(stack, 'alpha-node'), role(stack, 'alpha-control-plane')] };
}

export const fixtures: Fixture[] = [
  { ...shared, construct: MachineApiRole, props: (stack, name) => ({ ...props(stack, name), identity: Identity.irsa(provider(stack)) }) },
  { ...shared, construct: MachineApiUser, props },
];
