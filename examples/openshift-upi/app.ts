// IAM for an OpenShift cluster on user-provisioned infrastructure (UPI), whose network and load balancers already exist.
import { App, CfnOutput, Stack, StackProps, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import {
  ControllerManagerRole, Identity, ImageRegistryUser, LeastPrivilegeChecks, MachineApiRole, TfsecChecks, WorkerInstanceRole,
} from 'cdk-k8s-least-privilege';

// From manifests/cluster-infrastructure-02-config.yml, after `openshift-install create manifests`.
const infrastructureId = 'prod-x7k2p';

class OpenShiftIamStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);

    const vpc = ec2.Vpc.fromVpcAttributes(this, 'Vpc', { vpcId: 'vpc-0123456789abcdef0', availabilityZones: ['us-west-2a'] });
    const volumeKey = kms.Key.fromKeyArn(this, 'VolumeKey', this.formatArn({
      service: 'kms',
      resource: 'key/1234abcd-12ab-34cd-56ef-1234567890ab',
    }));
    const oidcProvider = iam.OidcProviderNative.fromOidcProviderArn(this, 'OidcProvider', this.formatArn({
      service: 'iam',
      region: '',
      resource: 'oidc-provider/oidc.prod.example.com',
    }));

    // The UPI templates put no cluster tag on security groups or target groups, so they are named.
    const securityGroups = [
      ec2.SecurityGroup.fromSecurityGroupId(this, 'WorkerGroup', 'sg-0123456789abcdef0'),
      ec2.SecurityGroup.fromSecurityGroupId(this, 'ControlPlaneGroup', 'sg-0123456789abcdef1'),
    ];

    const worker = new WorkerInstanceRole(this, 'Worker');
    const controlPlane = new ControllerManagerRole(this, 'ControlPlane', {
      clusterName: infrastructureId,
      vpc,
      securityGroups,
      // OpenShift's EBS CSI driver has an identity of its own.
      volumeProvisioning: false,
      volumeAttachment: false,
    });

    const machineApi = new MachineApiRole(this, 'MachineApi', {
      infrastructureId,
      identity: Identity.irsa(oidcProvider),
      nodeRoles: [worker.role, controlPlane.role],
      volumeKeys: [volumeKey],
      securityGroups,
      targetGroups: [
        elbv2.NetworkTargetGroup.fromTargetGroupAttributes(this, 'InternalApi', {
          targetGroupArn: this.formatArn({ service: 'elasticloadbalancing', resource: 'targetgroup/prod-api-int/0123456789abcdef' }),
        }),
      ],
    });

    const registry = new ImageRegistryUser(this, 'Registry', { infrastructureId, accessKey: { serial: 1 } });

    new CfnOutput(this, 'WorkerProfile', { value: worker.instanceProfile!.instanceProfileName });
    new CfnOutput(this, 'ControlPlaneProfile', { value: controlPlane.instanceProfile!.instanceProfileName });
    new CfnOutput(this, 'MachineApiRoleArn', { value: machineApi.role.roleArn });
    new CfnOutput(this, 'RegistrySecretArn', { value: registry.accessKeySecret!.secretArn });
  }
}

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new OpenShiftIamStack(app, 'OpenShiftUpi', { env: { account: '111122223333', region: 'us-west-2' } });
