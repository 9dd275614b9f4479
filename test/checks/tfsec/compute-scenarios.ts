import { Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as codebuild from 'aws-cdk-lib/aws-codebuild';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as ecr from 'aws-cdk-lib/aws-ecr';
import * as ecs from 'aws-cdk-lib/aws-ecs';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as eksV2 from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { CfnWorkspace } from 'aws-cdk-lib/aws-workspaces';
import { ACCESS_KEY_ID, ARN, keyIf, Scenario, vpcIn } from './scenario';

function machine(stack: Stack, isClean: boolean) {
  const userData = ec2.UserData.forLinux();
  userData.addCommands(`echo ${stack.region}`, isClean ? 'export DB_PASSWORD="$(cat /run/password)"' : 'export DB_PASSWORD=hunter2');
  return { instanceType: new ec2.InstanceType('m5.large'), machineImage: ec2.MachineImage.latestAmazonLinux2023(), userData };
}

function clusterOptions(stack: Stack, module: typeof eks | typeof eksV2, ok: (rule: number) => boolean): any {
  return {
    version: module.KubernetesVersion.V1_34,
    clusterLogging: Object.values(module.ClusterLoggingTypes).slice(ok(38) ? 0 : 1),
    secretsEncryptionKey: keyIf(stack, ok(39)),
    endpointAccess: ok(40) && ok(41) ? module.EndpointAccess.PRIVATE : module.EndpointAccess.PUBLIC_AND_PRIVATE,
  };
}

export const COMPUTE_SCENARIOS: Scenario[] = [
  [[28, 29, 131], (stack, ok) => new ec2.Instance(stack, 'Instance', {
    vpc: vpcIn(stack),
    ...machine(stack, ok(29)),
    requireImdsv2: ok(28),
    blockDevices: [{ deviceName: '/dev/xvda', volume: ec2.BlockDeviceVolume.ebs(8, { encrypted: ok(131) }) }],
  })],
  [[8, 9, 122, 130], (stack, ok) => new autoscaling.AutoScalingGroup(stack, 'Group', {
    vpc: vpcIn(stack),
    vpcSubnets: { subnetType: ec2.SubnetType.PUBLIC },
    ...machine(stack, ok(122)),
    associatePublicIpAddress: !ok(9),
    requireImdsv2: ok(130),
    blockDevices: [
      { deviceName: '/dev/xvda', volume: autoscaling.BlockDeviceVolume.ebs(8, { encrypted: ok(8) }) },
      { deviceName: '/dev/xvdb', volume: autoscaling.BlockDeviceVolume.ephemeral(0) },
    ],
  })],
  [[129, 130], (stack, ok) => new ec2.LaunchTemplate(stack, 'Template', { ...machine(stack, ok(129)), requireImdsv2: ok(130) })],
  [[129], (stack, ok) => new ec2.CfnLaunchTemplate(stack, 'Encoded', {
    launchTemplateData: { userData: Buffer.from(`echo ${ok(129) ? 'hello' : ACCESS_KEY_ID}`).toString('base64') },
  })],
  [[18], (stack, ok) => new codebuild.Project(stack, 'Build', {
    buildSpec: codebuild.BuildSpec.fromObject({ version: '0.2' }),
    artifacts: codebuild.Artifacts.s3({ bucket: new s3.Bucket(stack, 'Artifacts'), encryption: ok(18) }),
  })],
  [[66, 67], (stack, ok) => new lambda.Function(stack, 'Function', {
    runtime: lambda.Runtime.NODEJS_LATEST,
    handler: 'index.handler',
    code: lambda.Code.fromInline('exports.handler = () => {};'),
    tracing: ok(66) ? lambda.Tracing.ACTIVE : lambda.Tracing.PASS_THROUGH,
  }).addPermission('Invoke', { principal: new iam.ServicePrincipal('logs.amazonaws.com'), sourceArn: ok(67) ? ARN : undefined })],
  [[109], (stack, ok) => new CfnWorkspace(stack, 'Desktop', {
    bundleId: 'wsb-1', directoryId: 'd-1', userName: 'user', rootVolumeEncryptionEnabled: true, userVolumeEncryptionEnabled: ok(109),
  })],
  [[30, 31, 32, 33], (stack, ok) => new ecr.Repository(stack, 'Images', {
    imageScanOnPush: ok(30),
    imageTagMutability: ok(31) ? ecr.TagMutability.IMMUTABLE : ecr.TagMutability.MUTABLE,
    encryptionKey: keyIf(stack, ok(33)),
  }).addToResourcePolicy(new iam.PolicyStatement({
    actions: ['ecr:BatchGetImage'], principals: [ok(32) ? new iam.AccountRootPrincipal() : new iam.AnyPrincipal()],
  }))],
  [[34], (stack, ok) => new ecs.Cluster(stack, 'Cluster', {
    containerInsightsV2: ok(34) ? ecs.ContainerInsights.ENHANCED : ecs.ContainerInsights.DISABLED,
  })],
  [[35, 36], (stack, ok) => new ecs.FargateTaskDefinition(stack, 'Task', {
    volumes: [{ name: 'scratch' }, { name: 'files', efsVolumeConfiguration: { fileSystemId: 'fs-1', transitEncryption: ok(35) ? 'ENABLED' : undefined } }],
  }).addContainer('App', {
    image: ecs.ContainerImage.fromRegistry('app'),
    environment: { SECRET_VERSION: '3', API_TOKEN: ok(36) ? keyIf(stack, true)!.keyArn : 'hunter2' },
  })],
  [[38, 39, 40, 41], (stack, ok) => new eksV2.Cluster(stack, 'Cluster', clusterOptions(stack, eksV2, ok))],
  [[38, 39, 40, 41], (stack, ok) => new eks.Cluster(stack, 'Cluster', {
    ...clusterOptions(stack, eks, ok),
    kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(stack, 'Kubectl', 'arn:aws:lambda:us-east-1:111122223333:layer:kubectl:1'),
  })],
];
