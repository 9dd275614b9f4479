import { Plan, toCreate, toCreateOrDestroy, toDestroy } from './plan';
import { route53, s3 } from '../../permissions/actions';
import { onlyRecords, route53Arn } from '../../permissions/dns';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { bounded, residual, unscopable } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { operatorsBucketArns } from '../image-registry/permissions';

/** The cluster's records, and its private zone unless `privateZoneId` names one that exists. */
export function dns(plan: Plan, clusterDomain: string, privateZoneId: string | undefined): Grant[] {
  const everyZone = [route53Arn(plan.env, 'hostedzone/*')];
  const records = toCreateOrDestroy(plan, [bounded({
    actions: route53('ChangeResourceRecordSets'),
    resources: everyZone,
    // The domain itself names the private zone's SOA record, whose TTL the installer lowers.
    conditions: onlyRecords([clusterDomain, `*.${clusterDomain}`]),
    reason: 'The installer writes the API\'s records, and at the end deletes every record of the cluster.',
  })]);
  if (privateZoneId !== undefined) {
    return [...records, ...toCreateOrDestroy(plan, [{
      actions: route53('ChangeTagsForResource'),
      resources: [route53Arn(plan.env, `hostedzone/${privateZoneId}`)],
      reason: 'The installer marks your zone as shared with the cluster, and removes the mark at the end.',
      prop: 'privateZone',
    }])];
  }
  // Route 53 has no condition on a zone's name or tags.
  return [
    ...records,
    ...toCreate(plan, [
      unscopable(route53('CreateHostedZone'), 'The installer creates the cluster\'s private zone.'),
      residual({
        actions: route53('ChangeTagsForResource', 'UpdateHostedZoneComment'),
        resources: everyZone,
        reason: 'The installer tags the zone that it created, whose ID nobody knows beforehand.',
        risk: 'It can create a zone of any name, and change the tags and the comment of any zone. privateZone, which needs vpc, avoids that.',
        findings: [UNBOUNDED_WRITE],
      }),
    ]),
    ...toDestroy(plan, [residual({
      actions: route53('DeleteHostedZone'),
      resources: everyZone,
      reason: 'The private zone goes with the cluster.',
      risk: 'It can delete any hosted zone that has no records. privateZone, which needs vpc, avoids that.',
      findings: [UNBOUNDED_WRITE],
    })]),
  ];
}

/** The bucket from which the bootstrap machine fetches its Ignition file, and at the end the registry's. */
export function buckets(plan: Plan): Grant[] {
  const { env, cluster } = plan;
  // Cluster API's name for it, from OpenShift 4.16, and Terraform's before that.
  const bootstrap = [env.s3(`openshift-bootstrap-data-${cluster.id}`), env.s3(`${cluster.id}-bootstrap`)];
  const onBuckets = (arns: readonly string[], actions: string[], reason: string): Grant => cluster.named({
    actions,
    resources: arns.flatMap((bucket) => [bucket, `${bucket}/*`]),
    // Names are global, and the Ignition file holds the cluster's secrets.
    conditions: env.ownBucketIfAny(),
    reason,
  });
  const remove = s3('DeleteBucket', 'DeleteObject', 'DeleteObjectVersion', 'ListBucket', 'ListBucketVersions');
  return [
    ...toCreate(plan, [
      onBuckets(bootstrap, s3(
        'CreateBucket', 'GetObject', 'PutBucketAcl', 'PutBucketPolicy', 'PutBucketTagging', 'PutEncryptionConfiguration',
        'PutLifecycleConfiguration', 'PutObject', 'PutObjectAcl', 'PutObjectTagging',
      ), 'The bootstrap machine fetches its Ignition file through a URL that the installer signs.'),
      onBuckets(bootstrap, s3(
        'GetAccelerateConfiguration', 'GetBucketAcl', 'GetBucketCORS', 'GetBucketLocation', 'GetBucketLogging', 'GetBucketObjectLockConfiguration',
        'GetBucketPolicy', 'GetBucketRequestPayment', 'GetBucketTagging', 'GetBucketVersioning', 'GetBucketWebsite', 'GetEncryptionConfiguration',
        'GetLifecycleConfiguration', 'GetObjectAcl', 'GetObjectTagging', 'GetObjectVersion', 'GetReplicationConfiguration',
      ), 'Up to OpenShift 4.15, Terraform reads back every setting of the bucket and the file.'),
    ]),
    ...toCreateOrDestroy(plan, [onBuckets(bootstrap, remove, 'The bootstrap bucket goes with the bootstrap machine.')]),
    ...toDestroy(plan, [onBuckets(operatorsBucketArns(env, cluster.id), remove, 'The registry\'s bucket goes with the cluster.')]),
  ];
}
