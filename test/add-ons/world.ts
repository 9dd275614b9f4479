import { Stack } from 'aws-cdk-lib';
import { AutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import { CfnTable } from 'aws-cdk-lib/aws-dynamodb';
import { CfnFileSystem } from 'aws-cdk-lib/aws-efs';
import { Role } from 'aws-cdk-lib/aws-iam';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { HostedZone } from 'aws-cdk-lib/aws-route53';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { CfnDirectoryBucket } from 'aws-cdk-lib/aws-s3express';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { once } from '../support/world';

// What the add-ons' cases name, beyond test/support/world.ts.
export const FILE_SYSTEM_ID = 'fs-0aaaaaaaaaaaaaaa1';

function arn(stack: Stack, service: string, resource: string) {
  return `arn:${stack.partition}:${service}:${stack.region}:${stack.account}:${resource}`;
}

export function zone(stack: Stack, zoneId: string) {
  return once(stack, zoneId, (id) => HostedZone.fromHostedZoneId(stack, id, zoneId));
}

export function bucket(stack: Stack, name: string) {
  return once(stack, `Bucket-${name}`, (id) => Bucket.fromBucketName(stack, id, name));
}

export function directoryBucket(stack: Stack) {
  return once(stack, 'DirectoryBucket', (id) => CfnDirectoryBucket.fromDirectoryBucketArn(stack, id, arn(stack, 's3express', 'bucket/cache--usw2-az1--x-s3')));
}

export function table(stack: Stack) {
  return once(stack, 'Table', (id) => CfnTable.fromTableArn(stack, id, arn(stack, 'dynamodb', 'table/alpha-dns')));
}

export function fileSystem(stack: Stack) {
  return once(stack, 'FileSystem', (id) => CfnFileSystem.fromFileSystemArn(stack, id, arn(stack, 'elasticfilesystem', `file-system/${FILE_SYSTEM_ID}`)));
}

export function queue(stack: Stack) {
  return once(stack, 'HandlerQueue', (id) => Queue.fromQueueArn(stack, id, arn(stack, 'sqs', 'alpha-nth')));
}

export function scalingGroup(stack: Stack) {
  return once(stack, 'ScalingGroup', (id) => AutoScalingGroup.fromAutoScalingGroupName(stack, id, 'legacy'));
}

export function logGroup(stack: Stack) {
  return once(stack, 'LogGroup', (id) => LogGroup.fromLogGroupName(stack, id, '/shared/audit'));
}

export function secrets(stack: Stack) {
  return [
    once(stack, 'NamedSecret', (id) => Secret.fromSecretNameV2(stack, id, 'shared/db')),
    once(stack, 'WholeSecret', (id) => Secret.fromSecretCompleteArn(stack, id, arn(stack, 'secretsmanager', 'secret:shared/api-AbCdEf'))),
  ];
}

export function otherAccountsRole(stack: Stack) {
  return once(stack, 'OtherAccountsRole', (id) => Role.fromRoleArn(stack, id, `arn:${stack.partition}:iam::444455556666:role/alpha-delegate`));
}
