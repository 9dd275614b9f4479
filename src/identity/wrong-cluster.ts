import { Token } from 'aws-cdk-lib';
import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import { clusterNamedBy, clusterResourceOf, declaredNameOf, namesDiffer } from './eks-cluster';
import type { BoundIdentity } from './identity';
import { Inputs } from '../permissions/inputs';
import { quote } from '../private/prop-error';

/** Warns if the pods that a role trusts are surely not in the cluster to which `clusterName` confines its permissions. */
export function warnOfWrongCluster(inputs: Inputs, { issuer, issuingCluster, podIdentity }: BoundIdentity): void {
  const [clusterName] = inputs.valuesByProp.get('clusterName') ?? [];
  if (clusterName === undefined) {
    return;
  }
  inputs.warnIfForeign('identity (its OIDC issuer)', { region: issuer?.match(/^oidc[.-]eks\.([a-z0-9-]+)\./)?.[1] }, ['region']);
  const trusted = podIdentity?.cluster ?? issuingCluster;
  if (trusted === undefined) {
    return;
  }
  const named = clusterNamedBy(clusterName);
  const areTwoResources = named !== undefined && (clusterResourceOf(trusted) ?? named) !== named;
  if (areTwoResources || namesDiffer(declaredNameOf(trusted), named?.name ?? clusterName)) {
    inputs.warn(
      'identityOfAnotherCluster',
      'clusterName',
      `is ${named ? labelOf(named) : quote(clusterName)}, but identity trusts the pods of cluster ${labelOf(trusted)}`,
      'They would get the other cluster\'s permissions, and not their own. Give both the same cluster.',
    );
  }
}

function labelOf(cluster: IClusterRef): string {
  const name = declaredNameOf(cluster);
  return Token.isUnresolved(name) ? cluster.node.path : quote(name);
}
