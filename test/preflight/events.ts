// CloudTrail records and inventories for the world of test/cases/README.md.
export const [ACCOUNT, REGION] = ['111122223333', 'us-west-2'];
export const arn = (service: string, resource: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
export const OURS = { 'kubernetes.io/cluster/alpha': 'owned' };

type Tags = Record<string, string>;
let count = 0;

export function by(role: string, more = {}) {
  const sessionIssuer = { type: 'Role', arn: `arn:aws:iam::${ACCOUNT}:role/eks/${role}`, userName: role };
  return { userIdentity: { type: 'AssumedRole', arn: `arn:aws:sts::${ACCOUNT}:assumed-role/${role}/17949`, sessionContext: { sessionIssuer }, ...more } };
}

export const asCaller = (invokedBy: string) => by('old-role', { invokedBy });
export const at = (second: number) => ({ eventTime: new Date(Date.UTC(2026, 10, 17, 9, 0, second)).toISOString().replace('.000', '') });
export const failed = (errorCode: string) => ({ errorCode });

/** A call by `old-role`, a second after the one that was made before it. */
export function event(call: string, requestParameters: unknown = null, responseElements: unknown = null, ...more: object[]): any {
  const [service, eventName] = call.split(':');
  return Object.assign({
    eventVersion: '1.11',
    ...by('old-role'),
    ...at(++count),
    eventSource: `${service}.amazonaws.com`,
    eventName,
    awsRegion: ['iam', 'route53'].includes(service) ? 'us-east-1' : REGION,
    requestParameters,
    responseElements,
    eventID: `event-${count}`,
    eventType: 'AwsApiCall',
    recipientAccountId: ACCOUNT,
  }, ...more);
}

export const pairs = (tags: Tags) => Object.entries(tags).map(([key, value]) => ({ key, value }));
export const items = (...list: unknown[]) => ({ items: list });

/** Tags on creation, in the style of EC2's older calls. */
export const tagging = (tags: Tags, ...types: string[]) => (
  { tagSpecificationSet: items(...types.map((resourceType) => ({ resourceType, tags: pairs(tags) }))) }
);

/** The same in the newer style, where one item is no list. */
export function newTagging(tags: Tags, ...types: string[]) {
  const listed = (list: object[]) => (list.length === 1 ? { ...list[0], tag: 1 } : list.map((item, index) => ({ ...item, tag: index + 1 })));
  return { TagSpecification: listed(types.map((ResourceType) => ({ ResourceType, Tag: listed(Tags(tags).Tags) }))) };
}

export const createTags = (id: string, tags: Tags, ...more: object[]) => event('ec2:CreateTags', { resourcesSet: items({ resourceId: id }), tagSet: items(...pairs(tags)) }, null, ...more);
export const deleteTags = (id: string, keys: string[], ...more: object[]) => (
  event('ec2:DeleteTags', { resourcesSet: items({ resourceId: id }), tagSet: keys.length > 0 ? items(...keys.map((key) => ({ key }))) : {} }, null, ...more)
);

export const Tags = (tags: Tags) => ({ Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })) });
export const instance = (InstanceId: string, tags: Tags) => ({ Reservations: [{ Instances: [{ InstanceId, ...Tags(tags) }] }] });
export const volume = (VolumeId: string, tags: Tags, more = {}) => ({ Volumes: [{ VolumeId, ...Tags(tags), ...more }] });
export const group = (GroupId: string, tags: Tags, VpcId = 'vpc-0aaaaaaaaaaaaaaa1') => ({ SecurityGroups: [{ GroupId, VpcId, ...Tags(tags) }] });
export const profile = (name: string, role: string) => ({
  InstanceProfiles: [{
    InstanceProfileName: name,
    Arn: `arn:aws:iam::${ACCOUNT}:instance-profile/${name}`,
    Roles: [{ RoleName: role, Arn: `arn:aws:iam::${ACCOUNT}:role/${role}` }],
  }],
});
