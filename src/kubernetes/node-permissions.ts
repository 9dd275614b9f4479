import { NodeFeatures } from './node-features';
import { allOf, resourceTag } from '../permissions/conditions';
import { Context } from '../permissions/context';
import { Environment } from '../permissions/environment';
import { UNBOUNDED_WRITE } from '../permissions/findings';
import { Format, FORMATS } from '../permissions/formats';
import { bounded, residual, unscopable } from '../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../permissions/statement';
import { CLUSTER_API_ROLE_TAG, clusterApiTag, OWNED } from '../permissions/tags';

const CACHE_PREFIX: Format = {
  description: 'a cache rule\'s repository prefix, such as docker-hub: up to 30 lower-case letters, digits and inner ._/-',
  pattern: /^[a-z0-9]+([._/-][a-z0-9]+)*$/,
  longest: 30,
};

/** Which node this is, in Cluster API's terms. */
export interface NodeKind {
  readonly clusterName?: string;
  readonly role: 'node' | 'control-plane';
}

/** For the `ruledOut` of a permission set that touches bootstrap secrets. */
export const BOOTSTRAP_SECRET_KEY = { 'secret-customer-key': 'Cluster API\'s secrets have the AWS managed key.' };

/** The features that workers and control-plane nodes share. */
export function nodeFeatures(context: Context, options: NodeFeatures, node: NodeKind): Grant[] {
  const { env, inputs } = context;
  const bootstrap = inputs.flag('clusterApiBootstrap', options.clusterApiBootstrap);
  if (bootstrap && node.clusterName === undefined) {
    inputs.fail('clusterName', 'is missing', 'Give the name of the Cluster API cluster, which confines clusterApiBootstrap to its secrets.');
  }
  return [
    ...pullImages(context, options),
    ...sessionManager(context, options),
    ...whenOn('clusterApiBootstrap', bootstrap, [fetchBootstrapSecret(env, node)]),
  ];
}

export function pullImages({ env, inputs }: Context, options: NodeFeatures): Grant[] {
  const listed = inputs.notEmpty('ecrRepositories', options.ecrRepositories, 'List at least one repository, or leave it out.');
  const repositoryArns = inputs.list('ecrRepositories', listed, (prop, repository) =>
    inputs.text(prop, repository?.repositoryRef?.repositoryArn, FORMATS.repositoryArn));
  const cachePrefixes = inputs.texts('ecrCachePrefixes', options.ecrCachePrefixes, CACHE_PREFIX);
  const source = listed ? 'ecrRepositories' : cachePrefixes.length > 0 ? 'ecrCachePrefixes' : undefined;
  const on = inputs.flag('ecrPull', options.ecrPull, source !== undefined);
  if (source && !on) {
    inputs.fail('ecrPull', `is false, although ${source} lists repositories to pull from`, 'Remove one of the two.');
  }

  const pull = {
    actions: ['ecr:BatchGetImage', 'ecr:BatchImportUpstreamImage', 'ecr:GetDownloadUrlForLayer'],
    reason: 'The container runtime pulls images, also into a pull-through cache\'s repository that exists already.',
  };
  return whenOn('ecrPull', on, [
    unscopable(['ecr:GetAuthorizationToken'], 'The kubelet\'s credential provider signs in to ECR, in whichever region holds the image.'),
    listed ? { ...pull, resources: repositoryArns, prop: 'ecrRepositories' } : residual({
      ...pull,
      resources: [env.arn('ecr', 'repository/*', { region: '*', account: '*' })],
      risk: 'A node can pull any image of this account, and fill its pull-through caches. ecrRepositories narrows that.',
      findings: [UNBOUNDED_WRITE],
    }),
    ...whenGiven('ecrCachePrefixes', cachePrefixes, (prefixes) => [bounded({
      actions: [...listed ? pull.actions : [], 'ecr:CreateRepository'],
      resources: prefixes.map((prefix) => env.arn('ecr', `repository/${prefix}/*`)),
      reason: 'The first pull of an image through a cache creates its repository, with the rights of the caller.',
    })]),
  ]);
}

export function sessionManager({ env, inputs }: Context, options: NodeFeatures): Grant[] {
  return whenOn('sessionManager', inputs.flag('sessionManager', options.sessionManager), [
    residual({
      actions: ['ssm:UpdateInstanceInformation'],
      resources: env.everyEc2('instance'),
      reason: 'The SSM agent reports its instance as online.',
      risk: 'IAM does not tie the agent\'s report to the instance that sends it.',
      findings: [UNBOUNDED_WRITE],
    }),
    unscopable(
      ['ssmmessages:CreateControlChannel', 'ssmmessages:CreateDataChannel', 'ssmmessages:OpenControlChannel', 'ssmmessages:OpenDataChannel'],
      'The SSM agent waits for sessions, and carries them.',
    ),
  ]);
}

function fetchBootstrapSecret(env: Environment, { clusterName = '*', role }: NodeKind): Grant {
  return bounded({
    actions: ['secretsmanager:DeleteSecret', 'secretsmanager:GetSecretValue'],
    // All clusters share this prefix, so the tags do the work.
    resources: [env.arn('secretsmanager', 'secret:aws.cluster.x-k8s.io/*')],
    conditions: allOf(resourceTag(clusterApiTag(clusterName), OWNED), resourceTag(CLUSTER_API_ROLE_TAG, role)),
    reason: 'A Cluster API machine reads its bootstrap data and then deletes it. Only secrets of this cluster and kind of node match.',
  });
}
