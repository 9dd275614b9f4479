import { Duration, Size } from 'aws-cdk-lib';
import { CfnWorkGroup } from 'aws-cdk-lib/aws-athena';
import * as docdb from 'aws-cdk-lib/aws-docdb';
import * as dynamodb from 'aws-cdk-lib/aws-dynamodb';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as efs from 'aws-cdk-lib/aws-efs';
import * as elasticache from 'aws-cdk-lib/aws-elasticache';
import { CfnSecurityConfiguration } from 'aws-cdk-lib/aws-emr';
import * as neptune from 'aws-cdk-lib/aws-neptune';
import * as opensearch from 'aws-cdk-lib/aws-opensearchservice';
import * as rds from 'aws-cdk-lib/aws-rds';
import * as redshift from 'aws-cdk-lib/aws-redshift';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { keyIf, Scenario, vpcIn } from './scenario';
import { raw } from '../support';

const partitionKey = { name: 'id', type: dynamodb.AttributeType.STRING };

export const DATA_SCENARIOS: Scenario[] = [
  [[86, 87, 89, 90, 91, 93, 132], (stack, ok) => new s3.Bucket(stack, 'Bucket', {
    blockPublicAccess: new s3.BlockPublicAccess({
      blockPublicAcls: ok(86), blockPublicPolicy: ok(87), ignorePublicAcls: ok(91), restrictPublicBuckets: ok(93),
    }),
    serverAccessLogsBucket: ok(89) ? s3.Bucket.fromBucketName(stack, 'Logs', 'logs') : undefined,
    versioned: ok(90),
    encryption: ok(132) ? s3.BucketEncryption.KMS : s3.BucketEncryption.KMS_MANAGED,
  })],
  [[88, 94], (stack, ok) => new s3.Bucket(stack, 'Bucket', {
    encryption: ok(88) ? s3.BucketEncryption.KMS_MANAGED : undefined,
    blockPublicAccess: ok(94) ? s3.BlockPublicAccess.BLOCK_ALL : undefined,
  })],
  [[92], (stack, ok) => new s3.Bucket(stack, 'Bucket', {
    accessControl: s3.BucketAccessControl.PUBLIC_READ,
    blockPublicAccess: ok(92) ? s3.BlockPublicAccess.BLOCK_ALL : undefined,
  })],
  [[89, 132], (stack, ok) => new s3.Bucket(stack, 'Logs', { accessControl: ok(89) && ok(132) ? s3.BucketAccessControl.LOG_DELIVERY_WRITE : undefined })],
  [[23, 24], (stack, ok) => new dynamodb.Table(stack, 'Table', {
    partitionKey,
    encryption: ok(23) ? dynamodb.TableEncryption.AWS_MANAGED : undefined,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: ok(24) },
  })],
  [[25], (stack, ok) => new dynamodb.Table(stack, 'Table', { partitionKey, encryptionKey: keyIf(stack, ok(25)) })],
  [[23, 24, 25], (stack, ok) => new dynamodb.TableV2(stack, 'Table', {
    partitionKey,
    encryption: ok(23) && ok(25) ? dynamodb.TableEncryptionV2.customerManagedKey(keyIf(stack, true)!) : undefined,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: ok(24) },
  })],
  [[26, 27], (stack, ok) => new ec2.Volume(stack, 'Volume', {
    availabilityZone: 'us-east-1a', size: Size.gibibytes(1), encrypted: ok(26), encryptionKey: keyIf(stack, ok(26) && ok(27)),
  })],
  [[37], (stack, ok) => new efs.FileSystem(stack, 'Files', { vpc: vpcIn(stack), encrypted: ok(37) })],
  [[20, 21, 22], (stack, ok) => new docdb.DatabaseCluster(stack, 'Cluster', {
    vpc: vpcIn(stack),
    masterUser: { username: 'owner' },
    instanceType: new ec2.InstanceType('r5.large'),
    exportAuditLogsToCloudWatch: ok(20),
    storageEncrypted: ok(21),
    kmsKey: keyIf(stack, ok(21) && ok(22)),
  })],
  [[77, 78, 80, 82, 133, 176, 177, 180], (stack, ok) => new rds.DatabaseInstance(stack, 'Database', {
    vpc: vpcIn(stack),
    engine: rds.DatabaseInstanceEngine.POSTGRES,
    backupRetention: Duration.days(ok(77) ? 2 : 1),
    enablePerformanceInsights: ok(133),
    performanceInsightEncryptionKey: keyIf(stack, ok(78) && ok(133)),
    storageEncrypted: ok(80),
    publiclyAccessible: !(ok(82) && ok(180)),
    iamAuthentication: ok(176),
    deletionProtection: ok(177),
  })],
  [[77, 79], (stack, ok) => new rds.DatabaseCluster(stack, 'Database', {
    vpc: vpcIn(stack),
    engine: rds.DatabaseClusterEngine.auroraPostgres({ version: rds.AuroraPostgresEngineVersion.of('16.4', '16') }),
    writer: rds.ClusterInstance.serverlessV2('Writer'),
    backup: ok(77) ? { retention: Duration.days(7) } : undefined,
    storageEncrypted: true,
    storageEncryptionKey: keyIf(stack, ok(79)),
  })],
  [[81], (stack, ok) => (ok(81)
    ? new ec2.SecurityGroup(stack, 'Group', { vpc: vpcIn(stack) })
    : new rds.CfnDBSecurityGroup(stack, 'Group', { groupDescription: 'Classic', dbSecurityGroupIngress: [] }))],
  [[45, 49, 50, 51], (stack, ok) => [
    new elasticache.CfnReplicationGroup(stack, 'Replicas', {
      replicationGroupDescription: 'Cache', atRestEncryptionEnabled: ok(45), transitEncryptionEnabled: ok(51),
    }),
    new elasticache.CfnSecurityGroup(stack, 'Group', { description: ok(49) ? 'Cache' : '' }),
    new elasticache.CfnCacheCluster(stack, 'Cache', {
      engine: 'redis', cacheNodeType: 'cache.m5.large', numCacheNodes: 1, snapshotRetentionLimit: ok(50) ? 5 : undefined,
    }),
  ]],
  [[75, 76, 128], (stack, ok) => new neptune.CfnDBCluster(stack, 'Graph', {
    enableCloudwatchLogsExports: [ok(75) ? 'audit' : 'slowquery'], storageEncrypted: ok(76), kmsKeyId: keyIf(stack, ok(128))?.keyArn,
  })],
  [[84, 85, 127], (stack, ok) => [
    new redshift.CfnCluster(stack, 'Warehouse', {
      clusterType: 'single-node',
      dbName: 'data',
      masterUsername: 'owner',
      nodeType: 'ra3.large',
      encrypted: true,
      kmsKeyId: keyIf(stack, ok(84))?.keyArn,
      clusterSubnetGroupName: ok(127) ? 'private' : undefined,
    }),
    ok(85) || new redshift.CfnClusterSecurityGroup(stack, 'Group', { description: 'Classic' }),
  ]],
  [[83], (stack, ok) => new redshift.CfnClusterSecurityGroup(stack, 'Group', { description: ok(83) ? 'Classic' : '' })],
  [[6, 7], (stack, ok) => new CfnWorkGroup(stack, 'Queries', {
    name: 'queries',
    workGroupConfiguration: {
      resultConfiguration: ok(6) ? { encryptionConfiguration: { encryptionOption: 'SSE_S3' } } : {},
      enforceWorkGroupConfiguration: ok(7),
    },
  })],
  [[43, 46, 48, 126], (stack, ok) => new opensearch.Domain(stack, 'Search', {
    version: opensearch.EngineVersion.OPENSEARCH_2_11,
    nodeToNodeEncryption: ok(43),
    enforceHttps: ok(46),
    encryptionAtRest: { enabled: ok(48) },
    tlsSecurityPolicy: ok(126) ? opensearch.TLSSecurityPolicy.TLS_1_2_PFS : opensearch.TLSSecurityPolicy.TLS_1_0,
  })],
  [[42], (stack, ok) => new opensearch.Domain(stack, 'Search', {
    version: opensearch.EngineVersion.OPENSEARCH_2_11, useUnsignedBasicAuth: true, logging: { auditLogEnabled: ok(42) },
  })],
  [[137, 138, 139], (stack, ok) => new CfnSecurityConfiguration(stack, 'Emr', {
    securityConfiguration: {
      EncryptionConfiguration: {
        EnableAtRestEncryption: ok(137),
        EnableInTransitEncryption: ok(138),
        AtRestEncryptionConfiguration: ok(139) ? { LocalDiskEncryptionConfiguration: { EncryptionKeyProviderType: 'AwsKms' } } : {},
      },
    },
  })],
  [[137], (stack, ok) => raw(stack, 'EmrAsText', 'AWS::EMR::SecurityConfiguration', {
    SecurityConfiguration: stack.toJsonString({ EncryptionConfiguration: { EnableAtRestEncryption: ok(137), Key: keyIf(stack, true)!.keyArn } }),
  })],
];
