import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { ComponentRole, ComponentRoleDefinition } from './component-role';
import { IServiceAccountRole } from './interfaces';
import { ManagedAddon, managedAddonProps } from './managed-addon';
import { customAudience } from './service-accounts';

/**
 * The base of every role whose component runs in pods.
 *
 * @internal
 */
export abstract class ServiceAccountRole extends ComponentRole implements IServiceAccountRole {
  /** The namespace that the role trusts, if its identity is IRSA or Pod Identity. */
  public readonly namespace?: string;

  /** The service accounts that the role trusts. Empty unless its identity is IRSA or Pod Identity. */
  public readonly serviceAccountNames: string[];

  /** Annotations for those service accounts. Only IRSA needs any. */
  public readonly serviceAccountAnnotations: Record<string, string>;

  protected constructor(scope: Construct, id: string, definition: ComponentRoleDefinition) {
    super(scope, id, definition);
    const { workload, webIdentity } = this._identity;
    const audience = customAudience(workload);
    // An upgrade must not move the release that is running.
    this.namespace = workload?.formerNamespace ?? workload?.namespace;
    this.serviceAccountNames = [...workload?.serviceAccountNames ?? []];
    this.serviceAccountAnnotations = webIdentity
      ? { 'eks.amazonaws.com/role-arn': this.role.roleArn, ...audience && { 'eks.amazonaws.com/audience': audience } }
      : {};
  }

  /**
   * The `serviceAccount` block that most charts have. Empty when the role trusts no pods.
   *
   * @internal
   */
  protected _serviceAccountValues(): Record<string, unknown> {
    const [name] = this.serviceAccountNames;
    return name ? { serviceAccount: { name, annotations: { ...this.serviceAccountAnnotations } } } : {};
  }

  /**
   * What a subclass returns from `addonProps()`.
   *
   * @internal
   */
  protected _addonProps(cluster: IClusterRef, addon: ManagedAddon): CfnAddonProps {
    return managedAddonProps(this, this._identity, cluster, addon);
  }
}
