import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IHostedZoneRef } from 'aws-cdk-lib/aws-route53';

/** What the ingress operator may do, as a user or as a role. */
export interface IngressOptions extends IngressFeatures {
  /** The cluster's name and its base domain, such as `prod.example.com`. A deploy-time value must be in lower case, with no final dot. */
  readonly clusterDomain: string;

  /**
   * The role in another account through which the operator writes to the private zone: `hostedZoneRole` in `install-config.yaml`.
   *
   * @default - it assumes no role
   */
  readonly privateZoneRole?: IRoleRef;
}

/** Where the ingress operator may write records. */
export interface IngressFeatures {
  /**
   * The only zones to write to. List both the cluster's private zone and the public one, if it has one.
   *
   * @default - any zone of the account, because the installer creates the private one
   */
  readonly hostedZones?: IHostedZoneRef[];

  /**
   * Domains outside the cluster's, below which further IngressControllers or Gateways have their records.
   *
   * @default - none
   */
  readonly additionalDomains?: string[];
}
