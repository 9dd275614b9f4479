import { NodeOptions } from '../node-options';

/** What a worker node may do. */
export interface WorkerOptions extends NodeOptions {
  /**
   * The name of the Cluster API cluster.
   *
   * @default - none; `clusterApiBootstrap` needs it
   */
  readonly clusterName?: string;
}
