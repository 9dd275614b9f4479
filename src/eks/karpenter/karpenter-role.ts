import type { IOIDCProviderRef } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { KarpenterOptions } from './options';
import { karpenterPermissions } from './permissions';
import { Releases } from './releases';
import { ComponentDefinition } from '../../identity/component';
import { ComponentRole } from '../../identity/component-role';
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
   * @default 'kube-system'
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
  /** Who may use the role, such as `Identity.podIdentity(cluster)`. Its usual service account is `karpenter` in `kube-system`. */
  readonly identity: Identity;
}

/** The role of Karpenter's controller, assumed through IRSA. It launches and terminates the nodes of one cluster. */
export class KarpenterIrsaRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: KarpenterIrsaRoleProps) {
    super(scope, id, {
      construct: 'KarpenterIrsaRole',
      identity: Identity.irsa(props.oidcProvider, { namespace: props.namespace }),
      options: props,
      component: karpenter(props, props.serviceAccountName),
    });
  }
}

/** The role of Karpenter's controller, with any identity. It launches and terminates the nodes of one cluster. */
export class KarpenterRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: KarpenterRoleProps) {
    super(scope, id, { construct: 'KarpenterRole', identity: props.identity, options: props, component: karpenter(props) });
  }
}

function karpenter(options: KarpenterOptions, serviceAccountName: string = 'karpenter'): ComponentDefinition {
  return (context) => ({
    permissions: karpenterPermissions(context, options, new Releases(context.inputs, options)),
    workload: {
      namespace: 'kube-system',
      serviceAccountNames: [context.inputs.text('serviceAccountName', serviceAccountName, FORMATS.serviceAccountName)],
    },
  });
}
