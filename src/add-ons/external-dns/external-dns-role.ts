import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { externalDnsPermissions, readExternalDnsScope } from './permissions';
import { ExternalDnsRoleProps } from './props';
import { contextOf } from '../../identity/component';
import { IHelmChartRole, IManagedAddonRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { Context } from '../../permissions/context';
import { placeOf } from '../common/place';

const NAMESPACE = 'external-dns';
const SERVICE_ACCOUNT = 'external-dns';

/** The role of external-dns. It writes records of the given types, for the given domains, in the given Route 53 zones. */
export class ExternalDnsRole extends ServiceAccountRole implements IHelmChartRole, IManagedAddonRole {
  /**
   * Values for the `external-dns` chart. Without the zone filters in `extraArgs`, a zone that the role cannot read fails every sync.
   *
   * Add your own `policy`, which the chart demands from 1.22. It decides whether records are deleted, and the role serves every choice.
   */
  public readonly helmValues: Record<string, any>;

  private readonly scopeValues: object;

  constructor(scope: Construct, id: string, props: ExternalDnsRoleProps) {
    super(scope, id, {
      construct: 'ExternalDnsRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: externalDnsPermissions(context, props),
        workload: { namespace: NAMESPACE, serviceAccountNames: [SERVICE_ACCOUNT] },
      }),
    });
    this.scopeValues = scopeValues(contextOf(this), props);
    this.helmValues = { ...structuredClone(this.scopeValues), ...this._serviceAccountValues() };
  }

  /**
   * The props of the `external-dns` add-on, with the same filters as `helmValues`. Make the add-on depend on this construct, so that its
   * pods start with credentials.
   *
   * @param cluster the cluster that gets the add-on
   */
  public addonProps(cluster: IClusterRef): CfnAddonProps {
    return this._addonProps(cluster, { addonName: 'external-dns', namespace: NAMESPACE, serviceAccountName: SERVICE_ACCOUNT, configuration: this.scopeValues });
  }
}

/** What both the chart and the add-on accept. The add-on takes `extraArgs` only as a list. */
function scopeValues({ env, inputs }: Context, props: ExternalDnsRoleProps): object {
  const { zoneIds, domains, recordTypes } = readExternalDnsScope(inputs, props);
  const table = props.registryTable;
  return {
    domainFilters: domains,
    managedRecordTypes: recordTypes,
    ...table && { registry: 'dynamodb' },
    extraArgs: [
      ...zoneIds.map((id) => `--zone-id-filter=${id}`),
      // Without this, a domain filter below a zone's own name hides that zone.
      '--aws-zone-match-parent',
      ...table ? [`--dynamodb-table=${table.tableRef.tableName}`, `--dynamodb-region=${placeOf(env, table, table.tableRef.tableArn).region}`] : [],
    ],
  };
}
