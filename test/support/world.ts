import { App, AppProps, CfnParameter, Stack, StackProps } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';

// The world that the cases describe: see test/cases/README.md.
export const ACCOUNT = '111122223333';
export const REGION = 'us-west-2';
export const CLUSTER = 'alpha';
export const ISSUER = `oidc.eks.${REGION}.amazonaws.com/id/0123456789ABCDEF`;
export const KEY_ARN = `arn:aws:kms:${REGION}:${ACCOUNT}:key/aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa`;
export const VPC_ID = 'vpc-0aaaaaaaaaaaaaaa1';

export function newStack(props: StackProps = {}, appProps: AppProps = {}) {
  return new Stack(new App(appProps), 'Test', { env: { account: ACCOUNT, region: REGION }, ...props });
}

/** A value that synthesis cannot see, and that `deploy()` fills in. */
export function deployTime(scope: Construct, id: string, value: string) {
  return new CfnParameter(scope, id, { default: value }).valueAsString;
}

/** Imports a resource once for each stack, however often it is asked for. */
export function once<T>(stack: Stack, id: string, create: (id: string) => T): T {
  return (stack.node.tryFindChild(id) as T | undefined) ?? create(id);
}

export function role(stack: Stack, name: string) {
  return once(stack, `Role-${name}`, (id) => iam.Role.fromRoleArn(stack, id, `arn:${stack.partition}:iam::${ACCOUNT}:role/${name}`));
}

export function provider(stack: Stack) {
  const arn = `arn:${stack.partition}:iam::${ACCOUNT}:oidc-provider/${ISSUER}`;
  return once(stack, 'Provider', (id) => iam.OidcProviderNative.fromOidcProviderArn(stack, id, arn));
}

export function key(stack: Stack) {
  return once(stack, 'Key', (id) => kms.Key.fromKeyArn(stack, id, KEY_ARN));
}

export function vpc(stack: Stack) {
  return once(stack, 'Vpc', (id) => ec2.Vpc.fromVpcAttributes(stack, id, { vpcId: VPC_ID, availabilityZones: [`${REGION}a`] }));
}

export function securityGroup(stack: Stack, groupId: string) {
  return once(stack, groupId, (id) => ec2.SecurityGroup.fromSecurityGroupId(stack, id, groupId));
}
