import { hasPublicAcl, lacksAccessLogs } from './s3';
import { Value } from '../../../template/value';
import { CheckedResource } from '../checked-resource';
import { TfsecRule } from '../tfsec-rule';

const TRAIL = 'AWS::CloudTrail::Trail';

export const AUDITING_RULES: TfsecRule[] = [
  {
    id: 'aws-cloudtrail-enable-all-regions',
    avdId: 'AVD-AWS-0014',
    severity: 'MEDIUM',
    types: [TRAIL],
    problem: 'The trail covers one region only.',
    fix: 'Set isMultiRegionTrail: true on the Trail.',
    fails: (trail) => trail.get('IsMultiRegionTrail').isOff,
  },
  {
    id: 'aws-cloudtrail-enable-at-rest-encryption',
    avdId: 'AVD-AWS-0015',
    severity: 'HIGH',
    types: [TRAIL],
    problem: 'The trail is not encrypted with a customer managed key.',
    fix: 'Set encryptionKey on the Trail.',
    fails: (trail) => trail.get('KMSKeyId').isMissing,
  },
  {
    id: 'aws-cloudtrail-enable-log-validation',
    avdId: 'AVD-AWS-0016',
    severity: 'HIGH',
    types: [TRAIL],
    problem: 'The trail\'s log files are not validated.',
    fix: 'Set enableFileValidation: true on the Trail.',
    fails: (trail) => trail.get('EnableLogFileValidation').isOff,
  },
  {
    id: 'aws-cloudtrail-no-public-log-access',
    avdId: 'AVD-AWS-0161',
    severity: 'CRITICAL',
    types: [TRAIL],
    problem: 'The ACL of the trail\'s bucket makes the logs public.',
    fix: 'Remove accessControl from the Bucket that the Trail writes to.',
    fails: (_, trail) => bucketsOf(trail).some(hasPublicAcl),
  },
  {
    id: 'aws-cloudtrail-ensure-cloudwatch-integration',
    avdId: 'AVD-AWS-0162',
    severity: 'LOW',
    types: [TRAIL],
    problem: 'The trail is not sent to CloudWatch Logs.',
    fix: 'Set sendToCloudWatchLogs: true on the Trail.',
    fails: (trail) => trail.get('CloudWatchLogsLogGroupArn').isMissing,
  },
  {
    id: 'aws-cloudtrail-require-bucket-access-logging',
    avdId: 'AVD-AWS-0163',
    severity: 'LOW',
    types: [TRAIL],
    problem: 'The trail\'s bucket keeps no access logs.',
    fix: 'Give the Trail a bucket that has serverAccessLogsBucket.',
    fails: (_, trail) => bucketsOf(trail).some(lacksAccessLogs),
  },
  {
    id: 'aws-cloudwatch-log-group-customer-key',
    avdId: 'AVD-AWS-0017',
    severity: 'LOW',
    types: ['AWS::Logs::LogGroup'],
    problem: 'The log group is not encrypted with a customer managed key.',
    fix: 'Set encryptionKey on the LogGroup.',
    fails: (group) => group.get('KmsKeyId').isMissing,
  },
  {
    id: 'aws-config-aggregate-all-regions',
    avdId: 'AVD-AWS-0019',
    severity: 'HIGH',
    types: ['AWS::Config::ConfigurationAggregator'],
    problem: 'The aggregator does not cover every region.',
    fix: 'Set allAwsRegions: true in the source of the CfnConfigurationAggregator.',
    fails: (aggregator) => [...aggregator.get('AccountAggregationSources').items, aggregator.get('OrganizationAggregationSource')]
      .every((source) => source.get('AllAwsRegions').isOff),
  },
];

/** The properties of the trail's bucket, if the template defines it. */
function bucketsOf(trail: CheckedResource): Value[] {
  return trail.named('AWS::S3::Bucket', trail.properties.get('S3BucketName'));
}
