// A Cluster API management cluster and two workload clusters, in place of `clusterawsadm bootstrap iam`.
import { App, CfnOutput, Stack, StackProps, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import { ClusterApiIam, ClusterApiManagementRole, Identity, LeastPrivilegeChecks, TfsecChecks } from 'cdk-k8s-least-privilege';

class ClusterApiIamStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);

    const management = new ClusterApiManagementRole(this, 'Management', {
      identity: Identity.irsa(iam.OidcProviderNative.fromOidcProviderArn(
        this,
        'OidcProvider',
        'arn:aws:iam::111122223333:oidc-provider/oidc.eks.us-west-2.amazonaws.com/id/EXAMPLED539D4633E53DE1B71EXAMPLE',
      )),
    });

    const clusters = {
      // The controller builds this cluster's VPC. A kind cluster can start it with the user's key.
      staging: new ClusterApiIam(this, 'Staging', {
        clusterName: 'staging',
        identity: management.workloadIdentity,
        spot: true,
        bootstrapUser: { accessKey: { serial: 1 } },
      }),
      // This one lives in a VPC that already exists, so its controller can create no network.
      prod: new ClusterApiIam(this, 'Prod', {
        clusterName: 'prod',
        identity: management.workloadIdentity,
        vpc: ec2.Vpc.fromVpcAttributes(this, 'Vpc', { vpcId: 'vpc-0123456789abcdef0', availabilityZones: ['us-west-2a', 'us-west-2b'] }),
        subnets: ['subnet-0123456789abcdef0', 'subnet-0123456789abcdef1'].map((subnetId) => ec2.CfnSubnet.fromSubnetId(this, subnetId, subnetId)),
        nodeFeatures: { sessionManager: true },
      }),
    };

    for (const [name, cluster] of Object.entries(clusters)) {
      management.addWorkloadCluster({ identityName: name, namespace: name, role: cluster.controller.role });
      const description = 'For iamInstanceProfile in the AWSMachineTemplate';
      new CfnOutput(this, `${name}ControlPlaneProfile`, { description, value: cluster.controlPlaneInstanceProfileName });
      new CfnOutput(this, `${name}WorkerProfile`, { description, value: cluster.workerInstanceProfileName });
    }
    new CfnOutput(this, 'ManagementRoleArn', { description: 'For AWS_CONTROLLER_IAM_ROLE in clusterctl init', value: management.role.roleArn });
    new CfnOutput(this, 'RoleIdentities', { description: 'For kubectl apply on the management cluster', value: management.toYaml() });
  }
}

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new ClusterApiIamStack(app, 'ClusterApiIam', { env: { account: '111122223333', region: 'us-west-2' } });
