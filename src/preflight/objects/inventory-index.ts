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

/** The inventories by type of resource, as every object searches them. */
export class InventoryIndex {
  private readonly byType = new Map<string, Listed[]>();

  constructor(resources: Resources, place: Place) {
    for (const [key, description] of resources.inventory()) {
      const id = key.startsWith('loadbalancer/') ? arnIn(place, ELB, key) : key;
      const { service, resource } = fieldsOf(id);
      const parts = resource.split('/');
      const arnName = service === ELB ? parts[parts.length > 3 ? 2 : 1] : undefined;
      append(this.byType, service === '' ? ec2TypeOf(id) ?? '' : service === 'wafv2' ? parts[1] : parts[0], { ...description, id, arnName });
    }
  }

  /** @param type as in an ARN: `security-group`, `listener-rule`, `hostedzone` or `webacl` */
  public all(type: string): readonly Listed[] {
    return this.byType.get(type) ?? [];
  }
}
