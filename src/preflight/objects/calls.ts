import { Scene } from './controller';
import { Field } from './field';
import { clusterTag, OWNED } from '../../permissions/tags';
import { Missing, NeededRequest, UNTOLD } from '../need';
import { arnIn, ec2Arn, ec2TypeOf } from '../place';
import { requestTags, Tags, useVolumeKey } from '../requests';

type Details = Omit<NeededRequest, 'action' | 'resource'>;

/** Several calls of one service on one resource. */
export function calls(service: string, names: readonly string[], resource: NeededRequest['resource'], details: Details = {}): NeededRequest[] {
  return names.map((name) => ({ action: `${service}:${name}`, resource, ...details }));
}

/** A need that the input does not let us judge. */
export function undecided(action: string, missing: Missing): NeededRequest[] {
  return [{ action, resource: UNTOLD, missing, doubt: missing, caveat: missing }];
}

export function doubted(requests: readonly NeededRequest[], doubt: Missing | undefined): NeededRequest[] {
  return requests.map((request) => ({ ...request, doubt: request.doubt ?? doubt }));
}

/** The requests, if a field is set. */
export function whenSet(field: Field, requests: (field: Field) => NeededRequest[]): NeededRequest[] {
  return field.isSet ? requests(field) : [];
}

/** The controller works in the region that an object names. A stack that names none may yet be deployed there. */
export function readInRegion({ identity }: Scene, region: string | undefined): NeededRequest[] {
  return region && identity.stack.region ? calls('ec2', ['DescribeSubnets'], '*', { context: { 'aws:RequestedRegion': region } }) : [];
}

export function launchWith({ place }: Scene, type: string, id: string, details?: Details): NeededRequest[] {
  return calls('ec2', ['RunInstances'], ec2Arn(place, type, id), details);
}

/** An existing EC2 resource, whose owner may be an account that shares it. */
export function existing({ place, facts }: Scene, id: string, type = ec2TypeOf(id) ?? ''): string {
  return ec2Arn({ ...place, account: facts.resources.descriptionOf(id).ownerId ?? place.account }, type, id);
}

export function elbArn({ place }: Scene, resource: string): string {
  return arnIn(place, 'elasticloadbalancing', resource);
}

/** The keys by which IAM sees tags that no inventory can show, because the resource is yet to be made or found. */
export function resourceTags(tags: Tags): Record<string, string> {
  return Object.fromEntries(Object.entries(tags).map(([key, value]) => [`aws:ResourceTag/${key}`, value]));
}

/**
 * A call that creates tagged resources in EC2 or ELB, and the tagging that AWS authorizes with it.
 *
 * @param tagsFor the controller's own tags. Without a name for the cluster, there is nothing to hold against the policy.
 */
export function create(
  scene: Scene, action: string, arns: readonly string[], tagsFor: (cluster: string) => Tags, details?: Details,
): NeededRequest[] {
  if (scene.cluster === undefined) {
    return [];
  }
  const [service, call] = action.split(':');
  const context = requestTags(tagsFor(scene.cluster));
  return arns.flatMap((resource) => [
    { action, resource, isNew: true, context, ...details },
    { action: `${service}:${service === 'ec2' ? 'CreateTags' : 'AddTags'}`, resource, isNew: true, context: { ...context, [`${service}:CreateAction`]: call }, ...details },
  ]);
}

/** The ARNs of EC2 resources that are yet to be made. */
export function everyNew({ place }: Scene, ...types: string[]): string[] {
  return types.map((type) => ec2Arn(place, type, '*'));
}

export function ownedBy(cluster: string): Tags {
  return { [clusterTag(cluster)]: OWNED };
}

/** What a new volume needs of KMS, given the key that it names and whether it asks for encryption. */
export function encryptVolume(scene: Scene, key: string | undefined, encrypted: string | undefined): NeededRequest[] {
  const defaults = scene.facts.ebsDefaults;
  const mayBeEncrypted = encrypted?.toLowerCase() === 'true' || defaults.encrypts !== false;
  if (key === undefined && mayBeEncrypted && (defaults.key === undefined || defaults.encrypts === undefined)) {
    scene.note('A volume that names no key may get the account\'s default key, which `volumeKeys` must list unless it is aws/ebs. '
      + 'To check, add the output of `aws ec2 get-ebs-default-kms-key-id` and `aws ec2 get-ebs-encryption-by-default`.');
  }
  if (key !== undefined) {
    return useVolumeKey(scene.place, key);
  }
  return defaults.key !== undefined && (encrypted?.toLowerCase() === 'true' || defaults.encrypts) ? useUnnamedKey(scene, defaults.key) : [];
}

/** What it needs of KMS to attach a volume, or to make one from a snapshot, if an inventory shows that to be encrypted. */
export function useKeyOf(scene: Scene, id: string): NeededRequest[] {
  const { keyId, tags } = scene.facts.resources.descriptionOf(id);
  if (tags === undefined) {
    scene.note('The key of an image, or of a volume or snapshot that no inventory shows, was not checked. `volumeKeys` must list it unless it is aws/ebs.');
  }
  return keyId === undefined ? [] : useUnnamedKey(scene, keyId);
}

/** A key that EBS picked, and shows by its ARN even if it is aws/ebs. */
function useUnnamedKey({ place }: Scene, key: string): NeededRequest[] {
  return useVolumeKey(place, key).map((request) => ({ ...request, resource: { kind: 'serviceKey', name: key } }));
}
