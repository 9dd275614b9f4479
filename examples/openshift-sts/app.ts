// IAM for an OpenShift cluster in STS mode, and a place to publish its issuer's documents. docs/openshift.md goes through both deployments.
import { App, CfnOutput, Stack, StackProps, Validations } from 'aws-cdk-lib';
import * as cloudfront from 'aws-cdk-lib/aws-cloudfront';
import { S3BucketOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import { LeastPrivilegeChecks, OpenShiftClusterIam, OperatorCredentials, TfsecChecks } from 'cdk-k8s-least-privilege';

/** Serves the issuer's two public documents from a private bucket. Whoever can write to the bucket can act as any operator. */
class Issuer extends Construct {
  public readonly url: string;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const bucket = new s3.Bucket(this, 'Documents', {
      blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
      encryption: s3.BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      versioned: true,
    });
    const distribution = new cloudfront.Distribution(this, 'Distribution', {
      defaultBehavior: {
        origin: S3BucketOrigin.withOriginAccessControl(bucket),
        viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
        // A new signing key must be visible at once.
        cachePolicy: cloudfront.CachePolicy.CACHING_DISABLED,
      },
    });
    this.url = `https://${distribution.distributionDomainName}`;

    new CfnOutput(this, 'Bucket', { description: 'The issuer\'s bucket', value: bucket.bucketName });
    new CfnOutput(this, 'Url', { description: 'The issuer\'s URL', value: this.url });

    const acknowledge = (resource: Construct, reason: string, ...ids: string[]) =>
      Validations.of(resource.node.defaultChild!).acknowledge(...ids.map((ruleId) => ({ id: ruleId, reason })));
    const isPublic = 'The two documents are public, and STS must reach them from anywhere.';
    acknowledge(bucket, isPublic, 'AwsSolutions-S1', 'Tfsec-aws-s3-enable-bucket-logging', 'Tfsec-aws-s3-encryption-customer-key');
    acknowledge(distribution, isPublic, 'AwsSolutions-CFR1', 'AwsSolutions-CFR2', 'AwsSolutions-CFR3');
    acknowledge(distribution, isPublic, 'Tfsec-aws-cloudfront-enable-logging', 'Tfsec-aws-cloudfront-enable-waf');
    acknowledge(distribution, 'A minimum TLS version needs a domain of your own.', 'AwsSolutions-CFR4', 'Tfsec-aws-cloudfront-use-secure-tls-policy');
  }
}

class OpenShiftIamStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);
    const credentialsRequests: string | undefined = this.node.tryGetContext('credentialsRequests');

    new OpenShiftClusterIam(this, 'Cluster', {
      clusterDomain: 'prod.example.com',
      // Remove the sample ID from cdk.json for step one, and put your own there for step two.
      infrastructureId: this.node.tryGetContext('infrastructureId'),
      credentials: OperatorCredentials.fromIssuerUrl(new Issuer(this, 'Issuer').url),
      namePrefix: 'prod',
      releaseCheck: credentialsRequests === undefined ? undefined : { directory: credentialsRequests },
    });
  }
}

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new OpenShiftIamStack(app, 'OpenShiftSts', { env: { account: '111122223333', region: 'us-west-2' } });
