import { declaredNameOf, namesDiffer } from './eks-cluster';
import type { BoundIdentity } from './identity';
import { Inputs } from '../permissions/inputs';
import { quote } from '../private/prop-error';

/** Warns if the pods that a role trusts are surely not in the cluster to which `clusterName` confines its permissions. */
export function warnOfWrongCluster(inputs: Inputs, { issuer, podIdentity }: BoundIdentity): void {
  const [clusterName] = inputs.valuesByProp.get('clusterName') ?? [];
  if (clusterName === undefined) {
    return;
  }
  inputs.warnIfForeign('identity (its OIDC issuer)', { region: issuer?.match(/^oidc[.-]eks\.([a-z0-9-]+)\./)?.[1] }, ['region']);
  if (podIdentity && namesDiffer(declaredNameOf(podIdentity.cluster), clusterName)) {
    inputs.warn(
      'identityOfAnotherCluster',
      'clusterName',
      `is ${quote(clusterName)}, but identity trusts the pods of cluster ${quote(declaredNameOf(podIdentity.cluster))}`,
      'They would get the other cluster\'s permissions, and not their own. Give both the same cluster.',
    );
  }
}
