import { allows } from '../../../policy/document';
import { Value } from '../../../template/value';
import { wholeStatement } from '../../finding-id';
import { policiesIn } from '../../lookups';
import { CheckedResource } from '../checked-resource';
import { isPublic } from '../cidr';
import { unreadableFaults } from '../policy-faults';
import { isSecretVariable, secretsIn } from '../secrets';
import { TfsecRule } from '../tfsec-rule';

const REPOSITORY = 'AWS::ECR::Repository';
const TASK_DEFINITION = 'AWS::ECS::TaskDefinition';

/** What the `Cluster` of `aws-eks` renders to. It takes the EKS API's own names, under `Config`. */
const CUSTOM_CLUSTER = 'Custom::AWSCDK-EKS-Cluster';
const CLUSTERS = ['AWS::EKS::Cluster', CUSTOM_CLUSTER];
const LOG_TYPES = ['api', 'audit', 'authenticator', 'controllerManager', 'scheduler'];

export const CONTAINER_RULES: TfsecRule[] = [
  {
    id: 'aws-ecr-enable-image-scans',
    avdId: 'AVD-AWS-0030',
    severity: 'HIGH',
    types: [REPOSITORY],
    problem: 'The repository does not scan images when they are pushed.',
    fix: 'Set imageScanOnPush: true on the Repository.',
    fails: (repository) => repository.get('ImageScanningConfiguration.ScanOnPush').isOff,
  },
  {
    id: 'aws-ecr-enforce-immutable-repository',
    avdId: 'AVD-AWS-0031',
    severity: 'HIGH',
    types: [REPOSITORY],
    problem: 'The repository\'s tags can be moved.',
    fix: 'Set imageTagMutability: TagMutability.IMMUTABLE on the Repository.',
    fails: (repository) => repository.get('ImageTagMutability').isNot('IMMUTABLE'),
  },
  {
    id: 'aws-ecr-no-public-access',
    avdId: 'AVD-AWS-0032',
    severity: 'HIGH',
    types: [REPOSITORY],
    problem: 'The repository\'s policy lets every principal in.',
    fix: 'Name the principals in the statement given to addToResourcePolicy().',
    difference: 'A Deny for every principal passes.',
    faultsIn: ({ app, source }) => policiesIn(app, source).flatMap(({ written }) => [...unreadableFaults(written), ...allows(written)
      .filter(({ actions }) => actions.some((action) => /^(ecr:|\*$)/i.test(action)))
      .filter(({ principals }) => principals.some(({ type, id }) => type === 'AWS' && id === '*'))
      .map((statement) => ({
        subject: { name: 'Principal::*', scope: wholeStatement(statement) },
        message: 'The repository\'s policy lets every principal in.',
      }))]),
  },
  {
    id: 'aws-ecr-repository-customer-key',
    avdId: 'AVD-AWS-0033',
    severity: 'LOW',
    types: [REPOSITORY],
    problem: 'The repository is not encrypted with a customer managed key.',
    fix: 'Set encryptionKey on the Repository.',
    fails: (repository) => repository.get('EncryptionConfiguration.EncryptionType').isNot('KMS', 'KMS_DSSE')
      || repository.get('EncryptionConfiguration.KmsKey').isMissing,
  },
  {
    id: 'aws-ecs-enable-container-insight',
    avdId: 'AVD-AWS-0034',
    severity: 'LOW',
    types: ['AWS::ECS::Cluster'],
    problem: 'The cluster has no Container Insights.',
    fix: 'Set containerInsightsV2: ContainerInsights.ENABLED on the Cluster.',
    difference: 'Enhanced observability passes too.',
    fails: (cluster) => cluster.get('ClusterSettings').items
      .every((item) => item.get('Name').isNot('containerInsights') || item.get('Value').isNot('enabled', 'enhanced')),
  },
  {
    id: 'aws-ecs-enable-in-transit-encryption',
    avdId: 'AVD-AWS-0035',
    severity: 'HIGH',
    types: [TASK_DEFINITION],
    problem: 'The task mounts an EFS volume without encryption in transit.',
    fix: 'Set efsVolumeConfiguration.transitEncryption to "ENABLED" in addVolume().',
    difference: 'Volumes that are not on EFS have no such setting, and pass.',
    fails: (task) => task.get('Volumes').items.filter((volume) => !volume.get('EFSVolumeConfiguration').isMissing)
      .filter((volume) => volume.get('EFSVolumeConfiguration.TransitEncryption').differsFrom(/^enabled$/i))
      .map((volume) => volume.get('Name').literal ?? ''),
  },
  {
    id: 'aws-ecs-no-plaintext-secrets',
    avdId: 'AVD-AWS-0036',
    severity: 'CRITICAL',
    types: [TASK_DEFINITION],
    problem: 'A container\'s environment holds a credential in plain text.',
    fix: 'Move it from environment to secrets in addContainer().',
    difference: 'A variable that holds a flag, such as true, or an ARN passes whatever its name.',
    fails: (task) => task.get('ContainerDefinitions').items.flatMap((container) => container.get('Environment').items)
      .filter((variable) => secretsIn(variable.get('Value')).length > 0 || isSecretVariable(variable.get('Name'), variable.get('Value')))
      .map((variable) => variable.get('Name').literal ?? ''),
  },
  {
    id: 'aws-eks-enable-control-plane-logging',
    avdId: 'AVD-AWS-0038',
    severity: 'MEDIUM',
    types: CLUSTERS,
    problem: 'The cluster does not keep all five control plane logs.',
    fix: 'List every ClusterLoggingTypes member in clusterLogging on the Cluster.',
    fails: (_, cluster) => LOG_TYPES.filter((type) => enabledLogs(cluster).every((log) => log.isNot(type))),
  },
  {
    id: 'aws-eks-encrypt-secrets',
    avdId: 'AVD-AWS-0039',
    severity: 'HIGH',
    types: CLUSTERS,
    problem: 'The cluster does not encrypt secrets with a KMS key.',
    fix: 'Set secretsEncryptionKey on the Cluster.',
    fails: (_, cluster) => setting(cluster, 'EncryptionConfig').items.every((config) => (
      config.get(spell(cluster, 'Resources')).lacks('secrets') || config.get(spell(cluster, 'Provider.KeyArn')).isMissing
    )),
  },
  {
    id: 'aws-eks-no-public-cluster-access',
    avdId: 'AVD-AWS-0040',
    severity: 'CRITICAL',
    types: CLUSTERS,
    problem: 'The cluster\'s API endpoint is public.',
    fix: 'Set endpointAccess: EndpointAccess.PRIVATE on the Cluster.',
    fails: (_, cluster) => hasPublicEndpoint(cluster),
  },
  {
    id: 'aws-eks-no-public-cluster-access-to-cidr',
    avdId: 'AVD-AWS-0041',
    severity: 'CRITICAL',
    types: CLUSTERS,
    problem: 'The cluster\'s API endpoint is open to a public range.',
    fix: 'Set endpointAccess: EndpointAccess.PRIVATE on the Cluster.',
    fails: (_, cluster) => hasPublicEndpoint(cluster)
      && setting(cluster, 'ResourcesVpcConfig.PublicAccessCidrs').or('0.0.0.0/0').items.filter(isPublic).map((cidr) => cidr.literal!),
  },
];

/** A path in `AWS::EKS::Cluster`, as the cluster's own type spells it. */
function spell(cluster: CheckedResource, path: string): string {
  return cluster.type === CUSTOM_CLUSTER ? path.replace(/(?<=^|\.)[A-Z]/g, (letter) => letter.toLowerCase()) : path;
}

function setting(cluster: CheckedResource, path: string): Value {
  return (cluster.type === CUSTOM_CLUSTER ? cluster.properties.get('Config') : cluster.properties).get(spell(cluster, path));
}

function hasPublicEndpoint(cluster: CheckedResource): boolean {
  return setting(cluster, 'ResourcesVpcConfig.EndpointPublicAccess').or(true).isOn;
}

function enabledLogs(cluster: CheckedResource): Value[] {
  const logging = setting(cluster, 'Logging.ClusterLogging');
  return cluster.type === CUSTOM_CLUSTER
    ? logging.items.filter((setup) => !setup.get('enabled').isOff).flatMap((setup) => setup.get('types').items)
    : logging.get('EnabledTypes').items.map((log) => log.get('Type'));
}
