import {
  aws_dynamodb as dynamodb, aws_ec2 as ec2, aws_efs as efs, aws_elasticloadbalancingv2 as elbv2, aws_iam as iam, aws_kms as kms,
  aws_route53 as route53, aws_s3 as s3, aws_sqs as sqs, Stack,
} from 'aws-cdk-lib';
import { build, Fixture } from './fixture';
import { Setup } from './recordings';
import { newStack, once, REGION, role, securityGroup } from './world';

/** By the `import` of a setup's prop. Each takes the resource's ID, name or ARN. */
const IMPORTS: Record<string, (stack: Stack, id: string) => unknown> = {
  role,
  securityGroup,
  bucket: imported((stack, id, name) => s3.Bucket.fromBucketName(stack, id, name)),
  fileSystem: imported((stack, id, fileSystemId) => efs.CfnFileSystem.fromFileSystemId(stack, id, fileSystemId)),
  hostedZone: imported((stack, id, zoneId) => route53.HostedZone.fromHostedZoneId(stack, id, zoneId)),
  instanceProfile: imported((stack, id, name) => iam.InstanceProfile.fromInstanceProfileName(stack, id, name)),
  key: imported((stack, id, arn) => kms.Key.fromKeyArn(stack, id, arn)),
  natGateway: imported((stack, id, natGatewayId) => ec2.CfnNatGateway.fromNatGatewayId(stack, id, natGatewayId)),
  queue: imported((stack, id, arn) => sqs.Queue.fromQueueArn(stack, id, arn)),
  subnet: imported((stack, id, subnetId) => ec2.Subnet.fromSubnetId(stack, id, subnetId)),
  table: imported((stack, id, name) => dynamodb.Table.fromTableName(stack, id, name)),
  targetGroup: imported((stack, id, targetGroupArn) => elbv2.ApplicationTargetGroup.fromTargetGroupAttributes(stack, id, { targetGroupArn })),
  vpc: imported((stack, id, vpcId) => ec2.Vpc.fromVpcAttributes(stack, id, { vpcId, availabilityZones: [`${REGION}a`] })),
};

function imported(create: (stack: Stack, constructId: string, id: string) => unknown) {
  return (stack: Stack, id: string) => once(stack, `Imported-${id.replace(/\W/g, '')}`, (constructId) => create(stack, constructId, id));
}

/** Builds a fixture's construct as it was during a part of a recording. */
export function buildSetup(fixture: Fixture, { needs, props = {} }: Setup, stack = newStack()) {
  const further = JSON.parse(JSON.stringify(props), (_, value) => (value?.import ? IMPORTS[value.import](stack, value.id) : value));
  return build({ ...fixture, alternatives: { ...fixture.alternatives, setup: () => further } }, stack, [...needs, 'setup']);
}
