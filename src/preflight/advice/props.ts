import { fieldsOf } from '../../policy/arns';
import { lastPartOf, secretOf } from '../place';

/** A prop that names resources. Any other prop is a switch. */
export interface NamingProp {
  /** The ARNs that it can admit. */
  readonly admits: RegExp;
  /** What to give it for an ARN. */
  readonly value: (arn: string) => string;
  /** Whether it takes one value, and not a list. */
  readonly isSingle?: boolean;
  /** Whether it is required, or narrows what is granted without it. Removing it would not make the role tighter. */
  readonly isScope?: boolean;
}

const whole = (arn: string): string => arn;
const bucketOf = (arn: string): string => fieldsOf(arn).resource.split('/')[0];
const logGroupOf = (arn: string): string => fieldsOf(arn).resource.split(':')[1];

const byId = (type: string): NamingProp => ({ admits: new RegExp(`:${type}/`), value: lastPartOf });
const byArn = (type: string): NamingProp => ({ admits: new RegExp(`:${type}/`), value: whole });
const byTags = (type: string): NamingProp => ({ ...byId(type), value: (arn) => `the tags of ${lastPartOf(arn)}` });
const single = (prop: NamingProp): NamingProp => ({ ...prop, isSingle: true });
const scope = (prop: NamingProp): NamingProp => ({ ...prop, isScope: true });

const BUCKET: NamingProp = { admits: /:s3:::/, value: bucketOf };
const QUEUE: NamingProp = { admits: /:sqs:/, value: whole };

export const NAMING_PROPS: ReadonlyMap<string, NamingProp> = new Map(Object.entries({
  amiOwners: scope({ admits: /^$/, value: whole }),
  amiParameters: byArn('parameter'),
  assumableRoles: byArn('role'),
  autoScalingGroups: byId('autoScalingGroupName'),
  bootstrapBucket: single(BUCKET),
  bucket: scope(single(BUCKET)),
  buckets: scope(BUCKET),
  capacityReservationIds: byId('capacity-reservation'),
  capacityReservationTags: byTags('capacity-reservation'),
  directoryBuckets: { ...byId('bucket'), admits: /:s3express:/ },
  domainNames: scope({ admits: /^$/, value: whole }),
  ecrCachePrefixes: { admits: /:repository\//, value: (arn: string) => fieldsOf(arn).resource.split('/')[1] },
  ecrRepositories: scope(byArn('repository')),
  eksRoles: scope(byArn('role')),
  encryptionKey: single(byArn('key')),
  encryptionKeys: byArn('key'),
  fileSystems: scope(byId('file-system')),
  hostedZones: scope(byId('hostedzone')),
  importedSnapshotIds: byId('snapshot'),
  importedSnapshotTags: byTags('snapshot'),
  importedVolumeIds: byId('volume'),
  interruptionQueue: single(QUEUE),
  logGroupPrefix: scope(single({ admits: /:log-group:/, value: (arn) => logGroupOf(arn).replace(/[^/]*$/, '') })),
  logGroups: { admits: /:log-group:/, value: logGroupOf },
  natGateways: scope(byId('natgateway')),
  nodeRoles: scope(byArn('role')),
  parameterPaths: { admits: /:parameter\//, value: (arn: string) => fieldsOf(arn).resource.slice('parameter'.length) },
  placementGroupNames: byId('placement-group'),
  privateZoneRole: single(byArn('role')),
  queue: scope(single(QUEUE)),
  registryTable: single(byId('table')),
  secretPrefixes: { admits: /:secret:.*\//, value: (arn: string) => secretOf(arn).replace(/[^/]*$/, '') },
  secrets: { admits: /:secret:/, value: secretOf },
  securityGroups: byId('security-group'),
  snapshotIds: byId('snapshot'),
  snapshotTags: byTags('snapshot'),
  subnets: scope(byId('subnet')),
  targetGroups: byArn('targetgroup'),
  userPools: byArn('userpool'),
  volumeKeys: byArn('key'),
  vpc: scope(single(byId('vpc'))),
  webAclArns: { admits: /:regional\/webacl\//, value: whole },
  webAclNamePrefixes: { admits: /:regional\/webacl\//, value: (arn: string) => arn.split('/')[2] },
  workloadClusters: scope({ admits: /^$/, value: whole }),
}));
