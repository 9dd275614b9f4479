import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as efs from 'aws-cdk-lib/aws-efs';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as route53 from 'aws-cdk-lib/aws-route53';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import * as library from '../../src';

export const ENV = { account: '111122223333', region: 'us-west-2' };
export const CLUSTER = 'sample-cluster';

/** The least that a component can be given. Its record shows what each further prop would add. */
export interface Sample {
  readonly construct: new (scope: Construct, id: string, props: any) => Construct;
  readonly props: object;
  /** Props that exchange statements for others, which a record does not show. */
  readonly variants: readonly object[];
}

function sample<Props extends object>(
  construct: new (scope: Construct, id: string, props: Props) => Construct, props: NoInfer<Props>, ...variants: Partial<NoInfer<Props>>[]
): Sample {
  return { construct, props, variants };
}

/** One for each component that has permissions of its own. A role stands for its twins. */
export function samplesIn(stack: Stack): Sample[] {
  const arn = (service: string, resource: string) => stack.formatArn({ service, resource, ...service === 'iam' && { region: '' }, partition: 'aws' });
  const identity = library.Identity.irsa(iam.OidcProviderNative.fromOidcProviderArn(stack, 'Provider', arn('iam', 'oidc-provider/oidc.example.com')));
  const role = iam.Role.fromRoleArn(stack, 'Role', arn('iam', 'role/nodes'));
  const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Vpc', { vpcId: 'vpc-0aaaaaaaaaaaaaaa1', availabilityZones: [`${ENV.region}a`] });
  const bucket = s3.Bucket.fromBucketName(stack, 'Bucket', 'data');
  const instanceProfiles = [iam.InstanceProfile.fromInstanceProfileName(stack, 'Profile', 'nodes')];
  const nodeRoles = [role];
  const onEks = { identity, clusterName: CLUSTER };
  const onOpenShift = { identity, infrastructureId: CLUSTER };
  const dns = { identity, hostedZones: [route53.HostedZone.fromHostedZoneId(stack, 'Zone', 'Z1')], domainNames: ['a.example.com'] };

  return [
    sample(library.KarpenterRole, { ...onEks, nodeRoles, version: '1.14.1' }, ...['1.6.3', '1.0.14', '0.28.0', '0.20.0'].map((version) => ({ version }))),
    sample(library.KarpenterNodeRole, { cluster: eks.Cluster.fromClusterAttributes(stack, 'Cluster', { clusterName: CLUSTER }) }),
    sample(library.EbsCsiDriverRole, onEks),
    sample(library.LoadBalancerControllerRole, onEks),
    sample(library.ControllerManagerRole, { clusterName: CLUSTER }),
    sample(library.WorkerInstanceRole, {}),

    sample(library.CertManagerRole, dns),
    sample(library.ClusterAutoscalerRole, onEks),
    sample(library.EfsCsiDriverRole, {
      ...onEks, fileSystems: [efs.CfnFileSystem.fromFileSystemId(stack, 'FileSystem', 'fs-0aaaaaaaaaaaaaaa1')],
    }),
    sample(library.ExternalDnsRole, dns),
    sample(library.ExternalSecretsRole, { identity, secretPrefixes: ['apps/'], parameterPaths: ['/apps'] }),
    sample(library.FluentBitRole, onEks),
    sample(library.MountpointS3CsiDriverRole, { identity, buckets: [bucket] }),
    sample(library.NodeTerminationHandlerRole, { ...onEks, queue: sqs.Queue.fromQueueArn(stack, 'Queue', arn('sqs', 'events')) }),
    sample(library.VeleroRole, { ...onEks, bucket }),
    sample(library.VpcCniRole, { ...onEks, vpc }),

    sample(library.ClusterApiControllerRole, { ...onEks, nodeRoles }, { vpc }),
    sample(library.ClusterApiManagementRole, { identity, workloadClusters: [{ identityName: 'a', namespace: 'a', role }] }),

    sample(library.CloudNetworkConfigRole, { identity }),
    sample(library.CredentialOperatorRole, onOpenShift),
    sample(library.EbsCsiOperatorRole, onOpenShift),
    sample(library.ImageRegistryRole, onOpenShift, { bucket }),
    sample(library.IngressRole, { identity, clusterDomain: 'a.example.com' }),
    sample(library.MachineApiRole, { ...onOpenShift, nodeRoles }),
    sample(library.OpenShiftInstallerUser, { infrastructureId: CLUSTER, clusterDomain: 'a.example.com' }, { vpc }, { nodeRoles }, { nodeRoles, instanceProfiles }),
  ];
}
