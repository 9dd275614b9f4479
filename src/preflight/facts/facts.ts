import { Keys } from './keys';
import { LaunchTemplates } from './launch-templates';
import { Resources } from './resources';
import { Roles } from './roles';

/** What the input says about the account. Trails and inventories fill it in any order, and it is read once all are in. */
export class Facts {
  public readonly resources = new Resources();
  public readonly roles = new Roles();
  public readonly keys = new Keys();
  public readonly launchTemplates = new LaunchTemplates();
  /** The ID of the route table, address or interface behind each `rtbassoc-`, `eipassoc-`, public IP and `eni-attach-`. */
  public readonly associations = new Map<string, string>();
  /** The ID of the instance behind each `eni-attach-`. */
  public readonly attachedTo = new Map<string, string>();
  /** The physical IDs of deployed resources, by `STACK/LOGICAL-ID`. */
  public readonly deployed = new Map<string, string>();
  /** Whether EBS encrypts every new volume, and the key that it takes where none is named. */
  public readonly ebsDefaults: { encrypts?: boolean; key?: string } = {};
}
