import { Annotations } from 'aws-cdk-lib';
import type { IOIDCProviderRef, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { KarpenterOptions } from './options';
import { karpenterPermissions } from './permissions';
import { Releases } from './releases';
import { ComponentDefinition } from '../../identity/component';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { BoundIdentity, Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';
import { chartSettings } from './chart-settings';
import { ComponentRoleDefinition } from '../../identity/component-role';
import { IHelmChartRole } from '../../identity/interfaces';

/** Properties of `KarpenterIrsaRole`. */
export interface KarpenterIrsaRoleProps extends KarpenterOptions, RoleOptions {
  /** The IAM OIDC provider of the cluster. One imported by its literal ARN keeps the trust policy visible to `cdk diff`. */
  readonly oidcProvider: IOIDCProviderRef;

  /**
   * The namespace of Karpenter's service account.
   *
   * @default - `kube-system` from Karpenter 0.33, `karpenter` before it, and both while `upgradingFrom` spans that release
   */
  readonly namespace?: string;

  /**
   * The name of Karpenter's service account.
   *
   * @default 'karpenter'
   */
  readonly serviceAccountName?: string;
}

/** Properties of `KarpenterRole`. */
export interface KarpenterRoleProps extends KarpenterOptions, RoleOptions {
  /**
   * Who may use the role, such as `Identity.podIdentity(cluster)`.
   *
   * Its usual service account is `karpenter`, in `kube-system` from Karpenter 0.33 and in `karpenter` before it.
   */
  readonly identity: Identity;
}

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

/** The role of Karpenter's controller, assumed through IRSA. It launches and terminates the nodes of one cluster. */
export class KarpenterIrsaRole extends KarpenterControllerRole {
  constructor(scope: Construct, id: string, props: KarpenterIrsaRoleProps) {
    super(scope, id, {
      construct: 'KarpenterIrsaRole',
      identity: Identity.irsa(props.oidcProvider, { namespace: props.namespace }),
      options: props,
      component: karpenter(props, props.serviceAccountName),
    }, props);
  }
}

/** The role of Karpenter's controller, with any identity. It launches and terminates the nodes of one cluster. */
export class KarpenterRole extends KarpenterControllerRole {
  constructor(scope: Construct, id: string, props: KarpenterRoleProps) {
    super(scope, id, { construct: 'KarpenterRole', identity: props.identity, options: props, component: karpenter(props) }, props);
  }
}

function karpenter(options: KarpenterOptions, serviceAccountName: string = 'karpenter'): ComponentDefinition {
  return (context) => {
    const releases = new Releases(context.inputs, options);
    return {
      permissions: karpenterPermissions(context, options, releases),
      workload: {
        namespace: releases.from('0.33') ? 'kube-system' : 'karpenter',
        formerNamespace: releases.from('0.33') && releases.before('0.33') ? 'karpenter' : undefined,
        serviceAccountNames: [context.inputs.text('serviceAccountName', serviceAccountName, FORMATS.serviceAccountName)],
      },
    };
  };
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
