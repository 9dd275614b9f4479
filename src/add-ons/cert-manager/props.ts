import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IHostedZoneRef } from 'aws-cdk-lib/aws-route53';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `CertManagerRole`. */
export interface CertManagerRoleProps extends RoleOptions {
  /** The public zones that hold the challenges. If a subdomain has a zone of its own, list that one. */
  readonly hostedZones: IHostedZoneRef[];

  /** The domains to get certificates for. Each covers itself, its wildcard and every name below it. */
  readonly domainNames: string[];

  /** Who may use the role. Its usual service account is `cert-manager` in `cert-manager`. */
  readonly identity: Identity;

  /**
   * The exact names at which the challenges' CNAMEs end, for `cnameStrategy: Follow`. List their zones in `hostedZones`.
   *
   * @default - none
   */
  readonly cnameTargets?: string[];

  /**
   * The roles that solvers name in `role`.
   *
   * @default - none
   */
  readonly assumableRoles?: IRoleRef[];
}
