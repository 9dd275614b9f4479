import { CfnBroker } from 'aws-cdk-lib/aws-amazonmq';
import { Trail } from 'aws-cdk-lib/aws-cloudtrail';
import { CfnConfigurationAggregator } from 'aws-cdk-lib/aws-config';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kinesis from 'aws-cdk-lib/aws-kinesis';
import * as kms from 'aws-cdk-lib/aws-kms';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import * as msk from 'aws-cdk-lib/aws-msk';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as sam from 'aws-cdk-lib/aws-sam';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Topic } from 'aws-cdk-lib/aws-sns';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { ARN, keyIf, Scenario } from './scenario';
import { allow, documentOf, raw } from '../support';

export const SERVICE_SCENARIOS: Scenario[] = [
  [[57], (stack, ok) => new iam.Role(stack, 'Role', { assumedBy: new iam.AccountRootPrincipal() })
    .addToPolicy(new iam.PolicyStatement({ actions: ['logs:PutLogEvents'], resources: [ok(57) ? ARN : '*'] }))],
  [[123], (stack, ok) => new iam.Group(stack, 'Group').addToPolicy(new iam.PolicyStatement({
    effect: iam.Effect.DENY,
    actions: ['*'],
    resources: ['*'],
    conditions: { BoolIfExists: { [ok(123) ? 'aws:MultiFactorAuthPresent' : 'aws:SecureTransport']: 'false' } },
  }))],
  [[141, 143], (stack, ok) => {
    const user = new iam.User(stack, 'User', { userName: ok(141) ? 'deploy' : 'root' });
    const group = new iam.Group(stack, 'Group');
    group.addUser(user);
    new iam.AccessKey(stack, 'AccessKey', { user });
    new sqs.Queue(stack, 'Queue').grantSendMessages(ok(143) ? group : user);
  }],
  [[143], (stack, ok) => new iam.ManagedPolicy(stack, 'Policy', {
    statements: [new iam.PolicyStatement({ actions: ['logs:PutLogEvents'], resources: [ARN] })],
    ...ok(143) ? { groups: [iam.Group.fromGroupName(stack, 'Group', 'ops')] } : { users: [iam.User.fromUserName(stack, 'User', 'ops')] },
  })],
  [[65], (stack, ok) => [
    new kms.Key(stack, 'Key', { enableKeyRotation: ok(65) }),
    new kms.Key(stack, 'Signing', { keySpec: kms.KeySpec.RSA_2048, keyUsage: kms.KeyUsage.SIGN_VERIFY }),
  ]],
  [[98], (stack, ok) => new Secret(stack, 'Secret', { encryptionKey: keyIf(stack, ok(98)) })],
  [[96, 97], (stack, ok) => new sqs.Queue(stack, 'Queue', { encryption: ok(96) ? sqs.QueueEncryption.SQS_MANAGED : undefined, enforceSSL: true })
    .addToResourcePolicy(new iam.PolicyStatement({
      actions: [ok(97) ? 'sqs:Send*' : 'SQS:*'], resources: ['*'], principals: [new iam.AccountRootPrincipal()],
    }))],
  [[135], (stack, ok) => new sqs.Queue(stack, 'Queue', { encryption: ok(135) ? sqs.QueueEncryption.KMS : sqs.QueueEncryption.KMS_MANAGED })],
  [[95, 136], (stack, ok) => new Topic(stack, 'Topic', {
    masterKey: ok(136) ? keyIf(stack, ok(95)) : kms.Alias.fromAliasName(stack, 'Managed', 'alias/aws/sns'),
  })],
  [[64], (stack, ok) => new kinesis.Stream(stack, 'Stream', { encryption: ok(64) ? undefined : kinesis.StreamEncryption.UNENCRYPTED })],
  [[70, 71, 72], (stack, ok) => new CfnBroker(stack, 'Broker', {
    brokerName: 'broker',
    deploymentMode: 'SINGLE_INSTANCE',
    engineType: 'ACTIVEMQ',
    hostInstanceType: 'mq.m5.large',
    logs: { audit: ok(70), general: ok(71) },
    publiclyAccessible: !ok(72),
  })],
  [[73, 74, 179], (stack, ok) => new msk.CfnCluster(stack, 'Kafka', {
    clusterName: 'kafka',
    kafkaVersion: '3.8.x',
    numberOfBrokerNodes: 2,
    brokerNodeGroupInfo: { clientSubnets: ['subnet-1'], instanceType: 'kafka.m5.large' },
    encryptionInfo: {
      encryptionInTransit: { clientBroker: ok(73) ? 'TLS' : 'TLS_PLAINTEXT' },
      encryptionAtRest: ok(179) ? { dataVolumeKmsKeyId: 'key' } : undefined,
    },
    loggingInfo: { brokerLogs: { s3: { enabled: false }, cloudWatchLogs: { enabled: ok(74) } } },
  })],
  [[14, 15, 16, 161, 162, 163], (stack, ok) => new Trail(stack, 'Trail', {
    isMultiRegionTrail: ok(14),
    encryptionKey: keyIf(stack, ok(15)),
    enableFileValidation: ok(16),
    sendToCloudWatchLogs: ok(162),
    bucket: new s3.Bucket(stack, 'Bucket', {
      accessControl: ok(161) ? undefined : s3.BucketAccessControl.AUTHENTICATED_READ,
      serverAccessLogsBucket: ok(163) ? new s3.Bucket(stack, 'Logs') : undefined,
    }),
  })],
  [[17], (stack, ok) => new LogGroup(stack, 'Logs', { encryptionKey: keyIf(stack, ok(17)) })],
  [[19], (stack, ok) => new CfnConfigurationAggregator(stack, 'Aggregator', {
    accountAggregationSources: [{ accountIds: ['111122223333'], allAwsRegions: ok(19) }],
  })],
  [[110, 111, 112, 113], (stack, ok) => new sam.CfnApi(stack, 'Api', {
    stageName: 'live',
    methodSettings: [{ CacheDataEncrypted: ok(110) }],
    tracingEnabled: ok(111),
    domain: { domainName: 'example.com', certificateArn: 'certificate', securityPolicy: ok(112) ? 'TLS_1_2' : undefined },
    accessLogSetting: ok(113) ? { destinationArn: ARN } : undefined,
  })],
  [[116], (stack, ok) => raw(stack, 'Api', 'AWS::Serverless::HttpApi', { AccessLogSettings: ok(116) ? { DestinationArn: ARN } : {} })],
  [[114, 125], (stack, ok) => raw(stack, 'Function', 'AWS::Serverless::Function', {
    Policies: ['AWSLambdaExecute', { SQSPollerPolicy: { QueueName: 'jobs' } }, documentOf(allow('logs:PutLogEvents', ok(114) ? ARN : '*'))],
    Tracing: ok(125) ? 'Active' : 'PassThrough',
  })],
  [[117, 119, 120], (stack, ok) => raw(stack, 'Machine', 'AWS::Serverless::StateMachine', {
    Tracing: { Enabled: ok(117) },
    Logging: { Level: ok(119) ? 'ALL' : 'OFF' },
    Policies: documentOf(allow(ok(120) ? 'logs:PutLogEvents' : 'logs:*', ARN)),
  })],
  [[121], (stack, ok) => new sam.CfnSimpleTable(stack, 'Table', { sseSpecification: { sseEnabled: ok(121) } })],
];
