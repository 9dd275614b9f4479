import { GROUP, IDENTITY_TYPES, MANAGED_POLICY, policiesIn, Policy, POLICY_TYPES, ROLE, USER } from './policies';
import { memoize } from '../private/memoize';
import { append, Resource, Template } from '../template/template';

/** A role, user or group, with the policies that one template gives it. */
export interface Holder {
  readonly type: string;
  /** Absent when the template only attaches policies to an identity that is defined elsewhere. */
  readonly resource?: Resource;
  /** Its own policies. A user's do not include those of its groups. */
  readonly policies: Policy[];
  /** The ARNs of attached managed policies that are defined elsewhere. */
  readonly outsidePolicies: string[];
  /** A user's groups. */
  readonly groups: Holder[];
  /** A group's users. */
  readonly members: Holder[];
}

/** The properties by which a policy names who holds it. */
const ATTACHMENTS: Array<[type: string, properties: string[]]> = [
  [ROLE, ['Roles', 'RoleName']],
  [USER, ['Users', 'UserName']],
  [GROUP, ['Groups', 'GroupName']],
];

/** The holder that an `AWS::IAM::Role`, `User` or `Group` defines. */
export function holderDefinedBy(identity: Resource): Holder {
  return indexOf(identity.template).holders.get(identity)!;
}

/** Who holds a policy directly. */
export function holdersOf(policy: Policy): Holder[] {
  return indexOf(policy.resource.template).byPolicy.get(policy) ?? [];
}

const indexOf = memoize((template: Template) => new HolderIndex(template));

class HolderIndex {
  public readonly holders = new Map<Resource | string, Holder>();
  public readonly byPolicy = new Map<Policy, Holder[]>();

  constructor(private readonly template: Template) {
    for (const identity of template.ofType(...IDENTITY_TYPES)) {
      this.addIdentity(identity);
    }
    for (const policy of template.ofType(...POLICY_TYPES)) {
      for (const [type, properties] of ATTACHMENTS) {
        properties.flatMap((property) => policy.properties.get(property).texts).forEach((name) => this.attach(policy, this.named(type, name)));
      }
    }
    for (const { properties } of template.ofType('AWS::IAM::UserToGroupAddition')) {
      properties.get('Users').texts.forEach((name) => this.join(this.named(USER, name), properties.get('GroupName').texts));
    }
  }

  private addIdentity(identity: Resource): void {
    const holder = this.holder(identity.type, identity);
    this.attach(identity, holder);
    for (const arn of identity.properties.get('ManagedPolicyArns').texts) {
      const policy = this.template.named(MANAGED_POLICY, arn);
      if (policy) {
        this.attach(policy, holder);
      } else {
        holder.outsidePolicies.push(arn);
      }
    }
    this.join(holder, identity.properties.get('Groups').texts);
  }

  private join(user: Holder, groupNames: string[]): void {
    for (const group of groupNames.map((name) => this.named(GROUP, name))) {
      user.groups.push(group);
      group.members.push(user);
    }
  }

  private attach(resource: Resource, holder: Holder): void {
    for (const policy of policiesIn(resource).filter((candidate) => !holder.policies.includes(candidate))) {
      holder.policies.push(policy);
      append(this.byPolicy, policy, holder);
    }
  }

  private named(type: string, name: string): Holder {
    return this.holder(type, this.template.named(type, name) ?? `${type}/${name}`);
  }

  private holder(type: string, key: Resource | string): Holder {
    if (!this.holders.has(key)) {
      const resource = typeof key === 'string' ? undefined : key;
      this.holders.set(key, { type, resource, policies: [], outsidePolicies: [], groups: [], members: [] });
    }
    return this.holders.get(key)!;
  }
}
