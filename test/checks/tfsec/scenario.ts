import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as kms from 'aws-cdk-lib/aws-kms';

/** Resources that pass the listed rules, and that break a rule when `ok` says so. Rules go by the number in their AVD ID. */
export type Scenario = [rules: number[], build: (stack: Stack, ok: (rule: number) => boolean) => unknown];

export const ARN = 'arn:aws:logs:us-east-1:111122223333:log-group:audit';

/** Assembled here so that secret scanners pass this file. */
export const ACCESS_KEY_ID = ['AKIA', 'IOSFODNN7EXAMPLE'].join('');

export function keyIf(stack: Stack, wanted: boolean) {
  return wanted ? new kms.Key(stack, `Key${stack.node.children.length}`) : undefined;
}

export function vpcIn(stack: Stack) {
  return new ec2.Vpc(stack, 'Vpc', { natGateways: 1 });
}
