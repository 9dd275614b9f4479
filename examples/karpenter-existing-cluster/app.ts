// Karpenter's controller role for an EKS cluster that was made elsewhere. The stack holds nothing but IAM.
import { App, CfnOutput, Stack, StackProps, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import { KarpenterIrsaRole, LeastPrivilegeChecks, TfsecChecks } from 'cdk-k8s-least-privilege';

class KarpenterIamStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);

    const karpenter = new KarpenterIrsaRole(this, 'Karpenter', {
      clusterName: 'prod',
      version: '1.14.1',
      oidcProvider: iam.OidcProviderNative.fromOidcProviderArn(
        this,
        'OidcProvider',
        'arn:aws:iam::111122223333:oidc-provider/oidc.eks.us-west-2.amazonaws.com/id/EXAMPLED539D4633E53DE1B71EXAMPLE',
      ),
      // By its ARN, because an import by name would lose the role's path.
      nodeRoles: [iam.Role.fromRoleArn(this, 'NodeRole', 'arn:aws:iam::111122223333:role/eks/prod-node')],
      interruptionQueue: sqs.Queue.fromQueueArn(this, 'Interruptions', 'arn:aws:sqs:us-west-2:111122223333:prod'),
      vpc: ec2.Vpc.fromVpcAttributes(this, 'Vpc', { vpcId: 'vpc-0123456789abcdef0', availabilityZones: ['us-west-2a'] }),
    });

    new CfnOutput(this, 'ControllerRoleArn', {
      description: 'For the annotation eks.amazonaws.com/role-arn on Karpenter\'s service account',
      value: karpenter.role.roleArn,
    });
  }
}

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new KarpenterIamStack(app, 'KarpenterIam', { env: { account: '111122223333', region: 'us-west-2' } });
