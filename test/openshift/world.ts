import { Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as route53 from 'aws-cdk-lib/aws-route53';
import { IConstruct } from 'constructs';
import { OpenShiftClusterIam, OpenShiftClusterIamProps, OperatorCredentials } from '../../src';
import { Deployment } from '../support/deploy';
import { once } from '../support/world';

export const ID = 'alpha-x7k2p';
export const ZONE_ROLE_ARN = 'arn:aws:iam::444455556666:role/alpha-private-zone';

export function zone(stack: Stack, zoneId: string) {
  return once(stack, zoneId, (id) => route53.HostedZone.fromHostedZoneId(stack, id, zoneId));
}

export function zoneRole(stack: Stack) {
  return once(stack, 'ZoneRole', (id) => iam.Role.fromRoleArn(stack, id, ZONE_ROLE_ARN));
}

/** A whole cluster in STS mode, at step two unless `props` says otherwise. */
export function clusterIam(stack: Stack, props: Partial<OpenShiftClusterIamProps> = {}) {
  const credentials = OperatorCredentials.fromIssuerUrl('https://oidc.example.com/alpha');
  return new OpenShiftClusterIam(stack, 'Cluster', { clusterDomain: 'alpha.example.com', infrastructureId: ID, credentials, ...props });
}

/** The IDs of the library's warnings in a scope. */
export function warnings(scope: IConstruct) {
  const messages = scope.node.findAll().flatMap((each) => each.node.metadata).filter((entry) => entry.type === 'aws:cdk:warning');
  return messages.map(({ data }) => /\[ack: cdk-k8s-least-privilege:(\w+)\]/.exec(data)?.[1] ?? data);
}

/** A stack's outputs after deployment, by their descriptions. */
export function outputs(stack: Stack): Record<string, string> {
  const deployment = new Deployment(stack);
  const declared = Object.values<any>(deployment.template.Outputs);
  return Object.fromEntries(declared.map(({ Description, Value }) => [Description, deployment.valueOf(Value)]));
}
