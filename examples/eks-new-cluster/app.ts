// A new EKS cluster with the IAM of Karpenter, the EBS CSI driver and the AWS Load Balancer Controller, all through Pod Identity.
// The stack holds no function. Its outputs are JSON, which `helm install --values` and `kubectl apply` both read.
import { App, CfnOutput, Stack, StackProps, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as logs from 'aws-cdk-lib/aws-logs';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import { EbsCsiDriverRole, Identity, KarpenterIam, LeastPrivilegeChecks, LoadBalancerControllerRole, TfsecChecks } from 'cdk-k8s-least-privilege';

// A literal, unlike cluster.clusterName, keeps the policies visible to `cdk diff`.
const clusterName = 'prod';

class EksStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);

    const key = new kms.Key(this, 'Key', { enableKeyRotation: true });
    const vpc = this.createVpc(key);
    const cluster = this.createCluster(vpc, key);
    const identity = Identity.podIdentity(cluster);

    const karpenter = new KarpenterIam(this, 'Karpenter', {
      cluster,
      clusterName,
      identity,
      version: '1.14.1',
      vpc,
      subnets: vpc.privateSubnets,
      volumeKeys: [key],
    });
    const ebs = new EbsCsiDriverRole(this, 'EbsCsiDriver', { clusterName, identity, volumeKeys: [key] });
    const loadBalancers = new LoadBalancerControllerRole(this, 'LoadBalancerController', { clusterName, identity, vpc });

    new CfnOutput(this, 'KarpenterValues', { value: this.toJsonString(karpenter.helmValues) });
    new CfnOutput(this, 'KarpenterNodeClass', { value: this.toJsonString(karpenter.starterNodeClass()) });
    new CfnOutput(this, 'EbsCsiDriverValues', { value: this.toJsonString(ebs.helmValues) });
    new CfnOutput(this, 'LoadBalancerControllerValues', { value: this.toJsonString(loadBalancers.helmValues) });
  }

  /** Listed, so that synthesis needs no lookup. */
  public override get availabilityZones(): string[] {
    return ['us-west-2a', 'us-west-2b'];
  }

  private createVpc(key: kms.IKey): ec2.IVpc {
    const ownLogGroups = { 'kms:EncryptionContext:aws:logs:arn': `arn:${this.partition}:logs:${this.region}:${this.account}:log-group:*` };
    key.grantEncryptDecrypt(new iam.ServicePrincipal(`logs.${this.region}.amazonaws.com`).withConditions({ ArnLike: ownLogGroups }));
    const destination = ec2.FlowLogDestination.toCloudWatchLogs(new logs.LogGroup(this, 'FlowLogs', { encryptionKey: key }));

    return new ec2.Vpc(this, 'Vpc', {
      natGateways: 1,
      subnetConfiguration: [
        { name: 'Public', subnetType: ec2.SubnetType.PUBLIC, mapPublicIpOnLaunch: false },
        { name: 'Private', subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS },
      ],
      flowLogs: { Rejected: { destination, trafficType: ec2.FlowLogTrafficType.REJECT } },
      // Nothing here uses that group, and emptying it takes a custom resource.
      restrictDefaultSecurityGroup: false,
    });
  }

  private createCluster(vpc: ec2.IVpc, key: kms.IKey): eks.Cluster {
    const cluster = new eks.Cluster(this, 'Cluster', {
      clusterName,
      version: eks.KubernetesVersion.V1_34,
      vpc,
      // The control plane reaches the nodes through the group that EKS makes.
      securityGroup: new ec2.SecurityGroup(this, 'ControlPlane', { vpc, description: 'Access to the API server', allowAllOutbound: false }),
      endpointAccess: eks.EndpointAccess.PRIVATE,
      secretsEncryptionKey: key,
      clusterLogging: Object.values(eks.ClusterLoggingTypes),
      // Karpenter's own pods need nodes that it does not manage.
      defaultCapacityType: eks.DefaultCapacityType.NODEGROUP,
    });
    new eks.Addon(this, 'PodIdentityAgent', { cluster, addonName: 'eks-pod-identity-agent' });

    for (const role of [cluster.role, cluster.defaultNodegroup!.role]) {
      Validations.of(role).acknowledge({ id: 'AwsSolutions-IAM4', reason: 'EKS checks a cluster\'s and a node group\'s roles for AWS\'s own policies.' });
    }
    return cluster;
  }
}

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new EksStack(app, 'Eks', { env: { account: '111122223333', region: 'us-west-2' } });
