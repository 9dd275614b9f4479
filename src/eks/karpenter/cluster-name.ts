import { aws_eks, Token } from 'aws-cdk-lib';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { quote } from '../../private/prop-error';

/** The name to write into policies: the user's literal if there is one, or else the cluster's own. */
export function clusterNameOf(inputs: Inputs, cluster: aws_eks.IClusterRef, clusterName: string | undefined): string {
  const own = inputs.text('cluster', cluster?.clusterRef?.clusterName, FORMATS.clusterName);
  const name = inputs.optionalText('clusterName', clusterName, FORMATS.clusterName) ?? own;
  if (name !== own && !Token.isUnresolved(name) && !Token.isUnresolved(own)) {
    inputs.fail('clusterName', `is ${quote(name)}, but cluster is called ${quote(own)}`, 'Remove clusterName.');
  }
  return name;
}
