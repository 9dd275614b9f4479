import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { HelmInstallerRbacProps } from './helm-installer-props';
import { addToAccessEntry } from './private/access-entry';
import { addWarnings } from './private/annotate';
import { deriveInstallerRbac } from './private/installer';
import type { Manifest } from './private/manifests';
import { RbacManifests } from './rbac-manifests';
import { RbacRisk } from './rbac-risk';
import { RbacSubject } from './rbac-subject';
import { warnOfUnknownProps } from '../private/unknown-props';

/**
 * The least RBAC with which Helm can install, upgrade, roll back, list and uninstall one release.
 *
 * It yields the Namespace, a Role for each namespace that the chart writes to, a ClusterRole if one is needed, and their bindings.
 */
export class HelmInstallerRbac extends RbacManifests {
  /** What else the installer can do with these rules. Those that amount to cluster-admin come first, and are also warnings. */
  public readonly risks: RbacRisk[];

  /** @internal */
  protected readonly _manifests: readonly Manifest[];

  private readonly installer: RbacSubject;

  public constructor(scope: Construct, id: string, props: HelmInstallerRbacProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'HelmInstallerRbacProps', props);
    const { manifests, risks, warnings } = deriveInstallerRbac(props, this._refuse.bind(this));
    this._manifests = manifests;
    this._record('HelmInstallerRbac', risks);
    this.risks = risks;
    this.installer = props.installer;

    const worst = risks.filter(({ amountsToClusterAdmin }) => amountsToClusterAdmin);
    addWarnings(this, [...worst.map((risk) => ({ id: risk.id, message: `${risk.description} This amounts to cluster-admin.` })), ...warnings]);
  }

  /** Applies the objects to a cluster of `aws-eks` or `aws-eks-v2`. If the installer is an IAM role, also adds its access entry. */
  public applyTo(cluster: IClusterRef): void {
    super.applyTo(cluster);
    if (this.installer._iamRole) {
      this._track(addToAccessEntry(this, cluster, this.installer._iamRole, this.installer._subject.name));
    }
  }
}
