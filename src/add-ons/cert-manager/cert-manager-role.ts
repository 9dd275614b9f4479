import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { certManagerPermissions } from './permissions';
import { CertManagerRoleProps } from './props';
import { IHelmChartRole, IManagedAddonRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';

const NAMESPACE = 'cert-manager';
const SERVICE_ACCOUNT = 'cert-manager';

/** The role of cert-manager's controller. It answers DNS-01 challenges in Route 53 for the given domains, and writes no other record. */
export class CertManagerRole extends ServiceAccountRole implements IHelmChartRole, IManagedAddonRole {
  /** Values for the `cert-manager` chart. They only set the controller's service account. */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: CertManagerRoleProps) {
    super(scope, id, {
      construct: 'CertManagerRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: certManagerPermissions(context, props),
        workload: { namespace: NAMESPACE, serviceAccountNames: [SERVICE_ACCOUNT] },
      }),
    });
    this.helmValues = this._serviceAccountValues();
  }

  /**
   * The props of the `cert-manager` add-on. Make the add-on depend on this construct, so that its pods start with credentials.
   *
   * The add-on takes no role, so use `Identity.podIdentity()` with its own association, or annotate the service account yourself.
   *
   * @param cluster the cluster that gets the add-on
   */
  public addonProps(cluster: IClusterRef): CfnAddonProps {
    return this._addonProps(cluster, { addonName: 'cert-manager', namespace: NAMESPACE, serviceAccountName: SERVICE_ACCOUNT, takesNoRole: true });
  }
}
