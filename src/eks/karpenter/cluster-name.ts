import { aws_eks, Token } from 'aws-cdk-lib';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { quote } from '../../private/prop-error';

/** The name to write into policies: the user's literal if there is one, or else the cluster's own. */
export function clusterNameOf(inputs: Inputs, cluster: aws_eks.IClusterRef, clusterName: string | undefined): string {
  const own = inputs.text('cluster', cluster?.clusterRef?.clusterName, FORMATS.clusterName);
  const name = inputs.optionalText('clusterName', clusterName, FORMATS.clusterName) ?? own;
  const actual = declaredName(cluster) ?? own;
  if (name !== actual && !Token.isUnresolved(name) && !Token.isUnresolved(actual)) {
    inputs.fail('clusterName', `is ${quote(name)}, but cluster is called ${quote(actual)}`, 'Correct clusterName, or remove it.');
  }
  return name;
}

/** A cluster of this app hides its name behind a reference, but its resource still has the name that it was given. */
function declaredName(cluster: aws_eks.IClusterRef): string | undefined {
  const resource = cluster.node?.defaultChild ?? cluster;
  return aws_eks.CfnCluster.isCfnCluster(resource) ? resource.name : undefined;
}
