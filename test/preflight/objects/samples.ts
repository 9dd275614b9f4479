import { ACCOUNT, REGION, VPC_ID } from '../../support/world';

/** What the input holds, the `needs` of the construct, and the verdict. A refusal is given by its prop, or by its action if it has none. */
export type Row = [title: string, documents: unknown[], needs: string[], outcome: string];

export const arn = (service: string, resource: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
export const KEY_ID = 'aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa';
export const OTHER_KEY = arn('kms', 'key/bbbbbbbb-bbbb-bbbb-bbbb-bbbbbbbbbbbb');
export const OURS = { 'kubernetes.io/cluster/alpha': 'owned' };

export const object = (apiVersion: string, kind: string, body: object, metadata: object = {}) => ({ apiVersion, kind, metadata: { name: 'a', ...metadata }, ...body });
export const tags = (given: Record<string, string>) => Object.entries(given).map(([Key, Value]) => ({ Key, Value }));
export const deployment = (image: string, container: object) =>
  object('apps/v1', 'Deployment', { spec: { template: { spec: { containers: [{ image: `registry.example.com/${image}:v1`, ...container }] } } } });

export const groups = (given: Record<string, Record<string, string>>, VpcId = VPC_ID) =>
  ({ SecurityGroups: Object.entries(given).map(([GroupId, each]) => ({ GroupId, GroupName: GroupId, VpcId, OwnerId: ACCOUNT, Tags: tags(each) })) });
export const instance = (given: Record<string, string>, ...groupIds: string[]) => ({
  Reservations: [{ Instances: [{ InstanceId: 'i-1', Tags: tags(given), NetworkInterfaces: [{ NetworkInterfaceId: 'eni-1', Groups: groupIds.map((GroupId) => ({ GroupId })) }] }] }],
});
export const elbTags = (given: Record<string, Record<string, string>>) =>
  ({ TagDescriptions: Object.entries(given).map(([resource, each]) => ({ ResourceArn: arn('elasticloadbalancing', resource), Tags: tags(each) })) });
export const profile = (role: string) =>
  ({ InstanceProfiles: [{ Arn: `arn:aws:iam::${ACCOUNT}:instance-profile/nodes`, Roles: [{ Arn: `arn:aws:iam::${ACCOUNT}:role/${role}` }] }] });
export const aliases = (given: Record<string, string>) =>
  ({ Aliases: Object.entries({ 'aws/ebs': 'cccccccc-cccc-cccc-cccc-cccccccccccc', ...given }).map(([name, TargetKeyId]) => ({ AliasArn: arn('kms', `alias/${name}`), TargetKeyId })) });
