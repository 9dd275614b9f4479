import { ClusterApiWorkloadCluster } from './options';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { quote } from '../../private/prop-error';
import { CONTROLLER_WORKLOAD } from '../workload';

const IDENTITY_NAME = {
  ...FORMATS.serviceAccountName,
  description: 'an object\'s name: up to 253 lower-case letters, digits, inner dots and inner dashes',
};

/** The `AWSClusterRoleIdentity` objects of one management cluster. */
export class RoleIdentities {
  private readonly byName = new Map<string, { readonly namespace: string; readonly roleArn: string }>();

  public add(inputs: Inputs, prop: string, cluster: ClusterApiWorkloadCluster): string {
    const name = inputs.text(`${prop}.identityName`, cluster?.identityName, IDENTITY_NAME);
    if (this.byName.has(name)) {
      inputs.fail(`${prop}.identityName`, `is ${quote(name)}, which another workload cluster has`, 'Give each a name of its own: identities have no namespace.');
    }
    this.byName.set(name, {
      namespace: inputs.text(`${prop}.namespace`, cluster.namespace, FORMATS.namespace),
      roleArn: inputs.roleArn(`${prop}.role`, cluster.role),
    });
    return name;
  }

  public get roleArns(): string[] {
    return [...new Set([...this.byName.values()].map(({ roleArn }) => roleArn))];
  }

  public get manifests(): Record<string, any>[] {
    return [...this.byName].map(([name, { namespace, roleArn }]) => ({
      apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2',
      kind: 'AWSClusterRoleIdentity',
      metadata: { name },
      spec: {
        roleARN: roleArn,
        sessionName: CONTROLLER_WORKLOAD.serviceAccountNames[0],
        allowedNamespaces: { list: [namespace] },
        // The webhook demands a source. The controller creates this one, which stands for its own credentials.
        sourceIdentityRef: { kind: 'AWSClusterControllerIdentity', name: 'default' },
      },
    }));
  }
}
