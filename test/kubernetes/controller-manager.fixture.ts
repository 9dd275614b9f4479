import { ControllerManagerRole } from '../../src';
import { Fixture } from '../support/fixture';
import { key, securityGroup, vpc } from '../support/world';

export const fixtures: Fixture[] = [{
  construct: ControllerManagerRole,
  cases: ['controller-manager', 'controller-manager-more'],
  props: (stack, clusterName) => ({ clusterName, vpc: vpc(stack) }),
  features: {
    'routes': () => ({ routes: true }),
    'tagging': () => ({ tagging: true }),
    'extra-security-groups': (stack) => ({ securityGroups: [securityGroup(stack, 'sg-0ccccccccccccccc3')] }),
    'kms': (stack) => ({ volumeKeys: [key(stack)] }),
    'capa-bootstrap': () => ({ clusterApiBootstrap: true }),
    'ecr-pull': () => ({ ecrPull: true }),
    'ssm': () => ({ sessionManager: true }),
  },
  alternatives: {
    'any-vpc': () => ({ vpc: undefined }),
    'no-load-balancers': () => ({ loadBalancers: false }),
    'no-provisioning': () => ({ volumeProvisioning: false }),
    'no-attachment': () => ({ volumeAttachment: false }),
  },
  keptOnUpstreamsWord: {
    'ecr:BatchImportUpstreamImage': 'AmazonEC2ContainerRegistryPullOnly has it, for the first pull through a cache.',
  },
}];
