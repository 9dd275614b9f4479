import { Token } from 'aws-cdk-lib';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { ImageRegistryOptions } from './options';
import { s3 } from '../../permissions/actions';
import { equals } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, viaService } from '../../permissions/recipes';
import { Grant, whenGiven } from '../../permissions/statement';

// HeadBucket is authorized as ListBucket and sends no prefix, so there can be no condition on one.
const LIST_AND_TAG = s3('GetBucketTagging', 'ListBucket', 'ListBucketMultipartUploads', 'PutBucketTagging');
const LIST_AND_TAG_REASON = 'The registry lists images and uploads, and the operator keeps the cluster\'s tags on any bucket that it uses.';

// Upload parts carry no encryption header, so none can be demanded.
const STORE_IMAGES = s3('AbortMultipartUpload', 'DeleteObject', 'GetObject', 'ListMultipartUploadParts', 'PutObject');
const STORE_IMAGES_REASON = 'The registry pushes, pulls and prunes images.';

/** The permissions of the image registry and its operator, which share one identity. */
export function imageRegistryPermissions({ env, inputs }: Context, options: ImageRegistryOptions): PermissionSet {
  const infrastructureId = inputs.text('infrastructureId', options.infrastructureId, FORMATS.clusterName);
  const { bucket } = options;
  const bucketArns = bucket === undefined ? [] : [inputs.text('bucket', bucket?.bucketRef?.bucketArn, FORMATS.bucketArn)];
  const key = options.encryptionKey ?? (bucket as IBucket | undefined)?.encryptionKey;
  const region = bucket?.env?.region ?? env.region;
  const keyArns = key === undefined ? [] : [inputs.keyArn(options.encryptionKey ? 'encryptionKey' : 'bucket.encryptionKey', key, [region])];

  return permissionSet(env, {
    policies: {
      StoragePolicy: [
        ...bucket === undefined ? operatorsBucket(env, infrastructureId) : [],
        ...whenGiven('bucket', bucketArns, usersBucket),
        ...whenGiven('encryptionKey', keyArns, (resources) => [{
          actions: ['kms:Decrypt', 'kms:GenerateDataKey'],
          resources,
          conditions: viaService('s3', region),
          reason: 'S3 encrypts and decrypts images with the rights of the caller.',
        }]),
      ],
    },
  });
}

/** The names that the operator may give its bucket. */
export function operatorsBucketArns(env: Environment, infrastructureId: string): string[] {
  const name = `${Token.isUnresolved(infrastructureId) ? infrastructureId : infrastructureId.toLowerCase()}-image-registry-${env.region}`;
  // Up to OpenShift 4.21 the name ends in random letters.
  return [env.s3(name), env.s3(`${name}-*`)];
}

/** The bucket is created without tags, so its name is the only handle. Names are global, so the account is tested too. */
function operatorsBucket(env: Environment, infrastructureId: string): Grant[] {
  const buckets = operatorsBucketArns(env, infrastructureId);
  const oursIfItExists = env.ownBucketIfAny();
  return [
    bounded({
      actions: s3('CreateBucket'),
      resources: buckets,
      conditions: env.inRegion(),
      reason: 'The operator creates the registry\'s bucket.',
    }),
    bounded({
      actions: s3('DeleteBucket', 'PutBucketPublicAccessBlock', 'PutEncryptionConfiguration', 'PutLifecycleConfiguration'),
      resources: buckets,
      conditions: oursIfItExists,
      reason: 'The operator secures the bucket that it created, expires abandoned uploads, and removes it with the registry.',
    }),
    bounded({ actions: LIST_AND_TAG, resources: buckets, conditions: oursIfItExists, reason: LIST_AND_TAG_REASON }),
    bounded({
      actions: STORE_IMAGES,
      resources: buckets.map((bucket) => `${bucket}/*`),
      conditions: equals('aws:ResourceAccount', env.account),
      reason: STORE_IMAGES_REASON,
    }),
  ];
}

function usersBucket(buckets: readonly string[]): Grant[] {
  return [
    { actions: LIST_AND_TAG, resources: buckets, reason: LIST_AND_TAG_REASON },
    bounded({ actions: STORE_IMAGES, resources: buckets.map((bucket) => `${bucket}/*`), reason: STORE_IMAGES_REASON }),
  ];
}
