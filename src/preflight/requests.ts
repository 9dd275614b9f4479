import { NeededRequest, Reference } from './need';
import { Place } from './place';

/** A resource's tags, by key. */
export type Tags = Readonly<Record<string, string>>;

/** The condition keys of a call that writes tags. */
export function requestTags(tags: Tags): Record<string, string | string[]> {
  const keys = Object.keys(tags);
  return keys.length === 0 ? {} : { ...Object.fromEntries(keys.map((key) => [`aws:RequestTag/${key}`, tags[key]])), 'aws:TagKeys': keys };
}

/** Hands a role to a service, which is named without its domain: `ec2`. */
export function passRole(role: string | Reference, service: string): NeededRequest {
  return { action: 'iam:PassRole', resource: role, context: { 'iam:PassedToService': `${service}.amazonaws.com` } };
}

/** What a launch needs for its instance profile, given by name or ARN. */
export function passRoleIn(profile: string): NeededRequest {
  return passRole({ kind: 'roleInProfile', name: profile }, 'ec2');
}

/** What EBS asks of KMS, as the caller, to create and attach a volume. The key is an ID, an ARN or an alias. */
export function useVolumeKey({ region }: Place, key: string): NeededRequest[] {
  const resource: Reference = { kind: 'key', name: key };
  const context = { 'kms:ViaService': `ec2.${region}.amazonaws.com` };
  return [
    { action: 'kms:GenerateDataKeyWithoutPlaintext', resource, context },
    { action: 'kms:CreateGrant', resource, context: { ...context, 'kms:GrantIsForAWSResource': 'true' } },
  ];
}

/** Creates a resource in EC2, which authorizes its tags as a call of their own. */
export function createInEc2(action: string, resource: string, tags: Tags = {}): NeededRequest[] {
  const context = requestTags(tags);
  const tagging = { action: 'ec2:CreateTags', resource, context: { ...context, 'ec2:CreateAction': action.slice('ec2:'.length) } };
  return [{ action, resource, context }, ...Object.keys(tags).length > 0 ? [tagging] : []];
}
