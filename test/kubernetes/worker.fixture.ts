import * as ecr from 'aws-cdk-lib/aws-ecr';
import { WorkerInstanceRole } from '../../src';
import { Fixture } from '../support/fixture';
import { ACCOUNT, once, REGION } from '../support/world';

export const fixtures: Fixture[] = [{
  construct: WorkerInstanceRole,
  cases: ['worker', 'worker-more'],
  props: () => ({}),
  features: {
    'ecr-pull': () => ({ ecrPull: true }),
    'ecr-cache': () => ({ ecrCachePrefixes: ['docker-hub'] }),
    'ssm': () => ({ sessionManager: true }),
    'capa-bootstrap': (_, clusterName) => ({ clusterApiBootstrap: true, clusterName }),
  },
  alternatives: {
    'ecr-repositories': (stack) => ({
      ecrRepositories: [once(stack, 'Web', (id) => ecr.Repository.fromRepositoryArn(stack, id, `arn:aws:ecr:${REGION}:${ACCOUNT}:repository/apps/web`))],
    }),
  },
}];
