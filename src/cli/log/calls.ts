import { phrase } from './readings';
import { findAction } from '../../policy/actions/action-table';
import { member } from '../../private/json';

/** IAM's prefixes for the services that SDKs or CloudTrail call something else. */
const PREFIXES = {
  arczonalshift: 'arc-zonal-shift',
  efs: 'elasticfilesystem',
  eksauth: 'eks-auth',
  eventbridge: 'events',
  identitymanagement: 'iam',
  monitoring: 'cloudwatch',
  resourcegroupstaggingapi: 'tag',
  securitytokenservice: 'sts',
  tagging: 'tag',
};

/** S3 authorizes these calls under other names. */
const S3_ACTIONS = {
  CompleteMultipartUpload: 'PutObject',
  CreateMultipartUpload: 'PutObject',
  DeleteObjects: 'DeleteObject',
  GetBucketEncryption: 'GetEncryptionConfiguration',
  GetBucketLifecycleConfiguration: 'GetLifecycleConfiguration',
  GetPublicAccessBlock: 'GetBucketPublicAccessBlock',
  HeadBucket: 'ListBucket',
  HeadObject: 'GetObject',
  ListBuckets: 'ListAllMyBuckets',
  ListMultipartUploads: 'ListBucketMultipartUploads',
  ListObjects: 'ListBucket',
  ListObjectsV2: 'ListBucket',
  ListParts: 'ListMultipartUploadParts',
  PutBucketEncryption: 'PutEncryptionConfiguration',
  PutBucketLifecycleConfiguration: 'PutLifecycleConfiguration',
  PutPublicAccessBlock: 'PutBucketPublicAccessBlock',
  UploadPart: 'PutObject',
};

/** Where to look for an operation when the message names no service. */
const USUAL_SERVICES = ['ec2', 'elasticloadbalancing', 'iam', 'sts', 's3', 'kms', 'eks', 'autoscaling', 'route53', 'sqs', 'ssm', 'ecr', 'secretsmanager'];

const CALL = phrase(new RegExp([
  /operation error ([A-Z][\w\s-]{1,40}): (\w{3,80})/, // The SDK for Go, v2
  /when calling the (\w{3,80}?) operation/, // The CLI and boto
  /\bAPI: ([\w-]{2,40}):(\w{3,80})/, // CloudFormation
  /\b([a-z\d-]{2,40})\.amazonaws\.com["',|\s]{1,4}([A-Z]\w{2,80})/, // CloudTrail's events as a table
  /(?:using|calling|Response) ([a-z][a-z\d]{1,40})[./]([A-Z]\w{2,80})/, // The SDK for Go, v1, and programs that name its methods
].map(({ source }) => source).join('|'), 'g'));

/** The action that authorizes an operation, given the service as an SDK, an endpoint or IAM names it. */
export function actionFor(service: string, operation: string): string | undefined {
  const name = service.toLowerCase().replace(/^(amazon|aws)|\.amazonaws\.com.*|\s|v2$/g, '');
  const prefix = member(PREFIXES, name) ?? name;
  const renamed = prefix === 's3' ? member(S3_ACTIONS, operation) : undefined;
  return findAction(`${prefix}:${renamed ?? operation.replace(/\d{8}\w*$/, '')}`)?.name;
}

/** The action of an operation whose service is not named, if only one of the usual services has it. */
export function onlyActionFor(operation: string, code: string | undefined): string | undefined {
  const actions = (code === 'UnauthorizedOperation' ? ['ec2'] : USUAL_SERVICES).flatMap((prefix) => actionFor(prefix, operation) ?? []);
  return actions.length === 1 ? actions[0] : undefined;
}

/** The action of the last API call that a text names. An SDK names the innermost call last. */
export function lastCallIn(text: string, code: string | undefined): string | undefined {
  const last = [...text.matchAll(CALL)].pop();
  // The SDK for Go, v1, does not name the call by which it fetches credentials.
  if (text.includes('WebIdentityErr', last?.index)) {
    return 'sts:AssumeRoleWithWebIdentity';
  }
  const [operation, service] = last?.slice(1).filter((group) => group !== undefined).reverse() ?? [];
  return operation && (service === undefined ? onlyActionFor(operation, code) : actionFor(service, operation));
}
