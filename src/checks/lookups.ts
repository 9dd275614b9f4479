import { AppModel, AppResource, Attachment, Policy, Principal } from '../app-model/model';
import { append } from '../private/maps';
import { memoize } from '../private/memoize';

/** Makes a look-up of an app's items by key, which reads the app once. */
export function indexed<Key, Item>(entriesOf: (app: AppModel) => Array<[Key, Item]>): (app: AppModel, key: Key) => Item[] {
  const indexOf = memoize((app: AppModel) => {
    const index = new Map<Key, Item[]>();
    entriesOf(app).forEach(([key, item]) => append(index, key, item));
    return index;
  });
  return (app, key) => indexOf(app).get(key) ?? [];
}

export const resourcesOfType = indexed<string, AppResource>((app) => app.resources.map((resource) => [resource.type, resource]));

/** The documents that are written in a resource. */
export const policiesIn = indexed<AppResource | undefined, Policy>((app) => app.policies.map((policy) => [policy.resource, policy]));

/** The role, user or group that a resource defines, as a list of one. */
export const principalsDefinedBy = indexed<AppResource | undefined, Principal>((app) => app.principals.map((each) => [each.resource, each]));

/** Makes a look-up of the resources of a type, in any stack, whose property refers to a resource. */
export function referrers(type: string, property: string): (app: AppModel, target: AppResource) => AppResource[] {
  return indexed((app) => resourcesOfType(app, type).flatMap((referrer) => referrer.texts(property)
    .flatMap((text) => app.resourcesNamed(text, referrer.stack))
    .map((target): [AppResource, AppResource] => [target, referrer])));
}

const directAttachmentsOf = memoize(({ attachments }: Policy) => new Set(attachments));

/** A principal's policies without those that a user has through its groups. */
export function ownAttachments({ attachments }: Principal): Attachment[] {
  return attachments.filter((attachment) => directAttachmentsOf(attachment.policy).has(attachment));
}

/** A principal as one of a fault's `parts`, so that a baseline does not accept a new holder of a shared policy. */
export function holderPart(place: AppResource, principal?: Principal): string {
  const path = principal?.resource?.path ?? principal?.path;
  return path === undefined || `${place.path}/`.startsWith(`${path}/`) ? '' : `held by ${path}`;
}

/** Whether a policy says what its holder may do, and not who may use a role or a resource. */
export function isIdentityPolicy({ kind }: Policy): boolean {
  return kind === 'inline' || kind === 'managed';
}
