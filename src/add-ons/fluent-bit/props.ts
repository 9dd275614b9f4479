import type { ILogGroupRef } from 'aws-cdk-lib/aws-logs';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `FluentBitRole`. */
export interface FluentBitRoleProps extends RoleOptions {
  /** The cluster's name, which is part of the default `logGroupPrefix`. */
  readonly clusterName: string;

  /** Who may use the role. Its usual service account is `aws-for-fluent-bit` in `kube-system`. */
  readonly identity: Identity;

  /**
   * The start of the names of the groups that it may create and write. One that ends in none of `/`, `-`, `_` and `.` gets a slash.
   *
   * A `log_group_template` and its fallback must both stay under it.
   *
   * @default '/aws/containerinsights/NAME/'
   */
  readonly logGroupPrefix?: string;

  /**
   * Further groups that it may write, but not create or expire.
   *
   * @default - none
   */
  readonly logGroups?: ILogGroupRef[];
}
