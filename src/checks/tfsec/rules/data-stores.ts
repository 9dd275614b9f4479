import { Value } from '../../../template/value';
import { CheckedResource } from '../checked-resource';
import { TfsecRule } from '../tfsec-rule';

const DOCUMENT_DB = 'AWS::DocDB::DBCluster';
const NEPTUNE = 'AWS::Neptune::DBCluster';
const REPLICATION_GROUP = 'AWS::ElastiCache::ReplicationGroup';
const TABLE = 'AWS::DynamoDB::Table';
const GLOBAL_TABLE = 'AWS::DynamoDB::GlobalTable';

export const DATA_STORE_RULES: TfsecRule[] = [
  {
    id: 'aws-documentdb-enable-log-export',
    avdId: 'AVD-AWS-0020',
    severity: 'MEDIUM',
    types: [DOCUMENT_DB],
    problem: 'The cluster exports neither audit nor profiler logs.',
    fix: 'Set exportAuditLogsToCloudWatch: true on the DatabaseCluster.',
    fails: (cluster) => cluster.get('EnableCloudwatchLogsExports').lacks('audit', 'profiler'),
  },
  {
    id: 'aws-documentdb-enable-storage-encryption',
    avdId: 'AVD-AWS-0021',
    severity: 'HIGH',
    types: [DOCUMENT_DB],
    problem: 'The cluster\'s storage is not encrypted.',
    fix: 'Set storageEncrypted: true on the DatabaseCluster.',
    fails: (cluster) => cluster.get('StorageEncrypted').isOff,
  },
  {
    id: 'aws-documentdb-encryption-customer-key',
    avdId: 'AVD-AWS-0022',
    severity: 'LOW',
    types: [DOCUMENT_DB],
    problem: 'The cluster is not encrypted with a customer managed key.',
    fix: 'Set kmsKey on the DatabaseCluster.',
    fails: (cluster) => cluster.get('KmsKeyId').isMissing,
  },
  {
    id: 'aws-dynamodb-enable-at-rest-encryption',
    avdId: 'AVD-AWS-0023',
    severity: 'HIGH',
    types: ['AWS::DAX::Cluster', TABLE, GLOBAL_TABLE],
    problem: 'Server-side encryption is not switched on.',
    fix: 'Set encryption on the Table to an AWS managed or a customer managed key, or sseSpecification on DAX\'s CfnCluster.',
    fails: (store) => store.get('SSESpecification.SSEEnabled').isOff,
  },
  {
    id: 'aws-dynamodb-enable-recovery',
    avdId: 'AVD-AWS-0024',
    severity: 'MEDIUM',
    types: [TABLE, GLOBAL_TABLE],
    problem: 'The table has no point-in-time recovery.',
    fix: 'Set pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true } on the Table.',
    fails: (_, table) => replicasOf(table).some((replica) => replica.get('PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled').isOff),
  },
  {
    id: 'aws-dynamodb-table-customer-key',
    avdId: 'AVD-AWS-0025',
    severity: 'LOW',
    types: [TABLE, GLOBAL_TABLE],
    problem: 'The table is not encrypted with a customer managed key.',
    fix: 'Set encryptionKey on the Table, or encryption: TableEncryptionV2.customerManagedKey() on the TableV2.',
    fails: (_, table) => replicasOf(table).map((replica) => replica.get('SSESpecification.KMSMasterKeyId'))
      .some((key) => key.isMissing || key.isAlias('aws/dynamodb')),
  },
  {
    id: 'aws-efs-enable-at-rest-encryption',
    avdId: 'AVD-AWS-0037',
    severity: 'HIGH',
    types: ['AWS::EFS::FileSystem'],
    problem: 'The file system is not encrypted.',
    fix: 'Set encrypted: true on the FileSystem.',
    fails: (fileSystem) => fileSystem.get('Encrypted').isOff,
  },
  {
    id: 'aws-elasticache-enable-at-rest-encryption',
    avdId: 'AVD-AWS-0045',
    severity: 'HIGH',
    types: [REPLICATION_GROUP],
    problem: 'The replication group is not encrypted at rest.',
    fix: 'Set atRestEncryptionEnabled: true on the CfnReplicationGroup.',
    fails: (group) => group.get('AtRestEncryptionEnabled').isOff,
  },
  {
    id: 'aws-elasticache-add-description-for-security-group',
    avdId: 'AVD-AWS-0049',
    severity: 'LOW',
    types: ['AWS::ElastiCache::SecurityGroup'],
    problem: 'The security group has no description.',
    fix: 'Set description on the CfnSecurityGroup.',
    fails: (group) => group.get('Description').isMissing,
  },
  {
    id: 'aws-elasticache-enable-backup-retention',
    avdId: 'AVD-AWS-0050',
    severity: 'MEDIUM',
    types: ['AWS::ElastiCache::CacheCluster'],
    problem: 'The Redis cluster keeps no snapshots.',
    fix: 'Set snapshotRetentionLimit on the CfnCacheCluster.',
    fails: (cluster) => cluster.get('Engine').is('redis') && cluster.get('CacheNodeType').isNot('cache.t1.micro')
      && cluster.get('SnapshotRetentionLimit').or(0).is('0'),
  },
  {
    id: 'aws-elasticache-enable-in-transit-encryption',
    avdId: 'AVD-AWS-0051',
    severity: 'HIGH',
    types: [REPLICATION_GROUP],
    problem: 'The replication group is not encrypted in transit.',
    fix: 'Set transitEncryptionEnabled: true on the CfnReplicationGroup.',
    fails: (group) => group.get('TransitEncryptionEnabled').isOff,
  },
  {
    id: 'aws-neptune-enable-log-export',
    avdId: 'AVD-AWS-0075',
    severity: 'MEDIUM',
    types: [NEPTUNE],
    problem: 'The cluster exports no audit logs.',
    fix: 'Add "audit" to enableCloudwatchLogsExports on the CfnDBCluster.',
    fails: (cluster) => cluster.get('EnableCloudwatchLogsExports').lacks('audit'),
  },
  {
    id: 'aws-neptune-enable-storage-encryption',
    avdId: 'AVD-AWS-0076',
    severity: 'HIGH',
    types: [NEPTUNE],
    problem: 'The cluster\'s storage is not encrypted.',
    fix: 'Set storageEncrypted: true on the CfnDBCluster.',
    fails: (cluster) => cluster.get('StorageEncrypted').isOff,
  },
  {
    id: 'aws-neptune-encryption-customer-key',
    avdId: 'AVD-AWS-0128',
    severity: 'HIGH',
    types: [NEPTUNE],
    problem: 'The cluster is not encrypted with a customer managed key.',
    fix: 'Set kmsKeyId on the CfnDBCluster.',
    fails: (cluster) => cluster.get('KmsKeyId').isMissing,
  },
];

/** A global table has these settings once for each region. */
function replicasOf({ type, properties }: CheckedResource): Value[] {
  return type === GLOBAL_TABLE ? properties.get('Replicas').items : [properties];
}
