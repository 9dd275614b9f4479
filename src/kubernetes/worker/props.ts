import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';
import { NodeOptions } from '../node-options';

/** Properties of `WorkerInstanceRole`. */
export interface WorkerInstanceRoleProps extends NodeOptions, RoleOptions {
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
