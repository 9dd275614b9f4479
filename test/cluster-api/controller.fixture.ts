import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { ClusterApiControllerRole, ClusterApiControllerUser, Identity } from '../../src';
import { Fixture } from '../support/fixture';
import { key, once, provider, role, securityGroup, vpc } from '../support/world';

const shared: Omit<Fixture, 'construct' | 'props'> = {
  cases: ['cluster-api', 'cluster-api-more'],
  features: {
    'kms': (stack) => ({ volumeKeys: [key(stack)] }),
    'spot': () => ({ spot: true }),
    'machine-pools': () => ({ machinePools: true }),
    'eks': () => ({ eks: true }),
    'eks-roles': (stack) => ({ eksRoles: [role(stack, 'alpha-eks')] }),
    's3-bootstrap': (stack) => ({ bootstrapBucket: once(stack, 'Ignition', (id) => s3.Bucket.fromBucketName(stack, id, 'cluster-api-provider-aws-alpha')) }),
    'extra-security-groups': (stack) => ({ securityGroups: [securityGroup(stack, 'sg-0ccccccccccccccc3')] }),
    'capacity-reservations': () => ({ capacityReservationIds: ['cr-0aaaaaaaaaaaaaaa1'] }),
    'placement-groups': () => ({ placementGroupNames: ['alpha-pg'] }),
  },
  alternatives: {
    'own-vpc': (stack) => ({ vpc: vpc(stack) }),
    'own-subnets': (stack) => ({ vpc: vpc(stack), subnets: [once(stack, 'OwnSubnet', (id) => ec2.Subnet.fromSubnetId(stack, id, 'subnet-0ccccccccccccccc3'))] }),
    'own-nat-gateways': (stack) => ({
      vpc: vpc(stack), natGateways: [once(stack, 'Nat', (id) => ec2.CfnNatGateway.fromNatGatewayId(stack, id, 'nat-0ccccccccccccccc3'))],
    }),
    'eks-name': (_, clusterName) => ({ eksClusterName: `default_${clusterName}`.slice(0, 100) }),
  },
};

function props(stack: Stack, clusterName: string) {
  return { clusterName, nodeRoles: [role(stack, 'alpha-node'), role(stack, 'alpha-control-plane')] };
}

export const fixtures: Fixture[] = [
  { ...shared, construct: ClusterApiControllerRole, props: (stack, name) => ({ ...props(stack, name), identity: Identity.irsa(provider(stack)) }) },
  { ...shared, construct: ClusterApiControllerUser, props },
];
