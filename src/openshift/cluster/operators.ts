import { CfnOutput } from 'aws-cdk-lib';
import { IGrantable, IRoleRef, UnknownPrincipal } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { OperatorCredentials, WebIdentity } from './operator-credentials';
import { OpenShiftOperatorRoles, OpenShiftOperators, OpenShiftOperatorUsers } from './operator-identities';
import { OpenShiftClusterIamProps, OpenShiftOperator } from './props';
import { contextOf } from '../../identity/component';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { CloudNetworkConfigRole, CloudNetworkConfigUser } from '../cloud-network-config/cloud-network-config';
import { CredentialOperatorRole, CredentialOperatorUser } from '../credential-operator/credential-operator';
import { EbsCsiOperatorRole, EbsCsiOperatorUser } from '../ebs-csi/ebs-csi-operator';
import { ImageRegistryRole, ImageRegistryUser } from '../image-registry/image-registry';
import { IngressRole, IngressUser } from '../ingress/ingress';
import { MachineApiRole, MachineApiUser } from '../machine-api/machine-api';
import { OperatorRole, OperatorUser } from '../operator';

/** Where ccoctl writes the issuer. */
const AUTHENTICATION_FILE = 'cluster-authentication-02-config.yaml';

/** @internal */
export interface Wiring {
  readonly infrastructureId: string;
  readonly nodeRoles: IRoleRef[];
  readonly disabled: readonly OpenShiftOperator[];
  /** The name, path and boundary for the identity with this construct ID. */
  readonly principal: (id: string) => RoleOptions & UserOptions;
}

type Twin<Holder, Props> = new (scope: Construct, id: string, props: Props) => Holder;

/** @internal */
export interface Operators {
  readonly grantees: OpenShiftOperators;
  readonly roles?: OpenShiftOperatorRoles;
  readonly users?: OpenShiftOperatorUsers;
}

/** Creates every operator's identity, and an output for each file that the installer's `manifests` folder needs. */
export function createOperators(scope: Construct, props: OpenShiftClusterIamProps, wiring: Wiring): Operators {
  const { infrastructureId, nodeRoles, principal, disabled } = wiring;
  const { credentials, clusterDomain, privateZoneRole, volumeKeys, vpc, installer } = props;
  const webIdentity = bindWebIdentity(scope, credentials);
  const holders: Record<string, OperatorRole | OperatorUser> = {};

  function create<Options>(
    operator: OpenShiftOperator,
    Role: Twin<OperatorRole, NoInfer<Options> & { identity: Identity }>,
    User: Twin<OperatorUser, NoInfer<Options> & UserOptions>,
    options: Options,
  ): IGrantable {
    if (disabled.includes(operator)) {
      return new UnknownPrincipal({ resource: scope });
    }
    const id = operator[0].toUpperCase() + operator.slice(1);
    if (!webIdentity) {
      const user = new User(scope, id, { ...options, ...principal(id), accessKey: credentials._accessKey });
      new CfnOutput(scope, `${id}SecretCommand`, { description: `Prints manifests/${user.secretFileName}`, value: user.secretCommand! });
      return holders[operator] = user;
    }
    const role = new Role(scope, id, { ...options, ...principal(id), identity: Identity.irsa(webIdentity.provider) });
    role.role.node.addDependency(...webIdentity.resource ? [webIdentity.resource] : []);
    outputManifest(scope, `${id}Secret`, role.secretFileName, role.secretManifest);
    return holders[operator] = role;
  }

  const grantees = {
    imageRegistry: create(OpenShiftOperator.IMAGE_REGISTRY, ImageRegistryRole, ImageRegistryUser, { ...props.imageRegistry, infrastructureId }),
    machineApi: create(OpenShiftOperator.MACHINE_API, MachineApiRole, MachineApiUser, {
      ...props.machineApi,
      infrastructureId,
      nodeRoles,
      // It replaces the control-plane machines that the installer launched, with the same keys and groups.
      volumeKeys: union(props.machineApi?.volumeKeys ?? volumeKeys, installer?.volumeKeys ?? volumeKeys),
      securityGroups: union(props.machineApi?.securityGroups, installer?.securityGroups),
    }),
    ingress: create(OpenShiftOperator.INGRESS, IngressRole, IngressUser, { ...props.ingress, clusterDomain, privateZoneRole }),
    ebsCsi: create(OpenShiftOperator.EBS_CSI, EbsCsiOperatorRole, EbsCsiOperatorUser, {
      ...props.ebsCsi, infrastructureId, volumeKeys: props.ebsCsi?.volumeKeys ?? volumeKeys,
    }),
    cloudNetworkConfig: create(OpenShiftOperator.CLOUD_NETWORK_CONFIG, CloudNetworkConfigRole, CloudNetworkConfigUser, { vpc }),
    credentialOperator: create(OpenShiftOperator.CREDENTIAL_OPERATOR, CredentialOperatorRole, CredentialOperatorUser, { infrastructureId }),
  };
  return webIdentity ? { grantees, roles: holders } : { grantees, users: holders };
}

/** Both lists as one. Anything but a list stays as it is, for the construct that takes it to reject. */
function union<Item>(first: Item[] | undefined, second: Item[] | undefined): Item[] | undefined {
  return Array.isArray(first) && Array.isArray(second) ? [...first, ...second] : first ?? second;
}

/** In STS mode, finds the provider, and tells the cluster to issue its tokens in that provider's name. */
function bindWebIdentity(scope: Construct, credentials: OperatorCredentials): WebIdentity | undefined {
  const webIdentity = credentials._webIdentity?.(scope, contextOf(scope));
  if (webIdentity) {
    outputManifest(scope, 'Authentication', AUTHENTICATION_FILE, JSON.stringify({
      apiVersion: 'config.openshift.io/v1',
      kind: 'Authentication',
      metadata: { name: 'cluster' },
      spec: { serviceAccountIssuer: webIdentity.issuerUrl },
    }));
  }
  return webIdentity;
}

/** The description names the file, because an output's own name can hold no punctuation. */
function outputManifest(scope: Construct, id: string, fileName: string, content: string): void {
  new CfnOutput(scope, id, { description: `manifests/${fileName}`, value: content });
}
