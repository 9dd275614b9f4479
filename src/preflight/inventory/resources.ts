import { itemsAt, tagsAt, textAt } from './members';
import { Shape } from './shapes';
import { JsonObject } from '../../private/json';
import { Facts } from '../facts/facts';

/** Records one resource of an inventory, and says whether the item named one. */
export function describeResource(item: JsonObject, shape: Shape, facts: Facts): boolean {
  // The classic ELB API prints names and no ARNs.
  const classic = shape.list === 'TagDescriptions' ? textAt(item, 'LoadBalancerName') : undefined;
  const id = textAt(item, shape.id) ?? (classic && `loadbalancer/${classic}`);
  if (id === undefined) {
    return false;
  }
  facts.resources.describe(id, {
    tags: shape.tags === undefined ? undefined : tagsAt(item, shape.tags),
    name: shape.name && textAt(item, shape.name),
    vpcId: textAt(item, 'VpcId'),
    ownerId: textAt(item, 'OwnerId'),
    ownerAlias: textAt(item, 'ImageOwnerAlias') ?? textAt(item, 'OwnerAlias'),
    keyId: textAt(item, 'KmsKeyId'),
    uses: usesOf(item, shape),
  });
  for (const attached of shape.list === 'Instances' ? itemsAt(item, 'NetworkInterfaces') : []) {
    facts.resources.describe(textAt(attached, 'NetworkInterfaceId') ?? '', { vpcId: textAt(attached, 'VpcId'), uses: idsAt(attached, 'Groups', 'GroupId') });
  }
  const [attachment, instance] = ['AttachmentId', 'InstanceId'].map((key) => textAt(item, 'Attachment', key));
  if (attachment !== undefined && instance !== undefined) {
    facts.associations.set(attachment, id);
    facts.attachedTo.set(attachment, instance);
  }
  const associations = [...idsAt(item, 'Associations', 'RouteTableAssociationId'),
    ...shape.list === 'Addresses' ? ['AssociationId', 'PublicIp'].flatMap((key) => textAt(item, key) ?? []) : []];
  associations.forEach((association) => facts.associations.set(association, id));
  return true;
}

function usesOf(item: JsonObject, { list }: Shape): string[] | undefined {
  switch (list) {
    case 'Volumes': return idsAt(item, 'Attachments', 'InstanceId');
    case 'Instances': return textAt(item, 'State', 'Name') === 'terminated' ? [] : idsAt(item, 'NetworkInterfaces', 'NetworkInterfaceId');
    case 'NetworkInterfaces': return idsAt(item, 'Groups', 'GroupId');
    case 'TargetGroups': return [item.LoadBalancerArns ?? []].flat().map(String);
    case 'AutoScalingGroups': return idsAt(item, 'Instances', 'InstanceId');
    default: return undefined;
  }
}

function idsAt(item: JsonObject, list: string, id: string): string[] {
  return itemsAt(item, list).flatMap((each) => textAt(each, id) ?? []);
}
