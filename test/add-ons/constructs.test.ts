import { Lazy, Stack, Stage } from 'aws-cdk-lib';
import * as dynamodb from 'aws-cdk-lib/aws-dynamodb';
import * as efs from 'aws-cdk-lib/aws-efs';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as logs from 'aws-cdk-lib/aws-logs';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as secretsmanager from 'aws-cdk-lib/aws-secretsmanager';
import { fixtures } from './add-ons.fixture';
import { warningsOf } from './warnings';
import { directoryBucket, secrets, table } from './world';
import { EbsCsiDriverRole, Identity } from '../../src';
import { deployedPolicies, statementsOf } from '../support/deploy';
import { explainedStatements } from '../support/explained';
import { readCases } from '../support/fixture';
import { findings } from '../support/packs';
import { refused } from '../support/simulate';
import { ACCOUNT, CLUSTER, key, newStack, once, provider, REGION } from '../support/world';

type Props = object | ((stack: Stack) => object);

/** An add-on's role with its fixture's props, and these over them. */
function addOn(name: string, props: Props = {}, stack = newStack()) {
  const fixture = fixtures.find(({ construct }) => construct.name === `${name}Role`)!;
  return new fixture.construct(stack, name, { ...fixture.props(stack, CLUSTER), ...typeof props === 'function' ? props(stack) : props });
}

function cluster(stack: Stack, name = CLUSTER) {
  return once(stack, `Cluster-${name}`, (id) => eks.CfnCluster.fromClusterName(stack, id, name));
}

function resourcesOf(subject: any, action: string) {
  return statementsOf(deployedPolicies(subject)).filter(({ actions }) => actions.includes(action)).flatMap(({ resources }) => resources);
}

const account = (name: string) => ({ serviceAccount: { name, annotations: { 'eks.amazonaws.com/role-arn': expect.any(String) } } });
const DNS_VALUES = {
  domainFilters: ['alpha.example.com'],
  managedRecordTypes: ['A', 'AAAA', 'CNAME'],
  extraArgs: ['--zone-id-filter=Z0ALPHAPRIVATE', '--zone-id-filter=Z0SHAREDPUBLIC', '--aws-zone-match-parent'],
};

describe('helmValues', () => {
  test.each<[string, string, object]>([
    ['CertManager', 'cert-manager', account('cert-manager')],
    ['ClusterAutoscaler', 'kube-system', { autoDiscovery: { clusterName: 'alpha' }, awsRegion: REGION, rbac: account('cluster-autoscaler') }],
    ['EfsCsiDriver', 'kube-system', { controller: { tags: { 'efs.csi.aws.com/cluster-name': 'alpha' }, ...account('efs-csi-controller-sa') } }],
    ['ExternalDns', 'external-dns', { ...DNS_VALUES, ...account('external-dns') }],
    ['ExternalSecrets', 'external-secrets', account('external-secrets')],
    ['FluentBit', 'kube-system', { cloudWatchLogs: { region: REGION, logGroupName: '/aws/containerinsights/alpha/application' }, ...account('aws-for-fluent-bit') }],
    ['MountpointS3CsiDriver', 'kube-system', { node: account('s3-csi-driver-sa') }],
    ['NodeTerminationHandler', 'kube-system', {
      enableSqsTerminationDraining: true, queueURL: expect.stringMatching(/^https:.*alpha-nth$/), ...account('aws-node-termination-handler'),
    }],
    ['Velero', 'velero', {
      credentials: { useSecret: false },
      configuration: {
        backupStorageLocation: [{ name: 'default', provider: 'aws', bucket: 'backups', prefix: 'alpha' }],
        volumeSnapshotLocation: [{ name: 'default', provider: 'aws', config: { region: REGION } }],
        extraEnvVars: [{ name: 'AWS_CLUSTER_NAME', value: 'alpha' }],
      },
      serviceAccount: { server: account('velero-server').serviceAccount },
    }],
    ['VpcCni', 'kube-system', { env: { CLUSTER_NAME: 'alpha' }, ...account('aws-node') }],
  ])('of %s, in %s', (name, namespace, values) => {
    const subject = addOn(name);
    expect([subject.namespace, subject.helmValues, warningsOf(subject)]).toEqual([namespace, values, []]);
  });

  test.each<[string, Props, object]>([
    ['ExternalDns', { domainNames: ['Alpha.Example.com.'], recordTypes: ['a', 'MX'] }, { domainFilters: ['alpha.example.com'], managedRecordTypes: ['A', 'MX'] }],
    ['ExternalDns', (stack) => ({ registryTable: table(stack) }), { registry: 'dynamodb', extraArgs: expect.arrayContaining([`--dynamodb-region=${REGION}`]) }],
    ['EfsCsiDriver', { deleteAccessPointRootDir: true }, { controller: { deleteAccessPointRootDir: true } }],
    ['EfsCsiDriver', { scopeByFileSystemOnly: true }, { controller: expect.not.objectContaining({ tags: expect.anything() }) }],
    ['FluentBit', { logGroupPrefix: '/alpha' }, { cloudWatchLogs: { logGroupName: '/alpha/application' } }],
    ['Velero', { prefix: 'a/b/', volumeSnapshots: false }, { snapshotsEnabled: false, configuration: { backupStorageLocation: [{ prefix: 'a/b' }] } }],
    ['Velero', (stack) => ({ encryptionKey: key(stack) }), { configuration: { backupStorageLocation: [{ config: { kmsKeyId: expect.stringContaining(':key/') } }] } }],
    ['VpcCni', { networkPolicyLogs: true }, { nodeAgent: { enableCloudWatchLogs: 'true' } }],
  ])('of %s follow the props (%#)', (name, props, values) => {
    expect(addOn(name, props).helmValues).toMatchObject(values);
  });

  test.each<[string, string, (stack: Stack) => s3.IBucket, string]>([
    ['the app defines it', REGION, (stack) => new s3.Bucket(stack, 'Own'), REGION],
    ['its import names one', REGION, (stack) => s3.Bucket.fromBucketAttributes(stack, 'Far', { bucketName: 'far', region: 'eu-west-1' }), 'eu-west-1'],
    ['the plugin cannot look it up', 'cn-north-1', (stack) => s3.Bucket.fromBucketName(stack, 'Named', 'named'), 'cn-north-1'],
  ])('of Velero have the bucket\'s region if %s', (_, region, bucket, expected) => {
    const { helmValues } = addOn('Velero', (stack) => ({ bucket: bucket(stack) }), newStack({ env: { account: ACCOUNT, region } }));
    expect(helmValues.configuration.backupStorageLocation[0].config).toEqual({ region: expected });
  });
});

describe('addonProps', () => {
  const addonOf = (name: string, props: object = {}, pods: object = {}) => {
    const stack = newStack();
    const subject = addOn(name, { identity: Identity.podIdentity(cluster(stack), pods), ...props }, stack);
    const { configurationValues, ...rest } = stack.resolve(subject.addonProps(cluster(stack)));
    return { ...rest, configuration: configurationValues && JSON.parse(configurationValues) };
  };

  test.each<[string, object, string, object | undefined]>([
    ['CertManager', {}, 'cert-manager', undefined],
    ['EfsCsiDriver', { scopeByFileSystemOnly: true }, 'aws-efs-csi-driver', undefined],
    ['EfsCsiDriver', { scopeByFileSystemOnly: true, deleteAccessPointRootDir: true }, 'aws-efs-csi-driver', { controller: { deleteAccessPointRootDir: true } }],
    ['ExternalDns', {}, 'external-dns', DNS_VALUES],
    ['MountpointS3CsiDriver', {}, 'aws-mountpoint-s3-csi-driver', undefined],
    ['VpcCni', {}, 'vpc-cni', undefined],
    ['VpcCni', { networkPolicyLogs: true }, 'vpc-cni', { nodeAgent: { enableCloudWatchLogs: 'true' } }],
  ])('of %s with %j have only the keys that the add-on accepts', (name, props, addonName, configuration) => {
    expect(addonOf(name, props)).toEqual({ addonName, clusterName: CLUSTER, configuration });
  });

  test('of Fluent Bit write an output, for the add-on\'s own service account', () => {
    expect(() => addonOf('FluentBit')).toThrow('runs as "fluent-bit"');
    expect(addonOf('FluentBit', {}, { namespace: 'fluent-bit', serviceAccountNames: ['fluent-bit'] }).configuration.config.outputs)
      .toMatch(/^\[OUTPUT\]\n {4}Name cloudwatch_logs\n.*region us-west-2\n {4}log_group_name \/aws\/containerinsights\/alpha\/application\n/s);
  });

  test('of the EFS driver refuse a role that demands the tag which the add-on cannot write', () => {
    expect(() => addonOf('EfsCsiDriver')).toThrow('scopeByFileSystemOnly is not set');
  });

  test('of the VPC CNI refuse another cluster', () => {
    const stack = newStack();
    expect(() => addOn('VpcCni', {}, stack).addonProps(cluster(stack, 'beta'))).toThrow('clusterName names the cluster "alpha"');
  });
});

describe('resources', () => {
  const SECRET = `arn:aws:secretsmanager:${REGION}:${ACCOUNT}:secret:`;
  const LOG_GROUP = `arn:aws:logs:${REGION}:${ACCOUNT}:log-group:`;

  test.each<[string, object, string, string[]]>([
    ['ExternalSecrets', { secretPrefixes: ['alpha', 'prod-', '/team/'] }, 'secretsmanager:GetSecretValue', [`${SECRET}alpha/*`, `${SECRET}prod-*`, `${SECRET}/team/*`]],
    ['ExternalSecrets', { parameterPaths: ['a/b/'] }, 'ssm:GetParameter', ['a/b', 'a/b/*'].map((path) => `arn:aws:ssm:${REGION}:${ACCOUNT}:parameter/${path}`)],
    ['FluentBit', { logGroupPrefix: '/alpha' }, 'logs:CreateLogGroup', [`${LOG_GROUP}/alpha/*`]],
    ['FluentBit', { logGroupPrefix: 'alpha.' }, 'logs:CreateLogGroup', [`${LOG_GROUP}alpha.*`]],
    ['MountpointS3CsiDriver', { prefixes: ['alpha', 'alpha/', 'a/b/'] }, 's3:GetObject', ['arn:aws:s3:::datasets/alpha/*', 'arn:aws:s3:::datasets/a/b/*']],
    ['Velero', { prefix: 'alpha/' }, 's3:GetObject', ['arn:aws:s3:::backups/alpha/*']],
  ])('%s ends each prefix of %j at a separator', (name, props, action, resources) => {
    expect(resourcesOf(addOn(name, props), action)).toEqual(resources);
  });

  test.each<[string, (stack: Stack) => unknown, string]>([
    ['a partial ARN', (stack) => secretsmanager.Secret.fromSecretPartialArn(stack, 'S', `${SECRET}db`), 'db-??????'],
    ['a name that looks whole', (stack) => secretsmanager.Secret.fromSecretNameV2(stack, 'S', 'db-secret'), 'db-secret-??????'],
    ['a reference with a name', (stack) => ({ secretRef: { secretId: 'db' }, env: stack.env }), 'db-??????'],
    ['a reference with a partial ARN', (stack) => ({ secretRef: { secretId: `${SECRET}db` }, env: stack.env }), 'db-??????'],
    ['a reference with a whole ARN', (stack) => ({ secretRef: { secretId: `${SECRET}db-AbCdEf` }, env: stack.env }), 'db-AbCdEf'],
  ])('a secret from %s', (_, secret, name) => {
    const subject = addOn('ExternalSecrets', (stack) => ({ secretPrefixes: undefined, secrets: [secret(stack)] }));
    expect(resourcesOf(subject, 'secretsmanager:GetSecretValue')).toEqual([`${SECRET}${name}`]);
  });

  test('a log group keeps its region, whether or not its ARN has the suffix', () => {
    const group = LOG_GROUP.replace(REGION, 'eu-west-1');
    const subject = addOn('FluentBit', (stack) => ({
      logGroups: [logs.LogGroup.fromLogGroupArn(stack, 'A', `${group}/a:*`), { logGroupRef: { logGroupName: '/b', logGroupArn: `${group}/b` }, env: stack.env }],
    }));
    expect(resourcesOf(subject, 'logs:PutLogEvents').slice(1)).toEqual(['/a', '/a:*', '/b', '/b:*'].map((name) => `${group}${name}`));
  });

  test('a bucket\'s key is used through S3 in the key\'s region', () => {
    const subject = addOn('Velero', (stack) => ({ encryptionKey: kms.Key.fromKeyArn(stack, 'Far', `arn:aws:kms:eu-west-1:${ACCOUNT}:key/far`) }));
    expect(statementsOf(deployedPolicies(subject)).find(({ actions }) => actions.includes('kms:Decrypt'))!.conditions)
      .toEqual({ StringEquals: { 'kms:ViaService': 's3.eu-west-1.amazonaws.com' } });
  });

  test('those of the same app pass the packs, in a stack with no account or region', () => {
    const stack = newStack({ env: undefined });
    const ownKey = new kms.Key(stack, 'OwnKey');
    const roles = [
      addOn('EfsCsiDriver', { fileSystems: [new efs.CfnFileSystem(stack, 'Files')] }, stack),
      addOn('ExternalDns', { registryTable: new dynamodb.Table(stack, 'Registry', { partitionKey: { name: 'k', type: dynamodb.AttributeType.STRING } }) }, stack),
      addOn('ExternalSecrets', { secrets: [new secretsmanager.Secret(stack, 'L2'), new secretsmanager.CfnSecret(stack, 'L1')], encryptionKeys: [ownKey] }, stack),
      addOn('FluentBit', { logGroups: [new logs.LogGroup(stack, 'Logs')] }, stack),
      addOn('Velero', { bucket: new s3.Bucket(stack, 'Backups'), encryptionKey: ownKey }, stack),
    ];
    expect(findings(stack).filter((finding) => roles.some(({ node }) => finding.includes(`${node.path}/`)))).toEqual([]);
    expect(explainedStatements(roles[2]).flatMap(({ resources }) => resources).filter((arn) => arn.includes('?'))).toEqual([]);
  });
});

describe('a volume that Velero restores', () => {
  const restore = readCases('velero-more').find(({ id }) => id === 'restore-source-cluster')!.requests.find(({ resource }) => resource.includes(':volume/'))!;
  const inherited = Object.entries(restore.context!).map(([name, value]) => [name.replace('RequestTag', 'ResourceTag'), value]);
  const uses = (context: object) => ['AttachVolume', 'DetachVolume', 'ModifyVolume', 'CreateSnapshot', 'DeleteVolume']
    .map((call) => ({ action: `ec2:${call}`, resource: restore.resource, context: { ...context } }));

  test('is the EBS driver\'s to use, although the driver\'s tag still names the source cluster', async () => {
    const stack = newStack();
    const driver = new EbsCsiDriverRole(stack, 'Driver', { clusterName: CLUSTER, identity: Identity.irsa(provider(stack)) });
    const tags = { ...Object.fromEntries(inherited), 'aws:ResourceTag/ebs.csi.aws.com/cluster-name': 'beta' };
    expect(await refused(deployedPolicies(driver), uses(tags))).toEqual([]);
  });
});

describe('bad input', () => {
  test.each<[string, Props, string]>([
    ['CertManager', { hostedZones: [] }, 'hostedZones is empty'],
    ['CertManager', { domainNames: undefined }, 'domainNames is missing'],
    ['CertManager', { domainNames: ['*.example.com'] }, 'domainNames[0] is "*.example.com"'],
    ['CertManager', { cnameTargets: ['*'] }, 'cnameTargets[0] is "*"'],
    ['ClusterAutoscaler', { clusterName: 'enabled' }, 'clusterName is "enabled"'],
    ['ClusterAutoscaler', { clusterName: 'Enabled' }, 'clusterName is "Enabled"'],
    ['ClusterAutoscaler', { autoScalingGroups: [{ autoScalingGroupRef: { autoScalingGroupName: 'eks-*' } }] }, 'autoScalingGroups[0] is "eks-*"'],
    ['EfsCsiDriver', { fileSystems: [] }, 'fileSystems is empty'],
    ['EfsCsiDriver', { fileSystems: ['fs-1'] }, 'fileSystems[0] is missing or of the wrong type'],
    ['EfsCsiDriver', { scopeByFileSystemOnly: 'false' }, 'scopeByFileSystemOnly is "false"'],
    ['ExternalDns', { domainNames: [] }, 'domainNames is empty'],
    ['ExternalDns', { domainNames: ['com'] }, 'domainNames[0] is "com"'],
    ['ExternalDns', { recordTypes: [] }, 'recordTypes is empty'],
    ['ExternalDns', { recordTypes: ['*'] }, 'recordTypes[0] is "*"'],
    ['ExternalDns', { registryTable: 'dns' }, 'registryTable is missing or of the wrong type'],
    ['ExternalDns', { domainNames: Array.from({ length: 60 }, (_, index) => `team-${index}.example.com`) }, 'domainNames makes DnsPolicy up to'],
    ['ExternalSecrets', { secretPrefixes: [], parameterPaths: undefined }, 'secretPrefixes lists nothing'],
    ['ExternalSecrets', { secretPrefixes: [''] }, 'secretPrefixes[0] is ""'],
    ['ExternalSecrets', { secretPrefixes: ['alpha/*'] }, 'secretPrefixes[0] is "alpha/*"'],
    ['ExternalSecrets', { parameterPaths: ['/'] }, 'parameterPaths[0] is "/"'],
    ['ExternalSecrets', { secrets: [undefined] }, 'secrets[0] is missing or of the wrong type'],
    ['ExternalSecrets', (stack) => ({ secretPrefixes: [], parameterPaths: [], secrets: secrets(stack), pushSecrets: true }), 'pushSecrets is true, but'],
    ['FluentBit', { logGroupPrefix: '' }, 'logGroupPrefix is ""'],
    ['FluentBit', { logGroupPrefix: '/' }, 'logGroupPrefix is "/"'],
    ['FluentBit', { logGroupPrefix: '/aws' }, 'logGroupPrefix is "/aws", which covers /aws/eks/NAME/cluster'],
    ['FluentBit', { logGroupPrefix: '/aws/eks/alpha/' }, 'logGroupPrefix is "/aws/eks/alpha/", which covers'],
    ['MountpointS3CsiDriver', { buckets: undefined }, 'buckets lists nothing'],
    ['MountpointS3CsiDriver', { prefixes: [] }, 'prefixes is empty'],
    ['MountpointS3CsiDriver', { prefixes: ['/alpha/'] }, 'prefixes[0] is "/alpha/"'],
    ['MountpointS3CsiDriver', (stack) => ({ buckets: [], directoryBuckets: [directoryBucket(stack)] }), 'prefixes is given without buckets'],
    ['MountpointS3CsiDriver', { readOnly: true, allowDelete: true }, 'allowDelete is true, and so is readOnly'],
    ['NodeTerminationHandler', { queue: undefined }, 'queue is missing'],
    ['NodeTerminationHandler', (stack) => ({ encryptionKey: kms.Alias.fromAliasName(stack, 'A', 'alias/sqs') }), 'encryptionKey is the alias'],
    ['Velero', { bucket: 'backups' }, 'bucket is missing or of the wrong type'],
    ['Velero', { prefix: '' }, 'prefix is ""'],
    ['Velero', { prefix: '${aws:username}' }, 'prefix is "${aws:username}"'],
    ['Velero', { sourceClusterNames: ['*'] }, 'sourceClusterNames[0] is "*"'],
    ['VpcCni', { vpc: undefined }, 'vpc is missing'],
    ['VpcCni', { clusterName: 'prod-*' }, 'clusterName is "prod-*"'],
  ])('%s (%#)', (name, props, message) => {
    expect(() => addOn(name, props)).toThrow(`Test/${name}: ${message}`);
  });

  test('a lazy cluster name is held to the autoscaler\'s rule', () => {
    expect(() => Stage.of(addOn('ClusterAutoscaler', { clusterName: Lazy.string({ produce: () => 'enabled' }) }))!.synth()).toThrow('clusterName is "enabled"');
  });

  test('Velero warns of props that grant nothing without snapshots', () => {
    expect(warningsOf(addOn('Velero', (stack) => ({ volumeSnapshots: false, volumeKeys: [key(stack)] })))).toEqual([expect.stringMatching(/^volumeKeys grants nothing/)]);
  });
});
