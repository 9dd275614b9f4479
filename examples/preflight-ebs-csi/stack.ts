import { CfnOutput, Stack, StackProps } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';
import { EbsCsiDriverRole, Identity } from 'cdk-k8s-least-privilege';

export class StorageIamStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);

    // Your own app would name the key here. This one takes it from the command line, so that you can try it both ways.
    const keyArn: string | undefined = this.node.tryGetContext('volumeKey');

    const driver = new EbsCsiDriverRole(this, 'EbsCsi', {
      clusterName: 'prod',
      identity: Identity.irsa(iam.OidcProviderNative.fromOidcProviderArn(
        this,
        'OidcProvider',
        'arn:aws:iam::111122223333:oidc-provider/oidc.eks.us-west-2.amazonaws.com/id/EXAMPLED539D4633E53DE1B71EXAMPLE',
      )),
      volumeKeys: keyArn === undefined ? undefined : [kms.Key.fromKeyArn(this, 'VolumeKey', keyArn)],
    });

    new CfnOutput(this, 'DriverRoleArn', {
      description: 'For the annotation eks.amazonaws.com/role-arn on the driver\'s service account',
      value: driver.role.roleArn,
    });
  }
}
