import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import { declaredNameOf, namesDiffer } from '../../identity/eks-cluster';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { quote } from '../../private/prop-error';

/** The name to write into policies: the user's literal if there is one, or else the cluster's own. */
export function clusterNameOf(inputs: Inputs, cluster: IClusterRef, clusterName: string | undefined): string {
  const own = inputs.eksClusterName('cluster', cluster);
  const name = inputs.optionalText('clusterName', clusterName, FORMATS.clusterName) ?? own;
  const actual = declaredNameOf(cluster);
  if (namesDiffer(name, actual)) {
    inputs.fail('clusterName', `is ${quote(name)}, but cluster is called ${quote(actual)}`, 'Correct clusterName, or remove it.');
  }
  return name;
}
