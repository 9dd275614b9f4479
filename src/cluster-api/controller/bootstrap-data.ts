import { owned, tagsAsOwned, UNCLAIMED, WorkloadCluster } from './cluster';
import { s3 } from '../../permissions/actions';
import { allOf } from '../../permissions/conditions';
import { bounded } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

/** The controller writes each machine's bootstrap data to a secret, and never reads it back. */
export function bootstrapSecrets({ env, name }: WorkloadCluster): Grant[] {
  // All clusters share this prefix, so the tags do the work.
  const resources = [env.arn('secretsmanager', 'secret:aws.cluster.x-k8s.io/*')];
  return [
    bounded({
      actions: ['secretsmanager:CreateSecret'],
      resources,
      conditions: tagsAsOwned(name),
      reason: 'A machine\'s bootstrap data waits for it in a secret.',
    }),
    bounded({
      actions: ['secretsmanager:TagResource'],
      resources,
      conditions: allOf(tagsAsOwned(name), UNCLAIMED),
      reason: 'AWS authorizes the tags in CreateSecret as a call of their own, and has no key that ties the two together.',
      risk: 'It can claim a secret under Cluster API\'s prefix that Cluster API did not create.',
    }),
    bounded({
      actions: ['secretsmanager:DeleteSecret', 'secretsmanager:TagResource'],
      resources,
      conditions: owned(name),
      reason: 'The controller deletes a secret once its machine has joined. AWS may also show a new secret\'s tags as already set.',
    }),
    bounded({
      actions: ['secretsmanager:DeleteSecret'],
      resources,
      conditions: UNCLAIMED,
      reason: 'The node usually deletes its secret first. A missing secret has no tags, and a refusal would stall the machine.',
      risk: 'It can delete a secret under Cluster API\'s prefix that Cluster API did not create.',
    }),
  ];
}

/** Bucket names are global, so the account is tested too. */
export function bootstrapBucket({ env }: WorkloadCluster, buckets: readonly string[]): Grant[] {
  const oursIfItExists = env.ownBucketIfAny();
  return [
    { actions: s3('CreateBucket'), resources: buckets, conditions: env.inRegion(), reason: 'The controller creates the bucket for Ignition\'s data.' },
    {
      actions: s3('DeleteBucket', 'ListBucket', 'PutBucketPolicy', 'PutBucketTagging', 'PutLifecycleConfiguration'),
      resources: buckets,
      conditions: oursIfItExists,
      reason: 'The controller lets the nodes read the bucket, tags it, expires old data, and removes it with the cluster.',
      risk: 'It writes the bucket\'s policy, and so can share the bucket with any principal.',
    },
    bounded({
      actions: s3('DeleteObject', 'GetObject', 'PutObject'),
      resources: buckets.map((bucket) => `${bucket}/*`),
      conditions: oursIfItExists,
      reason: 'The controller stores each machine\'s data, may sign a link to it, and deletes it once the machine has joined.',
    }),
  ];
}
