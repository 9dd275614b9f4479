import { fieldsOf } from '../../policy/arns';
import { append } from '../../private/maps';
import { Description, Resources } from '../facts/resources';
import { arnIn, ec2TypeOf, Place } from '../place';

export const ELB = 'elasticloadbalancing';

/** A resource of the inventories. */
export interface Listed extends Description {
  /** Its ID in EC2, and otherwise its ARN. */
  readonly id: string;
  /** In ELB, the name in its ARN. That of a listener or a rule is its load balancer's. */
  readonly arnName?: string;
}

/** The inventories, by each thing that objects search them for. */
export class InventoryIndex {
  private readonly byKey = new Map<string, Listed[]>();

  constructor(resources: Resources, place: Place) {
    for (const [key, description] of resources.inventory()) {
      const id = key.startsWith('loadbalancer/') ? arnIn(place, ELB, key) : key;
      const { service, resource } = fieldsOf(id);
      const parts = resource.split('/');
      const arnName = service === ELB ? parts[parts.length > 3 ? 2 : 1] : undefined;
      const type = service === '' ? ec2TypeOf(id) ?? '' : service === 'wafv2' ? parts[1] : parts[0];
      const listed = { ...description, id, arnName };
      const searches = [
        [],
        ...arnName === undefined ? [] : [['name', arnName.toLowerCase()]],
        ...Object.entries(description.tags ?? {}).map((tag) => ['tag', ...tag]),
        ...type === 'targetgroup' ? description.uses?.map((arn) => ['balancer', arn.split('/').at(-2)]) ?? [] : [],
      ];
      searches.forEach((search) => append(this.byKey, JSON.stringify([type, ...search]), listed));
    }
  }

  /** @param type as in an ARN: `security-group`, `listener-rule`, `hostedzone` or `webacl` */
  public all(type: string): readonly Listed[] {
    return this.find(type);
  }

  /** By `arnName`, in any case: a load balancer's host name has it in lower case. */
  public named(type: string, name: string): readonly Listed[] {
    return this.find(type, 'name', name.toLowerCase());
  }

  public tagged(type: string, key: string, value: string): readonly Listed[] {
    return this.find(type, 'tag', key, value);
  }

  public targetGroupsOf(balancerName: string): readonly Listed[] {
    return this.find('targetgroup', 'balancer', balancerName);
  }

  private find(...search: string[]): readonly Listed[] {
    return this.byKey.get(JSON.stringify(search)) ?? [];
  }
}
