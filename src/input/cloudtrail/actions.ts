import { findAction } from '../../policy/actions/action-table';
import { member } from '../../private/json';

/** IAM's prefixes for the services that SDKs or CloudTrail call something else. */
const PREFIXES = {
  arczonalshift: 'arc-zonal-shift',
  cloudwatchlogs: 'logs',
  efs: 'elasticfilesystem',
  eksauth: 'eks-auth',
  elb: 'elasticloadbalancing',
  eventbridge: 'events',
  identitymanagement: 'iam',
  monitoring: 'cloudwatch',
  pricelist: 'pricing',
  resourcegroupstaggingapi: 'tag',
  securitytokenservice: 'sts',
  tagging: 'tag',
};

/** S3 authorizes these calls under other names. CloudTrail has older names for some. */
const S3_ACTIONS = {
  CompleteMultipartUpload: 'PutObject',
  CopyObject: 'PutObject',
  CreateMultipartUpload: 'PutObject',
  DeleteBucketCors: 'PutBucketCORS',
  DeleteBucketEncryption: 'PutEncryptionConfiguration',
  DeleteBucketLifecycle: 'PutLifecycleConfiguration',
  DeleteBucketPublicAccessBlock: 'PutBucketPublicAccessBlock',
  DeleteBucketTagging: 'PutBucketTagging',
  DeleteObjects: 'DeleteObject',
  DeletePublicAccessBlock: 'PutBucketPublicAccessBlock',
  GetBucketAccelerateConfiguration: 'GetAccelerateConfiguration',
  GetBucketEncryption: 'GetEncryptionConfiguration',
  GetBucketLifecycle: 'GetLifecycleConfiguration',
  GetBucketLifecycleConfiguration: 'GetLifecycleConfiguration',
  GetBucketReplication: 'GetReplicationConfiguration',
  GetObjectLockConfiguration: 'GetBucketObjectLockConfiguration',
  GetPublicAccessBlock: 'GetBucketPublicAccessBlock',
  HeadBucket: 'ListBucket',
  HeadObject: 'GetObject',
  ListBuckets: 'ListAllMyBuckets',
  ListMultipartUploads: 'ListBucketMultipartUploads',
  ListObjects: 'ListBucket',
  ListObjectsV2: 'ListBucket',
  ListObjectVersions: 'ListBucketVersions',
  ListParts: 'ListMultipartUploadParts',
  PutBucketEncryption: 'PutEncryptionConfiguration',
  PutBucketLifecycle: 'PutLifecycleConfiguration',
  PutBucketLifecycleConfiguration: 'PutLifecycleConfiguration',
  PutPublicAccessBlock: 'PutBucketPublicAccessBlock',
  UploadPart: 'PutObject',
  UploadPartCopy: 'PutObject',
};

/** IAM's prefix for a service as an SDK, an endpoint or CloudTrail names it. */
export function prefixFor(service: string): string {
  const name = service.toLowerCase().replace(/^(amazon|aws|api\.)|\.amazonaws\.com.*|\s/g, '').replace(/(?<!^waf)v2$/, '');
  return String(member(PREFIXES, name) ?? name);
}

/** The action that authorizes an operation, given the service as an SDK, an endpoint or IAM names it. */
export function actionFor(service: string, operation: string): string | undefined {
  const prefix = prefixFor(service);
  const renamed = prefix === 's3' ? member(S3_ACTIONS, operation) : undefined;
  // Some services end an event's name in the version of their API.
  return findAction(`${prefix}:${renamed ?? operation.replace(/(\d{8}|\d{4}_\d\d_\d\d)\w*$/, '')}`)?.name;
}
