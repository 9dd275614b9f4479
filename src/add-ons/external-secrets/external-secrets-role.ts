import { Construct } from 'constructs';
import { externalSecretsPermissions } from './permissions';
import { ExternalSecretsRoleProps } from './props';
import { IHelmChartRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';

/** The role of the External Secrets Operator. It reads the given secrets and parameters, and writes them only if you say so. */
export class ExternalSecretsRole extends ServiceAccountRole implements IHelmChartRole {
  /** Values for the `external-secrets` chart. They only set the controller's service account. */
  public readonly helmValues: Record<string, any>;

  constructor(scope: Construct, id: string, props: ExternalSecretsRoleProps) {
    super(scope, id, {
      construct: 'ExternalSecretsRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: externalSecretsPermissions(context, props),
        workload: { namespace: 'external-secrets', serviceAccountNames: ['external-secrets'] },
      }),
    });
    this.helmValues = this._serviceAccountValues();
  }
}
