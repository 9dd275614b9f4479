import { Value } from '../../../template/value';
import { TfsecRule } from '../tfsec-rule';

const INSTANCE = 'AWS::RDS::DBInstance';
const CLUSTER = 'AWS::RDS::DBCluster';

export const RDS_RULES: TfsecRule[] = [
  {
    id: 'aws-rds-specify-backup-retention',
    avdId: 'AVD-AWS-0077',
    severity: 'MEDIUM',
    types: [INSTANCE, CLUSTER],
    problem: 'The database keeps backups for less than two days.',
    fix: 'Set backupRetention on the DatabaseInstance, or backup.retention on the DatabaseCluster.',
    fails: (database, { type }) => (type === CLUSTER || isStandalone(database)) && isNotReplica(database)
      && database.get('BackupRetentionPeriod').or(1).isBelow(2),
  },
  {
    id: 'aws-rds-enable-performance-insights-encryption',
    avdId: 'AVD-AWS-0078',
    severity: 'HIGH',
    types: [INSTANCE],
    problem: 'Performance Insights data is not encrypted with a customer managed key.',
    fix: 'Set performanceInsightEncryptionKey on the instance.',
    fails: (instance) => instance.get('EnablePerformanceInsights').isOn && instance.get('PerformanceInsightsKMSKeyId').isMissing,
  },
  {
    id: 'aws-rds-encrypt-cluster-storage-data',
    avdId: 'AVD-AWS-0079',
    severity: 'HIGH',
    types: [CLUSTER],
    problem: 'The cluster is not encrypted with a customer managed key.',
    fix: 'Set storageEncryptionKey on the DatabaseCluster.',
    fails: (cluster) => cluster.get('StorageEncrypted').isOff || cluster.get('KmsKeyId').isMissing,
  },
  {
    id: 'aws-rds-encrypt-instance-storage-data',
    avdId: 'AVD-AWS-0080',
    severity: 'HIGH',
    types: [INSTANCE],
    problem: 'The instance\'s storage is not encrypted.',
    fix: 'Set storageEncrypted: true on the DatabaseInstance.',
    fails: (instance) => isStandalone(instance) && isNotReplica(instance) && instance.get('StorageEncrypted').isOff,
  },
  {
    id: 'aws-rds-no-classic-resources',
    avdId: 'AVD-AWS-0081',
    severity: 'CRITICAL',
    types: ['AWS::RDS::DBSecurityGroup'],
    problem: 'A DB security group belongs to EC2-Classic.',
    fix: 'Remove the CfnDBSecurityGroup, and set securityGroups on the DatabaseInstance.',
    fails: () => true,
  },
  {
    id: 'aws-rds-no-public-db-access',
    avdId: 'AVD-AWS-0082',
    severity: 'CRITICAL',
    types: [INSTANCE],
    problem: 'The instance is, or may by default be, publicly accessible.',
    fix: 'Set publiclyAccessible: false on the instance.',
    fails: mayBePublic,
  },
  {
    id: 'aws-rds-enable-performance-insights',
    avdId: 'AVD-AWS-0133',
    severity: 'LOW',
    types: [INSTANCE],
    problem: 'The instance has no Performance Insights.',
    fix: 'Set enablePerformanceInsights: true on the instance.',
    fails: (instance) => instance.get('EnablePerformanceInsights').isOff,
  },
  {
    id: 'aws-rds-enable-iam-auth',
    avdId: 'AVD-AWS-0176',
    severity: 'MEDIUM',
    types: [INSTANCE],
    problem: 'The instance does not accept IAM authentication.',
    fix: 'Set iamAuthentication: true on the DatabaseInstance.',
    fails: (instance) => isStandalone(instance) && instance.get('Engine').is('postgres', 'mysql') && instance.get('EnableIAMDatabaseAuthentication').isOff,
  },
  {
    id: 'aws-rds-enable-deletion-protection',
    avdId: 'AVD-AWS-0177',
    severity: 'MEDIUM',
    types: [INSTANCE],
    problem: 'The instance is not protected from deletion.',
    fix: 'Set deletionProtection: true on the DatabaseInstance.',
    fails: (instance) => isStandalone(instance) && instance.get('DeletionProtection').isOff,
  },
  {
    id: 'aws-rds-enable-public-access',
    avdId: 'AVD-AWS-0180',
    severity: 'HIGH',
    types: [INSTANCE],
    problem: 'The instance is, or may by default be, publicly accessible.',
    fix: 'Set publiclyAccessible: false on the DatabaseInstance.',
    fails: (instance) => isStandalone(instance) && mayBePublic(instance),
  },
];

/** A member of a cluster takes its storage, backups and protection from the cluster. */
function isStandalone(instance: Value): boolean {
  return instance.get('DBClusterIdentifier').isMissing;
}

function isNotReplica(database: Value): boolean {
  return database.get('SourceDBInstanceIdentifier').isMissing && database.get('ReplicationSourceIdentifier').isMissing;
}

/** RDS's default depends on the subnet group, and tfsec takes it as public. */
function mayBePublic(instance: Value): boolean {
  return instance.get('PubliclyAccessible').or(true).isOn;
}
