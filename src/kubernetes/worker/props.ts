import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';
import { NodeFeatures } from '../node-features';

/** Properties of `WorkerInstanceRole`. */
export interface WorkerInstanceRoleProps extends NodeFeatures, RoleOptions {
  /**
   * The name of the Cluster API cluster.
   *
   * @default - none; `clusterApiBootstrap` needs it
   */
  readonly clusterName?: string;

  /**
   * Who may use the role.
   *
   * @default Identity.ec2()
   */
  readonly identity?: Identity;
}
