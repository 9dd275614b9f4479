import { Stack } from 'aws-cdk-lib';
import { bucket, directoryBucket, fileSystem, logGroup, otherAccountsRole, queue, scalingGroup, secrets, table, zone } from './world';
import {
  CertManagerRole, ClusterAutoscalerRole, EfsCsiDriverRole, ExternalDnsRole, ExternalSecretsRole, FluentBitRole, Identity,
  MountpointS3CsiDriverRole, NodeTerminationHandlerRole, VeleroRole, VpcCniRole,
} from '../../src';
import { Fixture } from '../support/fixture';
import { key, provider, vpc } from '../support/world';

function addOn(construct: Fixture['construct'], file: string, props: Fixture['props'], rest: Pick<Fixture, 'features' | 'alternatives'>): Fixture {
  return {
    construct,
    cases: [file, `${file}-more`],
    props: (stack, clusterName) => ({ identity: Identity.irsa(provider(stack)), ...props(stack, clusterName) }),
    ...rest,
  };
}

const assume = (stack: Stack) => ({ assumableRoles: [otherAccountsRole(stack)] });
const groups = (stack: Stack) => ({ autoScalingGroups: [scalingGroup(stack)] });

export const fixtures: Fixture[] = [
  addOn(CertManagerRole, 'cert-manager', (stack, name) => ({ hostedZones: [zone(stack, 'Z0SHAREDPUBLIC')], domainNames: [`${name}.example.com`] }), {
    features: { 'cname-targets': () => ({ cnameTargets: ['alpha.acme.example.com'] }), assume },
  }),
  addOn(ClusterAutoscalerRole, 'cluster-autoscaler', (_, clusterName) => ({ clusterName }), { features: { groups } }),
  addOn(EfsCsiDriverRole, 'efs-csi', (stack, clusterName) => ({ clusterName, fileSystems: [fileSystem(stack)] }), {
    features: { 'delete-root-dir': () => ({ deleteAccessPointRootDir: true }), assume },
    alternatives: { 'file-system-only': () => ({ scopeByFileSystemOnly: true }) },
  }),
  addOn(ExternalDnsRole, 'external-dns', (stack, name) => ({
    hostedZones: [zone(stack, 'Z0ALPHAPRIVATE'), zone(stack, 'Z0SHAREDPUBLIC')],
    domainNames: [`${name}.example.com`],
  }), {
    features: { mx: () => ({ recordTypes: ['A', 'AAAA', 'CNAME', 'MX'] }), dynamodb: (stack) => ({ registryTable: table(stack) }), assume },
    alternatives: { 'only-a': () => ({ recordTypes: ['A'] }) },
  }),
  addOn(ExternalSecretsRole, 'external-secrets', (_, name) => ({ secretPrefixes: [`${name}/`], parameterPaths: [`/${name}`] }), {
    features: {
      'named-secrets': (stack) => ({ secrets: secrets(stack) }),
      'kms': (stack) => ({ encryptionKeys: [key(stack)] }),
      'push': () => ({ pushSecrets: true }),
      assume,
    },
    alternatives: { 'no-parameters': () => ({ parameterPaths: undefined }), 'no-prefixes': () => ({ secretPrefixes: undefined }) },
  }),
  addOn(FluentBitRole, 'fluent-bit', (_, clusterName) => ({ clusterName }), {
    features: { 'log-groups': (stack) => ({ logGroups: [logGroup(stack)] }) },
    alternatives: { prefix: (_, name) => ({ logGroupPrefix: `/aws/eks/${name}/workloads/` }) },
  }),
  addOn(MountpointS3CsiDriverRole, 'mountpoint-s3-csi', (stack, name) => ({ buckets: [bucket(stack, 'datasets')], prefixes: [`${name}/`] }), {
    features: {
      'delete': () => ({ allowDelete: true }),
      'kms': (stack) => ({ encryptionKeys: [key(stack)] }),
      'directory-bucket': (stack) => ({ directoryBuckets: [directoryBucket(stack)] }),
    },
    alternatives: { 'read-only': () => ({ readOnly: true, allowDelete: false }), 'whole-bucket': () => ({ prefixes: undefined }) },
  }),
  addOn(NodeTerminationHandlerRole, 'node-termination-handler', (stack, clusterName) => ({ clusterName, queue: queue(stack) }), {
    features: { groups, kms: (stack) => ({ encryptionKey: key(stack) }) },
  }),
  addOn(VeleroRole, 'velero', (stack, clusterName) => ({ clusterName, bucket: bucket(stack, 'backups'), prefix: clusterName }), {
    features: {
      'kms': (stack) => ({ volumeKeys: [key(stack)] }),
      'bucket-key': (stack) => ({ encryptionKey: key(stack) }),
      'source-clusters': () => ({ sourceClusterNames: ['beta'] }),
    },
    alternatives: {
      'whole-bucket': () => ({ prefix: undefined }),
      'no-snapshots': () => ({ volumeSnapshots: false, volumeKeys: undefined, sourceClusterNames: undefined }),
    },
  }),
  addOn(VpcCniRole, 'vpc-cni', (stack, clusterName) => ({ clusterName, vpc: vpc(stack) }), {
    features: { 'policy-logs': () => ({ networkPolicyLogs: true }) },
  }),
];
