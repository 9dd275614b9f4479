import { allows } from '../../../policy/document';
import { readPolicyDocument } from '../../../template/policy-document';
import { findingId } from '../../rule';
import { unreadableFaults } from '../policy-faults';
import { TfsecRule } from '../tfsec-rule';

export const MESSAGING_RULES: TfsecRule[] = [
  {
    id: 'aws-sqs-enable-queue-encryption',
    avdId: 'AVD-AWS-0096',
    severity: 'HIGH',
    types: ['AWS::SQS::Queue'],
    problem: 'The queue sets no encryption.',
    fix: 'Set encryption on the Queue, for example QueueEncryption.SQS_MANAGED.',
    fails: (queue) => queue.get('KmsMasterKeyId').isMissing && queue.get('SqsManagedSseEnabled').isOff,
  },
  {
    id: 'aws-sqs-no-wildcards-in-policy-documents',
    avdId: 'AVD-AWS-0097',
    severity: 'HIGH',
    types: ['AWS::SQS::QueuePolicy', 'AWS::SQS::QueueInlinePolicy'],
    problem: 'The queue\'s policy allows every action.',
    fix: 'Name the actions in the statement given to addToResourcePolicy(), or use the Queue\'s grant methods.',
    fails: (policy, { template }) => {
      const document = readPolicyDocument(policy.get('PolicyDocument').raw, template.json);
      return [...unreadableFaults(document), ...allows(document).flatMap((statement) => statement.actions
        .filter((action) => /^(sqs:)?\*$/i.test(action))
        .map((action) => ({ id: findingId(`Action::${action}`, statement), problem: `The queue's policy allows ${action}.` })))];
    },
  },
  {
    id: 'aws-sqs-queue-encryption-use-cmk',
    avdId: 'AVD-AWS-0135',
    severity: 'HIGH',
    types: ['AWS::SQS::Queue'],
    problem: 'The queue is encrypted with the AWS managed key.',
    fix: 'Set encryption: QueueEncryption.KMS or encryptionMasterKey on the Queue.',
    fails: (queue) => queue.get('KmsMasterKeyId').isAlias('aws/sqs'),
  },
  {
    id: 'aws-sns-enable-topic-encryption',
    avdId: 'AVD-AWS-0095',
    severity: 'HIGH',
    types: ['AWS::SNS::Topic'],
    problem: 'The topic is not encrypted.',
    fix: 'Set masterKey on the Topic.',
    fails: (topic) => topic.get('KmsMasterKeyId').isMissing,
  },
  {
    id: 'aws-sns-topic-encryption-use-cmk',
    avdId: 'AVD-AWS-0136',
    severity: 'HIGH',
    types: ['AWS::SNS::Topic'],
    problem: 'The topic is encrypted with the AWS managed key.',
    fix: 'Set masterKey on the Topic to a kms.Key of your own.',
    fails: (topic) => topic.get('KmsMasterKeyId').isAlias('aws/sns'),
  },
  {
    id: 'aws-kinesis-enable-in-transit-encryption',
    avdId: 'AVD-AWS-0064',
    severity: 'HIGH',
    types: ['AWS::Kinesis::Stream'],
    problem: 'The stream is not encrypted with a KMS key.',
    fix: 'Set encryption: StreamEncryption.KMS or StreamEncryption.MANAGED on the Stream.',
    fails: (stream) => stream.get('StreamEncryption.EncryptionType').or('KMS').isNot('KMS') || stream.get('StreamEncryption.KeyId').isMissing,
  },
  {
    id: 'aws-mq-enable-audit-logging',
    avdId: 'AVD-AWS-0070',
    severity: 'MEDIUM',
    types: ['AWS::AmazonMQ::Broker'],
    problem: 'The broker keeps no audit log.',
    fix: 'Set logs: { audit: true } on the CfnBroker.',
    fails: (broker) => broker.get('Logs.Audit').isOff,
  },
  {
    id: 'aws-mq-enable-general-logging',
    avdId: 'AVD-AWS-0071',
    severity: 'LOW',
    types: ['AWS::AmazonMQ::Broker'],
    problem: 'The broker keeps no general log.',
    fix: 'Set logs: { general: true } on the CfnBroker.',
    fails: (broker) => broker.get('Logs.General').isOff,
  },
  {
    id: 'aws-mq-no-public-access',
    avdId: 'AVD-AWS-0072',
    severity: 'HIGH',
    types: ['AWS::AmazonMQ::Broker'],
    problem: 'The broker is publicly accessible.',
    fix: 'Set publiclyAccessible: false on the CfnBroker.',
    fails: (broker) => broker.get('PubliclyAccessible').isOn,
  },
  {
    id: 'aws-msk-enable-in-transit-encryption',
    avdId: 'AVD-AWS-0073',
    severity: 'HIGH',
    types: ['AWS::MSK::Cluster'],
    problem: 'The cluster accepts plaintext from clients.',
    fix: 'Set encryptionInfo.encryptionInTransit.clientBroker to "TLS" on the CfnCluster.',
    fails: (cluster) => cluster.get('EncryptionInfo.EncryptionInTransit.ClientBroker').is('PLAINTEXT', 'TLS_PLAINTEXT'),
  },
  {
    id: 'aws-msk-enable-logging',
    avdId: 'AVD-AWS-0074',
    severity: 'MEDIUM',
    types: ['AWS::MSK::Cluster'],
    problem: 'The cluster sends its broker logs nowhere.',
    fix: 'Enable a destination in loggingInfo.brokerLogs on the CfnCluster.',
    fails: (cluster) => ['S3', 'Firehose', 'CloudWatchLogs'].every((target) => cluster.get(`LoggingInfo.BrokerLogs.${target}.Enabled`).isOff),
  },
  {
    id: 'aws-msk-enable-at-rest-encryption',
    avdId: 'AVD-AWS-0179',
    severity: 'HIGH',
    types: ['AWS::MSK::Cluster'],
    problem: 'The cluster sets no encryption at rest.',
    fix: 'Set encryptionInfo.encryptionAtRest on the CfnCluster.',
    fails: (cluster) => cluster.get('EncryptionInfo.EncryptionAtRest').isMissing,
  },
];
