import { fieldsOf } from '../../policy/arns';
import { Request } from '../../policy/request';
import { literal, UNKNOWN } from '../../policy/text';
import { Description } from '../facts/resources';
import { KnownTags } from '../facts/tag-history';
import { NeededRequest, UNTOLD } from '../need';
import { arnIn, lastPartOf, Place } from '../place';

/** The keys that are worked out for every call that has them, so that any other call lacks them. All others are unknown. */
export const DERIVED_KEYS = [
  'aws:RequestTag/*', 'aws:TagKeys', '*:ResourceTag/*', '*:CreateAction', 'ec2:Attribute', 'ec2:Owner', 'ec2:PlacementGroupName',
  'ec2:VolumeIops', 'ec2:Vpc', 'iam:AWSServiceName', 'iam:PassedToService', 'kms:GrantIsForAWSResource', 'kms:ViaService', 's3:prefix',
];

/** The types of EC2's resources that have `ec2:Vpc`, and those that have `ec2:Owner`. */
const IN_VPC = /:ec2:.*:(subnet|security-group|route-table|network-interface|network-acl)\//;
const OWNED = /:ec2:.*:(image|snapshot)\//;

/** What is known of the resource of a request. */
export interface KnownResource extends Pick<Description, 'vpcId' | 'ownerId' | 'ownerAlias'> {
  readonly arn: string;
  readonly tags: KnownTags;
}

export function hasVpc(arn: string): boolean {
  return IN_VPC.test(arn);
}

/** The whole request, with the keys that IAM reads from the resource and the caller. What the call itself says has the last word. */
export function iamRequest(needed: NeededRequest, resource: KnownResource, place: Place, placeholders: Record<string, string>): Request {
  const { arn, tags, vpcId, ownerId, ownerAlias } = resource;
  const { service, account } = fieldsOf(arn);
  const owner = OWNED.test(arn) ? ownerId ?? UNTOLD : account || place.account;
  const context = new Map<string, string | readonly string[]>([
    ['aws:RequestedRegion', place.region],
    ['aws:PrincipalAccount', place.account],
    ['aws:ResourceAccount', arn === UNTOLD ? UNTOLD : owner],
    ['aws:SecureTransport', 'true'],
  ]);
  const setTag = (key: string, value: string | readonly string[]): void => {
    context.set(`aws:ResourceTag/${key}`, value).set(`${service}:ResourceTag/${key}`, value);
  };
  tags.tags.forEach((value, key) => setTag(key, value ?? []));
  if (OWNED.test(arn)) {
    context.set('ec2:Owner', ownerAlias ?? owner);
  }
  if (arn.includes(':placement-group/')) {
    context.set('ec2:PlacementGroupName', lastPartOf(arn));
  }
  // A new interface has its subnet's VPC in a launch, and nothing else that is new has any.
  if (hasVpc(arn) && (!isNew(needed, arn) || needed.action === 'ec2:RunInstances')) {
    context.set('ec2:Vpc', arnIn(fieldsOf(arn), 'ec2', `vpc/${vpcId ?? `vpc-${UNTOLD}`}`));
  }
  for (const [key, value] of Object.entries(needed.context ?? {})) {
    if (key.startsWith('aws:ResourceTag/')) {
      setTag(key.slice('aws:ResourceTag/'.length), value);
    } else {
      context.set(key, value);
    }
  }
  return {
    action: needed.action,
    resource: forPolicy(arn),
    context: Object.fromEntries([...context].map(([key, value]) => [literal(key), [value].flat().map(forPolicy)])),
    absentKeys: DERIVED_KEYS,
    unknownKeys: [...needed.untoldKeys ?? [], ...tags.isWhole ? [] : ['*:ResourceTag/*'], ...arn === UNTOLD ? ['ec2:*'] : []],
    placeholders,
  };
}

/** Whether a request is on nothing that could have tags yet. */
export function isNew({ isNew: isCreated }: NeededRequest, arn: string): boolean {
  return isCreated ?? (arn === '*' || /^[^/]*\/\*$/.test(arn));
}

function forPolicy(text: string): string {
  return literal(text).replaceAll(UNTOLD, UNKNOWN);
}
