import type { IOIDCProviderRef } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { KarpenterControllerRole } from './controller-role';
import { KarpenterOptions } from './options';
import { karpenterPermissions } from './permissions';
import { Releases } from './releases';
import { ComponentDefinition } from '../../identity/component';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';
import { FORMATS } from '../../permissions/formats';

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
