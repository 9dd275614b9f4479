// The roles of all the controllers of an EKS cluster that was made elsewhere, through Pod Identity. One of them is the team's own.
// The outputs are JSON, which `helm install --values` reads.
import { App, CfnOutput, Stack, StackProps, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as efs from 'aws-cdk-lib/aws-efs';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as route53 from 'aws-cdk-lib/aws-route53';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import {
  CertManagerRole, ClusterAutoscalerRole, EbsCsiDriverRole, EfsCsiDriverRole, ExternalDnsRole, ExternalSecretsRole, FluentBitRole, Identity,
  KarpenterIam, KarpenterNodeRole, LeastPrivilegeChecks, LoadBalancerControllerRole, MountpointS3CsiDriverRole,
  NodeTerminationHandlerRole, Permission, TfsecChecks, VeleroRole, VpcCniRole, WorkloadRole,
} from 'cdk-k8s-least-privilege';

const clusterName = 'prod';

class AddOnsStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);

    const cluster = eks.Cluster.fromClusterAttributes(this, 'Cluster', { clusterName });
    const identity = Identity.podIdentity(cluster);
    const vpc = ec2.Vpc.fromVpcAttributes(this, 'Vpc', { vpcId: 'vpc-0123456789abcdef0', availabilityZones: ['us-west-2a'] });
    const volumeKeys = [kms.Key.fromKeyArn(this, 'VolumeKey', 'arn:aws:kms:us-west-2:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab')];
    const records = { hostedZones: [route53.HostedZone.fromHostedZoneId(this, 'Zone', 'Z0123456789ABCDEFGHIJ')], domainNames: ['prod.example.com'] };
    const files = efs.CfnFileSystem.fromFileSystemArn(this, 'Files', 'arn:aws:elasticfilesystem:us-west-2:111122223333:file-system/fs-0123456789abcdef0');
    const terminations = sqs.Queue.fromQueueArn(this, 'Terminations', 'arn:aws:sqs:us-west-2:111122223333:prod-terminations');

    // The CNI has a role of its own, so the nodes need none of its permissions.
    const nodes = new KarpenterNodeRole(this, 'Nodes', { cluster, vpcCni: false });
    const charts = [
      new KarpenterIam(this, 'Karpenter', { cluster, identity, version: '1.14.1', vpc, volumeKeys, nodeRoles: [nodes.role] }),
      new VpcCniRole(this, 'VpcCni', { clusterName, identity, vpc }),
      // These two look after the Auto Scaling groups that Karpenter itself runs on.
      new ClusterAutoscalerRole(this, 'ClusterAutoscaler', { clusterName, identity }),
      new NodeTerminationHandlerRole(this, 'NodeTerminationHandler', { clusterName, identity, queue: terminations }),

      new LoadBalancerControllerRole(this, 'LoadBalancerController', { clusterName, identity, vpc }),
      new ExternalDnsRole(this, 'ExternalDns', { identity, ...records }),
      new CertManagerRole(this, 'CertManager', { identity, ...records }),
      new ExternalSecretsRole(this, 'ExternalSecrets', { identity, secretPrefixes: ['prod/'], parameterPaths: ['/prod'] }),
      new FluentBitRole(this, 'FluentBit', { clusterName, identity }),

      // Velero restores a volume and the EBS driver attaches it, so both need its key.
      new EbsCsiDriverRole(this, 'EbsCsiDriver', { clusterName, identity, volumeKeys }),
      new VeleroRole(this, 'Velero', { clusterName, identity, volumeKeys, bucket: s3.Bucket.fromBucketName(this, 'Backups', 'example-backups'), prefix: 'prod' }),
      new EfsCsiDriverRole(this, 'EfsCsiDriver', { clusterName, identity, fileSystems: [files] }),
      new MountpointS3CsiDriverRole(this, 'Mountpoint', { identity, buckets: [s3.Bucket.fromBucketName(this, 'DataSets', 'example-data')], readOnly: true }),
    ];
    for (const chart of charts) {
      new CfnOutput(this, `${chart.node.id}Values`, { value: this.toJsonString(chart.helmValues) });
    }

    new WorkloadRole(this, 'VolumeReaper', {
      identity,
      namespace: 'ops',
      serviceAccountNames: ['volume-reaper'],
      permissions: [
        Permission.readInRegion({ actions: ['ec2:DescribeVolumes'], reason: 'The reaper looks for volumes that no claim uses.' }),
        Permission.changeTagged({
          actions: ['ec2:DeleteVolume'],
          resourceTypes: ['volume'],
          tagKey: `kubernetes.io/cluster/${clusterName}`,
          tagValues: ['owned'],
          reason: 'The reaper deletes this cluster\'s volumes once they have been unused for a week.',
          risk: 'It can delete any detached volume of the cluster, even one that a claim still uses.',
        }),
      ],
    });
  }
}

export const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new AddOnsStack(app, 'AddOns', { env: { account: '111122223333', region: 'us-west-2' } });
