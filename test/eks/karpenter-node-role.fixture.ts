import { cluster } from './karpenter.fixture';
import { KarpenterNodeRole } from '../../src';
import { Fixture } from '../support/fixture';
import { vpc } from '../support/world';

export const fixtures: Fixture[] = [{
  construct: KarpenterNodeRole,
  cases: ['karpenter-node'],
  props: (stack, name) => ({ cluster: cluster(stack, name), vpc: vpc(stack) }),
  features: {
    ssm: () => ({ sessionManager: true }),
  },
  alternatives: {
    'any-vpc': () => ({ vpc: undefined }),
    'own-cni': () => ({ vpcCni: false }),
  },
}];
