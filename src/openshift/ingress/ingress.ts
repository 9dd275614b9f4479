import { Construct } from 'constructs';
import { IngressOptions } from './options';
import { ingressPermissions } from './permissions';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { bind, OperatorDefinition, OperatorRole, OperatorUser } from '../operator';

const INGRESS: OperatorDefinition<IngressOptions> = {
  secret: { namespace: 'openshift-ingress-operator', name: 'cloud-credentials' },
  serviceAccountNames: ['ingress-operator'],
  permissions: ingressPermissions,
  leftOut: { 'route53:ListTagsForResources': 'The operator makes this call only in the isolated partitions, where it is granted.' },
};

/** Properties of `IngressUser`. */
export interface IngressUserProps extends IngressOptions, UserOptions {}

/** Properties of `IngressRole`. */
export interface IngressRoleProps extends IngressOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's ingress operator. It writes address records below one cluster's domain, but not the API's. */
export class IngressUser extends OperatorUser {
  constructor(scope: Construct, id: string, props: IngressUserProps) {
    super(scope, id, bind('IngressUser', INGRESS, props));
  }
}

/** The IAM role of OpenShift's ingress operator. It writes address records below one cluster's domain, but not the API's. */
export class IngressRole extends OperatorRole {
  constructor(scope: Construct, id: string, props: IngressRoleProps) {
    super(scope, id, bind('IngressRole', INGRESS, props));
  }
}
