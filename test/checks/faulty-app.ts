// An app that breaks every released rule of both packs. It imports nothing of this library, so it can run against any release.
import { App, CfnJson, CfnMapping, CfnParameter, CfnResource, NestedStack, PolicyValidationPluginReport, Stack, Stage } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { allow, deny, documentOf, sometimes, trust, when } from './statements';

const ENV = { account: '111122223333', region: 'us-west-2' };
const ISSUER = 'oidc.eks.us-west-2.amazonaws.com/id/ABC';
const OURS = when('StringEquals', 'aws:ResourceTag/cluster');
const EC2 = trust({ Service: 'ec2.amazonaws.com' }, 'sts:AssumeRole');
const sub = (text: string) => ({ 'Fn::Sub': text });

/** Builds and synthesizes the app. */
export function faultyApp() {
  const app = new App();
  grants(new Stack(app, 'Grants', { env: ENV }));
  trusts(new Stack(app, 'Trusts'));
  references(new Stage(app, 'Prod', { env: ENV }));
  resources(new Stack(app, 'Resources'));
  app.synth();
  return app;
}

/** Each error of a report, as `construct path: finding ID`. */
export function errorsIn({ violations }: PolicyValidationPluginReport) {
  return violations.filter(({ severity }) => severity === 'error')
    .flatMap(({ ruleName, violatingResources }) => violatingResources.map(({ constructPath }) => `${constructPath}: ${ruleName}`)).sort();
}

function raw(scope: Construct, id: string, type: string, properties: object = {}) {
  new CfnResource(scope, id, { type: `AWS::${type}`, properties }).overrideLogicalId(id);
}

function role(stack: Stack, id: string, statements: unknown[], trusted: unknown = EC2) {
  raw(stack, id, 'IAM::Role', {
    RoleName: id,
    AssumeRolePolicyDocument: documentOf(trusted),
    Policies: statements.length > 0 ? [{ PolicyName: 'p', PolicyDocument: documentOf(...statements) }] : undefined,
  });
}

function grants(stack: Stack) {
  const managed = (id: string, PolicyDocument: unknown) => raw(stack, id, 'IAM::ManagedPolicy', { PolicyDocument });
  const queue = new CfnParameter(stack, 'Queue').valueAsString;
  const arns = new CfnMapping(stack, 'Arns', { mapping: { queues: { all: 'arn:aws:sqs:*:*:*' } }, lazy: false });
  role(stack, 'Admin', [allow('*')]);
  role(stack, 'Pass', [allow(['iam:PassRole', 'sts:AssumeRole'], sub('arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*'))]);
  role(stack, 'Self', [allow('iam:PutRolePolicy', { 'Fn::GetAtt': ['Self', 'Arn'] })]);
  role(stack, 'Guard', [allow('ec2:TerminateInstances', '*', OURS), allow('ec2:CreateTags', sub('arn:aws:ec2:${AWS::Region}:*:instance/*'))]);
  role(stack, 'Branches', [
    allow('sqs:DeleteQueue', sometimes('*', queue)),
    sometimes(allow('sns:DeleteTopic')),
    allow('ec2:StopInstances', '*', sometimes(OURS)),
    allow('ec2:StartInstances', '*', when('StringEqualsIfExists', 'aws:ResourceTag/a', sometimes('x', ['y', true]))),
  ]);
  role(stack, 'Functions', [
    allow('sqs:PurgeQueue', arns.findInMap('queues', 'all')),
    allow('sqs:TagQueue', { 'Fn::Split': [',', sub('${Queue},*')] }),
    allow('sqs:UntagQueue', ['*', { 'Fn::Select': [1, { 'Fn::Split': [':', { 'Fn::ImportValue': 'Outside' }] }] }, { 'Fn::ImportValue': 'Other' }]),
    allow('sqs:AddPermission', ['*', '{{resolve:ssm:/queue}}']),
  ]);
  role(stack, 'Negated', [
    { Sid: 'AllBut', Effect: 'Allow', NotAction: 'iam:*', Resource: sub('arn:${AWS::Partition}:s3:::b') },
    sometimes({ Effect: 'Allow', Action: 'sqs:SendMessage', NotResource: queue, Condition: { StringEquals: { Ref: 'Queue' } } }),
  ]);
  role(stack, 'Dead', [
    allow('s3:HeadBucket', 'arn:aws:s3:::b'),
    allow('ec2:DescribeInstances', '*', OURS),
    allow('s3:GetObject', sub('arn:${AWS::Partition}:s3:::b')),
    allow('iam:AddRoleToInstanceProfile', sub('arn:aws:iam::${AWS::AccountId}:instance-profile/a')),
  ]);
  managed('Text', JSON.stringify(documentOf(allow('kms:Schedule*'), deny('kms:Decrypt'))));
  managed('SubText', sub(JSON.stringify(documentOf(allow('kms:DisableKey', 'arn:${AWS::Partition}:kms:*:${AWS::AccountId}:key/*')))));
  managed('Broken', '{"Statement": [');
  managed('BadSid', documentOf({ ...allow('sqs:SendMessage', queue), Sid: 'Send it', Extra: 1 }));
  const large = documentOf(allow('s3:GetObject', sub(`arn:\${AWS::Partition}:s3:::b/${'a'.repeat(6200)}`)));
  managed('Large', large);
  raw(stack, 'LargeInline', 'IAM::Policy', { Users: ['imported'], PolicyDocument: large });
  role(stack, 'LargeTrust', [], trust({ AWS: `arn:aws:iam::111122223333:role/${'a'.repeat(2100)}` }, 'sts:AssumeRole'));
}

function trusts(stack: Stack) {
  const web = (provider: unknown, condition?: unknown) => trust({ Federated: provider }, 'sts:AssumeRoleWithWebIdentity', condition);
  const provider = sub(`arn:\${AWS::Partition}:iam::\${AWS::AccountId}:oidc-provider/${ISSUER}`);
  role(stack, 'Anyone', [], { Sid: 'Open', ...trust('*', 'sts:AssumeRole') });
  role(stack, 'AnyPod', [], trust({ Service: 'pods.eks.amazonaws.com' }, ['sts:AssumeRole', 'sts:TagSession']));
  role(stack, 'Scheme', [], web(provider, when('StringEquals', `https://${ISSUER}:sub`, 'system:serviceaccount:a:b')));
  role(stack, 'Optional', [], web(provider, sometimes(when('StringEquals', `${ISSUER}:sub`, 'system:serviceaccount:a:b'))));
  role(stack, 'AllBut', [], { Effect: 'Allow', NotPrincipal: { AWS: '111122223333' }, Action: 'sts:AssumeRole' });
  const native = new iam.OidcProviderNative(stack, 'Provider', { url: 'https://example.com' });
  const audience = new CfnJson(stack, 'Conditions', { value: { [`${native.oidcProviderIssuer}:aud`]: 'sts.amazonaws.com' } });
  role(stack, 'Json', [], web(native.oidcProviderArn, { StringEquals: audience }));
}

function references(stage: Stage) {
  const [data, stack] = [new Stack(stage, 'Data'), new Stack(stage, 'App')];
  const bucket = new s3.CfnBucket(data, 'Bucket');
  const provider = new iam.CfnOIDCProvider(data, 'Provider', { url: `https://${ISSUER}` });
  const holder = new iam.Role(stack, 'Role', { assumedBy: new iam.WebIdentityPrincipal(provider.attrArn) });
  const statements = (action: string) => [new iam.PolicyStatement({ actions: [action], resources: [bucket.attrArn, '*'] })];
  new iam.Policy(stack, 'Imported', { roles: [holder], statements: statements('s3:Delete*') });
  new iam.Policy(new NestedStack(stack, 'Nested'), 'Parameter', { roles: [holder], statements: statements('s3:PutBucketPolicy') });
  new iam.Policy(data, 'Local', { roles: [iam.Role.fromRoleName(data, 'Old', 'old')], statements: statements('s3:PutBucketAcl') });
}

function resources(stack: Stack) {
  const UserData = 'export password=hunter2';
  const BlockDeviceMappings = [{ DeviceName: '/dev/sda1' }];
  const open = [{ CidrIp: '0.0.0.0/0' }];
  const everyone = (action: string) => documentOf({ ...allow(action, sub('arn:${AWS::Partition}:sqs:*')), Principal: '*' });
  const Policies = [documentOf(allow('sqs:*'))];
  const faulty: Record<string, object> = {
    'AmazonMQ::Broker': { PubliclyAccessible: true },
    'ApiGateway::Stage': { MethodSettings: [{ CachingEnabled: true }, {}] },
    'AutoScaling::LaunchConfiguration': { UserData, BlockDeviceMappings, AssociatePublicIpAddress: true },
    'CloudTrail::Trail': { S3BucketName: { Ref: 'S3Bucket' } },
    'CodeBuild::Project': { Artifacts: { EncryptionDisabled: true } },
    'EC2::Instance': { UserData, BlockDeviceMappings },
    'EC2::LaunchTemplate': { LaunchTemplateData: { UserData } },
    'EC2::NetworkAclEntry': { CidrBlock: '0.0.0.0/0' },
    'EC2::SecurityGroup': { SecurityGroupIngress: open, SecurityGroupEgress: open },
    'EC2::Subnet': { MapPublicIpOnLaunch: true },
    'ECR::Repository': { RepositoryPolicyText: everyone('ecr:*') },
    'ECS::TaskDefinition': { Volumes: [{ EFSVolumeConfiguration: { FilesystemId: 'fs' } }], ContainerDefinitions: [{ Environment: [{ Name: 'PASSWORD', Value: 'a' }] }] },
    'ElastiCache::CacheCluster': { Engine: 'redis' },
    'ElasticLoadBalancingV2::Listener': { Protocol: 'HTTP', SslPolicy: 'ELBSecurityPolicy-2016-08' },
    'IAM::AccessKey': { UserName: 'root' },
    'IAM::User': { Policies: [{ PolicyName: 'p', PolicyDocument: everyone('sqs:SendMessage') }] },
    'Lambda::Permission': { Principal: 's3.amazonaws.com' },
    'MSK::Cluster': { EncryptionInfo: { EncryptionInTransit: { ClientBroker: 'PLAINTEXT' } } },
    'RDS::DBInstance': { Engine: 'mysql', PubliclyAccessible: true },
    'S3::Bucket': { AccessControl: 'PublicRead' },
    'Serverless::Function': { Policies },
    'Serverless::StateMachine': { Policies },
    'SQS::QueuePolicy': { PolicyDocument: everyone('sqs:*') },
  };
  const faultyByDefault = [
    'ApiGateway::DomainName', 'ApiGateway::Method', 'Athena::WorkGroup', 'CloudFront::Distribution', 'Config::ConfigurationAggregator', 'DAX::Cluster',
    'DocDB::DBCluster', 'DynamoDB::Table', 'EC2::Volume', 'EC2::VPC', 'ECS::Cluster', 'EFS::FileSystem', 'EKS::Cluster', 'ElastiCache::ReplicationGroup',
    'ElastiCache::SecurityGroup', 'ElasticLoadBalancingV2::LoadBalancer', 'Elasticsearch::Domain', 'EMR::SecurityConfiguration', 'IAM::Group', 'Kinesis::Stream',
    'KMS::Key', 'Lambda::Function', 'Logs::LogGroup', 'Neptune::DBCluster', 'RDS::DBCluster', 'RDS::DBSecurityGroup', 'Redshift::Cluster',
    'Redshift::ClusterSecurityGroup', 'SecretsManager::Secret', 'Serverless::Api', 'Serverless::HttpApi', 'Serverless::SimpleTable', 'SNS::Topic', 'SQS::Queue',
    'WorkSpaces::Workspace',
  ];
  [...Object.keys(faulty), ...faultyByDefault].forEach((type) => raw(stack, type.replace('::', ''), type, faulty[type]));
  raw(stack, 'Insights', 'RDS::DBInstance', { DBClusterIdentifier: 'a', EnablePerformanceInsights: true });
  raw(stack, 'QueueWithAwsKey', 'SQS::Queue', { KmsMasterKeyId: 'alias/aws/sqs' });
  raw(stack, 'TopicWithAwsKey', 'SNS::Topic', { KmsMasterKeyId: 'alias/aws/sns' });
}
