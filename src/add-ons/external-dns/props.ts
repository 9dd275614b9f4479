import type { ITableRef } from 'aws-cdk-lib/aws-dynamodb';
import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IHostedZoneRef } from 'aws-cdk-lib/aws-route53';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `ExternalDnsRole`. */
export interface ExternalDnsRoleProps extends RoleOptions {
  /** The zones that it reads and writes. A record goes to every matching private zone and to the longest matching public one. */
  readonly hostedZones: IHostedZoneRef[];

  /**
   * The domains of its records. Each covers itself and every name below it.
   *
   * If you use `--txt-prefix` or `--txt-suffix` and publish a domain itself, add the name of that domain's ownership record.
   */
  readonly domainNames: string[];

  /** Who may use the role. Its usual service account is `external-dns` in `external-dns`. */
  readonly identity: Identity;

  /**
   * The types of record that it manages. It can always write TXT, for its ownership records.
   *
   * @default ['A', 'AAAA', 'CNAME']
   */
  readonly recordTypes?: string[];

  /**
   * The DynamoDB table that records what it owns. `helmValues` then sets `registry: dynamodb`.
   *
   * @default - ownership is kept in TXT records
   */
  readonly registryTable?: ITableRef;

  /**
   * The role that `--aws-assume-role` names, for zones of another account.
   *
   * @default - none
   */
  readonly assumableRoles?: IRoleRef[];
}
