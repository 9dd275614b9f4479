import type { IVPCRef } from 'aws-cdk-lib/aws-ec2';

/** What the cloud network config controller may do, as a user or as a role. */
export interface CloudNetworkConfigOptions {
  /**
   * The cluster's VPC, and so the only one in which it moves addresses.
   *
   * @default - any VPC in the region, because the nodes' network interfaces have no cluster tag
   */
  readonly vpc?: IVPCRef;
}
