import { aws_eks } from 'aws-cdk-lib';
import { ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { clusterNameOf } from './cluster-name';
import { nodePermissions } from './node-permissions';
import { KarpenterNodeRoleProps } from './node-props';
import { ComponentRole } from '../../identity/component-role';
import { Identity } from '../../identity/identity';
import { Inputs } from '../../permissions/inputs';

/** The role of the nodes that Karpenter launches, with the access entry that lets them join the cluster. */
export class KarpenterNodeRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: KarpenterNodeRoleProps) {
    super(scope, id, {
      construct: 'KarpenterNodeRole',
      identity: props.createInstanceProfile ? Identity.ec2() : Identity.assumedBy(new ServicePrincipal('ec2.amazonaws.com')),
      options: props,
      component: (context) => ({ permissions: nodePermissions(context, clusterNameOf(context.inputs, props.cluster, props.clusterName), props) }),
    });
    const inputs = new Inputs(this);
    inputs.flag('createInstanceProfile', props.createInstanceProfile);
    const type = inputs.flag('windows', props.windows) ? 'EC2_WINDOWS' : 'EC2_LINUX';
    if (!inputs.flag('createAccessEntry', props.createAccessEntry, true)) {
      return;
    }
    if (readsOnlyAwsAuth(props.cluster)) {
      inputs.fail(
        'cluster',
        'has the authentication mode CONFIG_MAP, which allows no access entry',
        'Set its authenticationMode to API_AND_CONFIG_MAP, or use a KarpenterNodeRole with createAccessEntry: false and map that role in aws-auth.',
      );
    }
    new aws_eks.CfnAccessEntry(this, 'AccessEntry', { clusterName: props.cluster.clusterRef.clusterName, principalArn: this.role.roleArn, type });
  }
}

/** Only a `Cluster` of `aws-eks` has a mode, and that one is its default. */
function readsOnlyAwsAuth(cluster: aws_eks.IClusterRef): boolean {
  return 'authenticationMode' in cluster && ((cluster as aws_eks.Cluster).authenticationMode ?? 'CONFIG_MAP') === 'CONFIG_MAP';
}
