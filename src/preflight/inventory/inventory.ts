import { itemsAt, tagsAt, textAt } from './members';
import { describeResource } from './resources';
import { SHAPES } from './shapes';
import { InputError } from '../../private/input-error';
import { isObject, JsonObject, member } from '../../private/json';
import { Facts } from '../facts/facts';

/** Records one item of an output, and says whether it was what that output holds. */
type ItemReader = (item: JsonObject, facts: Facts) => boolean;

/** By the member of the CLI's output that holds the items. */
const READERS: Readonly<Record<string, ItemReader>> = {
  ...Object.fromEntries(SHAPES.map((shape): [string, ItemReader] => [shape.list, (item, facts) => describeResource(item, shape, facts)])),
  Reservations: (reservation, facts) => itemsAt(reservation, 'Instances').every((instance) => READERS.Instances(instance, facts)),
  InstanceProfiles: instanceProfile,
  InstanceProfile: (profile, facts) => withTags(profile, facts) && instanceProfile(profile, facts),
  Roles: role,
  Role: (item, facts) => withTags(item, facts) && role(item, facts),
  Aliases: (alias, facts) => given(alias, ['AliasArn'], ([arn]) => facts.keys.addAlias(arn, textAt(alias, 'TargetKeyId'))),
  KeyMetadata: (key, facts) => given(key, ['KeyId', 'KeyManager'], ([id, manager]) => facts.keys.setManager(id, manager === 'AWS')),
  LaunchTemplateVersions: (item, facts) => given(item, ['LaunchTemplateId', 'VersionNumber'], ([id, version]) => facts.launchTemplates.add({
    id, name: textAt(item, 'LaunchTemplateName'), version: Number(version), isDefault: item.DefaultVersion === true, data: item.LaunchTemplateData,
  })),
  StackResources: (item, facts) => given(item, ['StackName', 'LogicalResourceId'], ([stack, id]) =>
    given(item, ['PhysicalResourceId'], ([physicalId]) => facts.deployed.set(`${stack}/${id}`, physicalId))),
  LoadBalancerDescriptions: (item, facts) => given(item, ['LoadBalancerName'], ([name]) =>
    facts.resources.describe(`loadbalancer/${name}`, { name, vpcId: textAt(item, 'VPCId') })),
};

/** Records what one output of the AWS CLI says, and tells whether the document was one. */
export function readInventory(document: unknown, facts: Facts, source: string): boolean {
  if (Array.isArray(document)) {
    return document.length > 0 && document.every((item) => readInventory(item, facts, source));
  }
  if (!isObject(document)) {
    return false;
  }
  if (readEbsDefault(document, facts) || readLoneItem(document, facts)) {
    return true;
  }
  const list = Object.keys(document).find((key) => Object.hasOwn(READERS, key));
  if (list === undefined) {
    return false;
  }
  const items = [document[list] ?? []].flat();
  if (items.filter((item) => !isObject(item) || !READERS[list](item, facts)).length > 0) {
    throw new InputError(source, `An entry of ${list} lacks its ID. Give the AWS CLI's whole output, without --query.`);
  }
  // WAF gives a marker on its last page too.
  if (list !== 'WebACLs' && ['NextToken', 'NextMarker', 'PaginationToken', 'IsTruncated', 'Truncated'].some((key) => document[key])) {
    throw new InputError(source, 'This is one page of a longer output. Run the command again without --max-items or --no-paginate.');
  }
  return true;
}

/** One entry of a list, as `--query 'Volumes[]'` prints it. Without a member for its tags, a query may have dropped them. */
function readLoneItem(item: JsonObject, facts: Facts): boolean {
  if (Array.isArray(item.Roles) && 'InstanceProfileName' in item) {
    return instanceProfile(item, facts);
  }
  if ('AliasArn' in item) {
    return READERS.Aliases(item, facts);
  }
  // A volume names its snapshot and a snapshot its volume.
  const shape = SHAPES.find(({ id, list }) => id in item && !(list === 'Volumes' && 'VolumeSize' in item));
  return shape !== undefined && describeResource(item, shape.tags !== undefined && shape.tags in item ? shape : { ...shape, tags: undefined }, facts);
}

function readEbsDefault(document: JsonObject, facts: Facts): boolean {
  const encrypts = member(document, 'EbsEncryptionByDefault');
  const key = Object.keys(document).length === 1 ? textAt(document, 'KmsKeyId') : undefined;
  facts.ebsDefaults.encrypts = typeof encrypts === 'boolean' ? encrypts : facts.ebsDefaults.encrypts;
  facts.ebsDefaults.key = key ?? facts.ebsDefaults.key;
  return typeof encrypts === 'boolean' || key !== undefined;
}

function instanceProfile(profile: JsonObject, facts: Facts): boolean {
  const roles = itemsAt(profile, 'Roles').flatMap((held) => textAt(held, 'Arn') ?? []);
  return Array.isArray(profile.Roles) && roles.length === profile.Roles.length && given(profile, ['Arn'], ([arn]) => facts.roles.describeProfile(arn, roles));
}

function role(item: JsonObject, facts: Facts): boolean {
  return given(item, ['Arn'], ([arn]) => facts.roles.add(arn));
}

/** IAM's `get-` calls print tags, and its `list-` calls do not. */
function withTags(item: JsonObject, facts: Facts): boolean {
  return given(item, ['Arn'], ([arn]) => facts.resources.describe(arn, { tags: tagsAt(item, 'Tags') }));
}

/** Records an item if it has all of these members, and says whether it had. */
function given(item: JsonObject, keys: readonly string[], record: (values: string[]) => unknown): boolean {
  const values = keys.flatMap((key) => textAt(item, key) ?? []);
  if (values.length === keys.length) {
    record(values);
  }
  return values.length === keys.length;
}
