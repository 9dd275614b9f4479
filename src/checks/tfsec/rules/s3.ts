import { appliesTo } from '../../../policy/document';
import { Value } from '../../../template/value';
import { policiesIn, referrers } from '../../lookups';
import { CheckedResource } from '../checked-resource';
import { TfsecRule } from '../tfsec-rule';

const BUCKET = 'AWS::S3::Bucket';
const BLOCK_ALL = 'Set blockPublicAccess: BlockPublicAccess.BLOCK_ALL on the Bucket.';
const LOG_BUCKET_DIFFERENCE = 'A bucket that receives S3 access logs is excused whether an ACL or its bucket policy lets them in.';

const bucketPoliciesOf = referrers('AWS::S3::BucketPolicy', 'Bucket');
const bucketsLoggingTo = referrers(BUCKET, 'LoggingConfiguration.DestinationBucketName');

export const S3_RULES: TfsecRule[] = [
  {
    id: 'aws-s3-block-public-acls',
    avdId: 'AVD-AWS-0086',
    severity: 'HIGH',
    types: [BUCKET],
    problem: 'The bucket does not block public ACLs.',
    fix: BLOCK_ALL,
    fails: (bucket) => bucket.get('PublicAccessBlockConfiguration.BlockPublicAcls').isOff,
  },
  {
    id: 'aws-s3-block-public-policy',
    avdId: 'AVD-AWS-0087',
    severity: 'HIGH',
    types: [BUCKET],
    problem: 'The bucket does not block public policies.',
    fix: BLOCK_ALL,
    fails: (bucket) => bucket.get('PublicAccessBlockConfiguration.BlockPublicPolicy').isOff,
  },
  {
    id: 'aws-s3-enable-bucket-encryption',
    avdId: 'AVD-AWS-0088',
    severity: 'HIGH',
    types: [BUCKET],
    problem: 'The bucket sets no default encryption.',
    fix: 'Set encryption on the Bucket, for example BucketEncryption.KMS.',
    fails: (bucket) => defaultEncryption(bucket).every((setting) => setting.get('SSEAlgorithm').isNot('AES256', 'aws:kms', 'aws:kms:dsse')),
  },
  {
    id: 'aws-s3-enable-bucket-logging',
    avdId: 'AVD-AWS-0089',
    severity: 'MEDIUM',
    types: [BUCKET],
    problem: 'The bucket keeps no access logs.',
    fix: 'Set serverAccessLogsBucket on the Bucket.',
    difference: LOG_BUCKET_DIFFERENCE,
    fails: (bucket, resource) => lacksAccessLogs(bucket) && isNotForLogs(resource),
  },
  {
    id: 'aws-s3-enable-versioning',
    avdId: 'AVD-AWS-0090',
    severity: 'MEDIUM',
    types: [BUCKET],
    problem: 'The bucket keeps no versions.',
    fix: 'Set versioned: true on the Bucket.',
    fails: (bucket) => bucket.get('VersioningConfiguration.Status').isNot('Enabled'),
  },
  {
    id: 'aws-s3-ignore-public-acls',
    avdId: 'AVD-AWS-0091',
    severity: 'HIGH',
    types: [BUCKET],
    problem: 'The bucket does not ignore public ACLs.',
    fix: BLOCK_ALL,
    fails: (bucket) => bucket.get('PublicAccessBlockConfiguration.IgnorePublicAcls').isOff,
  },
  {
    id: 'aws-s3-no-public-access-with-acl',
    avdId: 'AVD-AWS-0092',
    severity: 'HIGH',
    types: [BUCKET],
    problem: 'The bucket\'s ACL opens it to the public or to every AWS account.',
    fix: 'Remove accessControl from the Bucket, and use its grant methods.',
    fails: hasPublicAcl,
  },
  {
    id: 'aws-s3-no-public-buckets',
    avdId: 'AVD-AWS-0093',
    severity: 'HIGH',
    types: [BUCKET],
    problem: 'The bucket does not restrict access under a public policy.',
    fix: BLOCK_ALL,
    fails: (bucket) => bucket.get('PublicAccessBlockConfiguration.RestrictPublicBuckets').isOff,
  },
  {
    id: 'aws-s3-specify-public-access-block',
    avdId: 'AVD-AWS-0094',
    severity: 'LOW',
    types: [BUCKET],
    problem: 'The bucket has no public access block.',
    fix: BLOCK_ALL,
    fails: (bucket) => bucket.get('PublicAccessBlockConfiguration').isMissing,
  },
  {
    id: 'aws-s3-encryption-customer-key',
    avdId: 'AVD-AWS-0132',
    severity: 'HIGH',
    types: [BUCKET],
    problem: 'The bucket is not encrypted with a customer managed key.',
    fix: 'Set encryption: BucketEncryption.KMS or encryptionKey on the Bucket.',
    difference: LOG_BUCKET_DIFFERENCE,
    fails: (bucket, resource) => isNotForLogs(resource) && defaultEncryption(bucket).every((setting) => setting.get('KMSMasterKeyID').isMissing),
  },
];

export function hasPublicAcl(bucket: Value): boolean {
  const block = bucket.get('PublicAccessBlockConfiguration');
  return bucket.get('AccessControl').is('PublicRead', 'PublicReadWrite', 'AuthenticatedRead')
    && block.get('IgnorePublicAcls').isOff && block.get('BlockPublicAcls').isOff;
}

export function lacksAccessLogs(bucket: Value): boolean {
  return bucket.get('LoggingConfiguration.DestinationBucketName').isMissing;
}

function isNotForLogs(bucket: CheckedResource): boolean {
  const { app, source, properties } = bucket;
  // Some templates give every bucket the same policy, so one that only sends logs is not taken to receive them.
  const onlySendsLogs = !lacksAccessLogs(properties) && bucketsLoggingTo(app, source).length === 0;
  return properties.get('AccessControl').isNot('LogDeliveryWrite') && (onlySendsLogs || !admitsLogs(bucket));
}

function admitsLogs(bucket: CheckedResource): boolean {
  const { app, source } = bucket;
  return bucketPoliciesOf(app, source)
    .filter((resource) => bucket.isDeployedWith(resource))
    .flatMap((resource) => policiesIn(app, resource))
    .flatMap(({ statements }) => statements)
    .some((statement) => statement.effect === 'Allow' && appliesTo(statement, 's3:PutObject')
      && statement.principals.some(({ type, id }) => type === 'Service' && id.startsWith('logging.s3.')));
}

function defaultEncryption(bucket: Value): Value[] {
  return bucket.get('BucketEncryption.ServerSideEncryptionConfiguration').items.map((rule) => rule.get('ServerSideEncryptionByDefault'));
}
