import * as iam from 'aws-cdk-lib/aws-iam';
import { ClusterApiManagementRole, Identity } from '../../src';
import { Fixture } from '../support/fixture';
import { once, provider, role } from '../support/world';

export const fixtures: Fixture[] = [{
  construct: ClusterApiManagementRole,
  cases: ['cluster-api-management'],
  props: (stack) => ({
    identity: Identity.irsa(provider(stack)),
    workloadClusters: [
      { identityName: 'alpha', namespace: 'alpha', role: role(stack, 'alpha-controller') },
      {
        identityName: 'gamma',
        namespace: 'gamma',
        role: once(stack, 'Gamma', (id) => iam.Role.fromRoleArn(stack, id, `arn:${stack.partition}:iam::444455556666:role/gamma-controller`)),
      },
    ],
  }),
  features: { 'scale-from-zero': () => ({ scaleFromZero: true }) },
}];
