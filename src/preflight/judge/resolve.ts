import { fieldsOf } from '../../policy/arns';
import { Facts } from '../facts/facts';
import { isAwsAlias } from '../facts/keys';
import { keyOf } from '../facts/resources';
import { aws, describeResource, listAliases } from '../lookups';
import { Missing, Reference, UNTOLD } from '../need';
import { arnIn, ec2Arn, ec2TypeOf, iamArn, lastPartOf, Place } from '../place';

/** One resource that a request is on. */
export interface Resolved {
  /** Its ARN, or each that it can have, the likeliest first. */
  readonly arns: readonly string[];
  /** What would tell them apart, or fill in their untold parts. */
  readonly missing?: Missing;
  /** Why the request may not be made. */
  readonly doubt?: Missing;
}

/** The types of resource that another account can share, whose ARNs then have the owner's ID. */
const SHARED = /:(subnet|security-group|vpc|capacity-reservation|placement-group)\//;

/** Finds the ARNs behind what calls and objects name. */
export class Resolver {
  /** ARNs that the policies spell out, by `keyOf`. A name is unique in its account, so they show its path or its random part. */
  private readonly spelt: Map<string, string>;

  constructor(private readonly facts: Facts, private readonly place: Place, policyArns: readonly string[]) {
    this.spelt = new Map(policyArns.filter((arn) => !/[*?]/.test(arn) && !arn.includes(':ec2:')).map((arn) => [keyOf(arn), arn]));
  }

  /** The times at which a reference came to mean something else. */
  public changeTimes(resource: string | Reference): number[] {
    if (typeof resource === 'string') {
      return [];
    }
    return resource.kind === 'roleInProfile' ? this.facts.roles.moveTimes(this.accountOf(resource.name), resource.name)
      : resource.kind === 'launchTemplate' ? this.facts.launchTemplates.namingTimes(this.place, resource.name) : [];
  }

  /** None where no permission is needed after all, as for a key that AWS manages. */
  public resolve(resource: string | Reference, time = Infinity): Resolved[] {
    if (typeof resource === 'string') {
      return [this.completed(resource)];
    }
    const { facts, place } = this;
    const { kind, name } = resource;
    switch (kind) {
      case 'role':
      case 'user':
        return [this.inIam(kind, name)];
      case 'instanceProfile':
        return [this.inIam('instance-profile', name)];
      case 'roleInProfile':
        return facts.roles.heldBy(this.accountOf(name), name, time)?.map((role) => this.inIam('role', role)) ?? [{
          arns: [iamArn(place, `role/${UNTOLD}`)],
          missing: { what: `the role in the instance profile ${lastPartOf(name)}`, command: aws('', 'iam', 'list-instance-profiles') },
        }];
      case 'launchTemplate':
        return [this.inEc2(facts.launchTemplates.idOf(place, name, time), 'launch-template', `the ID of ${name}`, 'describe-launch-templates')];
      case 'associated': {
        const [type, command] = name.startsWith('rtbassoc-') ? ['route-table', 'describe-route-tables']
          : name.startsWith('eni-') ? ['network-interface', 'describe-network-interfaces'] : ['elastic-ip', 'describe-addresses'];
        return [this.inEc2(facts.associations.get(name), type, `the ${type} behind ${name}`, command)];
      }
      case 'attachedTo':
        return [this.inEc2(facts.attachedTo.get(name), 'instance', `the instance behind ${name}`, 'describe-network-interfaces')];
      case 'groupOfInstance':
        return [this.groupOf(name)];
      case 'keyOfVolume': {
        const { keyId } = facts.resources.descriptionOf(name);
        return keyId ? this.key(keyId, true) : [];
      }
      default:
        return this.key(name, kind === 'serviceKey');
    }
  }

  private completed(arn: string): Resolved {
    const [, groupId] = /:placement-group\/(pg-[\da-f]{17})$/.exec(arn) ?? [];
    const { ownerId, name = UNTOLD } = SHARED.test(arn) ? this.facts.resources.descriptionOf(arn) : {};
    const owned = ownerId === undefined ? arn : arnIn({ ...fieldsOf(arn), account: ownerId }, 'ec2', fieldsOf(arn).resource);
    // IAM knows a placement group by its name.
    return groupId === undefined
      ? { arns: [/[*?]/.test(arn) ? this.spelt.get(keyOf(arn)) ?? arn : owned] }
      : { arns: [owned.replace(groupId, () => name)], missing: describeResource(arn, 'name') };
  }

  private inIam(type: 'role' | 'user' | 'instance-profile', name: string): Resolved {
    if (name.startsWith('arn:')) {
      return { arns: [name] };
    }
    const atRoot = iamArn(this.place, `${type}/${name}`);
    const known = this.facts.roles.arnOf(this.place.account, type, name) ?? this.spelt.get(keyOf(atRoot));
    return known ? { arns: [known] } : { arns: [atRoot, iamArn(this.place, `${type}/${UNTOLD}/${name}`)], missing: describeResource(atRoot, 'path') };
  }

  private inEc2(id: string | undefined, type: string, what: string, command: string): Resolved {
    return id === undefined
      ? { arns: [ec2Arn(this.place, type, UNTOLD)], missing: { what, command: aws(this.place.region, 'ec2', command) } }
      : this.completed(ec2Arn(this.place, ec2TypeOf(id) ?? type, id));
  }

  private groupOf(instance: string): Resolved {
    const { resources } = this.facts;
    const name = resources.tagsAt(instance).tags.get('aws:autoscaling:groupName');
    const [arn] = name ? [] : [...resources.inventory()].find(([key, { uses }]) => key.includes(':autoscaling:') && uses?.includes(instance)) ?? [];
    return {
      ...this.completed(arn ?? arnIn(this.place, 'autoscaling', `autoScalingGroup:*:autoScalingGroupName/${name || UNTOLD}`)),
      missing: describeResource(ec2Arn(this.place, 'instance', instance), 'Auto Scaling group'),
    };
  }

  private key(name: string, mayBeOfAws: boolean): Resolved[] {
    const place = name.startsWith('arn:') ? fieldsOf(name) : this.place;
    const given = name.startsWith('arn:') ? fieldsOf(name).resource : name;
    const isAlias = given.startsWith('alias/');
    const id = isAlias ? this.facts.keys.behind(place, given) : lastPartOf(given);
    const arn = arnIn(place, 'kms', `key/${id ?? UNTOLD}`);
    // AWS's keys cannot be used from another account.
    const isOfAws = isAlias ? isAwsAlias(given) : place.account === this.place.account && this.facts.keys.isManagedByAws(arn);
    return isOfAws ? [] : [{
      arns: [arn],
      missing: id === undefined ? listAliases(place, `the key behind ${given}`) : undefined,
      doubt: isOfAws === undefined && mayBeOfAws ? listAliases(place, `whether the key ${id} is AWS's own, which needs no permission`) : undefined,
    }];
  }

  private accountOf(profile: string): string {
    return fieldsOf(profile).account || this.place.account;
  }
}
