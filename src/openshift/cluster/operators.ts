import { CfnOutput } from 'aws-cdk-lib';
import { IGrantable, IRoleRef } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { OperatorCredentials, WebIdentity } from './operator-credentials';
import { OpenShiftClusterIamProps, OpenShiftOperators } from './props';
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
  /** The name, path and boundary for the identity with this construct ID. */
  readonly principal: (id: string) => RoleOptions & UserOptions;
}

type Twin<Holder, Props> = new (scope: Construct, id: string, props: Props) => Holder;

/** Creates every operator's identity, and an output for each file that the installer's `manifests` folder needs. */
export function createOperators(scope: Construct, props: OpenShiftClusterIamProps, wiring: Wiring): OpenShiftOperators {
  const { infrastructureId, nodeRoles, principal } = wiring;
  const { credentials, clusterDomain, privateZoneRole, volumeKeys, vpc } = props;
  const webIdentity = bindWebIdentity(scope, credentials);

  function create<Options>(
    id: string,
    Role: Twin<OperatorRole, NoInfer<Options> & { identity: Identity }>,
    User: Twin<OperatorUser, NoInfer<Options> & UserOptions>,
    options: Options,
  ): IGrantable {
    if (!webIdentity) {
      const user = new User(scope, id, { ...options, ...principal(id), accessKey: credentials._accessKey });
      new CfnOutput(scope, `${id}SecretCommand`, { description: `Prints manifests/${user.secretFileName}`, value: user.secretCommand! });
      return user;
    }
    const role = new Role(scope, id, { ...options, ...principal(id), identity: Identity.irsa(webIdentity.provider) });
    role.role.node.addDependency(...webIdentity.resource ? [webIdentity.resource] : []);
    outputManifest(scope, `${id}Secret`, role.secretFileName, role.secretManifest);
    return role;
  }

  return {
    imageRegistry: create('ImageRegistry', ImageRegistryRole, ImageRegistryUser, { ...props.imageRegistry, infrastructureId }),
    machineApi: create('MachineApi', MachineApiRole, MachineApiUser, {
      ...props.machineApi, infrastructureId, nodeRoles, volumeKeys: props.machineApi?.volumeKeys ?? volumeKeys,
    }),
    ingress: create('Ingress', IngressRole, IngressUser, { ...props.ingress, clusterDomain, privateZoneRole }),
    ebsCsi: create('EbsCsi', EbsCsiOperatorRole, EbsCsiOperatorUser, { ...props.ebsCsi, infrastructureId, volumeKeys: props.ebsCsi?.volumeKeys ?? volumeKeys }),
    cloudNetworkConfig: create('CloudNetworkConfig', CloudNetworkConfigRole, CloudNetworkConfigUser, { vpc }),
    credentialOperator: create('CredentialOperator', CredentialOperatorRole, CredentialOperatorUser, { infrastructureId }),
  };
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
