import { Annotations } from 'aws-cdk-lib';
import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { chartSettings } from './chart-settings';
import { KarpenterOptions } from './options';
import { Releases } from './releases';
import { ComponentRoleDefinition } from '../../identity/component-role';
import { BoundIdentity } from '../../identity/identity';
import { IHelmChartRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';
import { Inputs } from '../../permissions/inputs';

/**
 * What Karpenter's two roles share.
 *
 * @internal
 */
export abstract class KarpenterControllerRole extends ServiceAccountRole implements IHelmChartRole {
  /** Values for the `karpenter` chart of `version`. During an upgrade they also fit the chart of `upgradingFrom`. */
  public readonly helmValues: Record<string, any>;

  protected constructor(scope: Construct, id: string, definition: ComponentRoleDefinition, options: KarpenterOptions) {
    super(scope, id, definition);
    const inputs = new Inputs(this);
    const releases = new Releases(inputs, options);
    checkIdentity(this, this._identity, releases, options.version);
    this.helmValues = { ...this._serviceAccountValues(), settings: chartSettings(inputs, releases, options) };
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}

/** Reports the ways in which an old release could be left without credentials. */
function checkIdentity(scope: Construct, { workload, podIdentity }: BoundIdentity, releases: Releases, version: string): void {
  const inputs = new Inputs(scope);
  if (podIdentity && !releases.from('0.32.2')) {
    Annotations.of(scope).addWarningV2(
      'cdk-k8s-least-privilege:karpenterTooOldFor.podIdentity',
      `Karpenter ${version} cannot use Pod Identity. Upgrade to 0.32.2 or later, or use Identity.irsa().`,
    );
  }
  if (workload?.formerNamespace === undefined) {
    return;
  }
  const move = 'Karpenter\'s usual namespace changed from karpenter to kube-system in 0.33';
  if (podIdentity) {
    inputs.fail('namespace', `is missing, and ${move}`, 'Give Identity.podIdentity() the namespace in which Karpenter runs.');
  }
  Annotations.of(scope).addWarningV2(
    'cdk-k8s-least-privilege:karpenterNamespaceMoved',
    `${move}, so the role trusts both. Without upgradingFrom it will trust kube-system alone, and this construct's namespace will change ` +
    'to that. If Karpenter stays where it is, set namespace.',
  );
}
