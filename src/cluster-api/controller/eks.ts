import { ownedByKubernetes, WorkloadCluster } from './cluster';
import { everyScalingGroup } from './machine-pools';
import { JOIN_SECURITY_GROUPS } from './machines';
import { autoscaling, eks } from '../../permissions/actions';
import { allOf, equals, requestTag } from '../../permissions/conditions';
import { bounded } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { clusterTag, OWNED } from '../../permissions/tags';

const NODE_GROUP_LINKED_ROLE = 'AWSServiceRoleForAmazonEKSNodegroup';

/** The controller reads the cluster before it exists, and creates it without its own tag, so the ARN confines these. */
export function eksControlPlane({ env, kubernetesName }: WorkloadCluster): Grant[] {
  return [
    bounded({
      actions: eks('CreateCluster'),
      resources: ['*'],
      conditions: allOf(requestTag(clusterTag(kubernetesName), OWNED), env.inRegion()),
      reason: 'The controller creates the EKS cluster, whose tags AWS then authorizes on the cluster\'s name.',
      risk: 'AWS does not authorize an EKS cluster\'s subnets or security groups, so it can name ones outside the cluster.',
    }),
    {
      // AWS's own policies scope CreateCluster by this ARN, and none by its tags. Whichever AWS goes by, one of the two statements holds.
      actions: eks(
        'CreateAccessEntry', 'CreateAddon', 'CreateCluster', 'DeleteCluster', 'DescribeCluster', 'ListAccessEntries', 'ListAddons',
        'ListIdentityProviderConfigs', 'TagResource', 'UpdateClusterConfig', 'UpdateClusterVersion',
      ),
      resources: [env.arn('eks', `cluster/${kubernetesName}`)],
      reason: 'The controller creates, configures, upgrades and deletes the cluster, and adds its add-ons and access entries.',
    },
    bounded({
      actions: eks(
        'AssociateAccessPolicy', 'DeleteAccessEntry', 'DeleteAddon', 'DescribeAccessEntry', 'DescribeAddon', 'DisassociateAccessPolicy',
        'ListAssociatedAccessPolicies', 'TagResource', 'UpdateAccessEntry', 'UpdateAddon',
      ),
      resources: ['access-entry', 'addon'].map((type) => env.arn('eks', `${type}/${kubernetesName}/*`)),
      reason: 'The controller keeps the cluster\'s add-ons and access entries current.',
      risk: 'It can make any principal an administrator of this cluster.',
    }),
    bounded({
      actions: ['ssm:GetParameter'],
      resources: [env.arn('ssm', 'parameter/aws/service/eks/optimized-ami/*', { account: '' })],
      reason: 'The controller looks up the EKS image for a Kubernetes version.',
    }),
    bounded({
      actions: JOIN_SECURITY_GROUPS,
      resources: env.everyEc2('security-group'),
      conditions: ownedByKubernetes(kubernetesName),
      reason: 'Machines join the security group that EKS creates for the cluster.',
    }),
  ];
}

export function passRolesToEks(roleArns: readonly string[]): Grant[] {
  return [
    {
      actions: ['iam:PassRole'],
      resources: roleArns,
      conditions: equals('iam:PassedToService', 'eks.amazonaws.com'),
      reason: 'Creating the cluster, a node group, an add-on or a nodes\' access entry hands its role to EKS.',
      risk: 'Whoever can create a node group or an add-on can run code with the permissions of its role.',
      prop: 'eksRoles',
    },
    {
      actions: ['iam:GetRole'],
      resources: roleArns,
      reason: 'The controller turns a role\'s name into its ARN, and maps the nodes\' roles into the cluster.',
      prop: 'eksRoles',
    },
  ];
}

export function eksNodeGroups({ env, kubernetesName }: WorkloadCluster, nodeRoleArns: readonly string[]): Grant[] {
  return [
    bounded({
      actions: eks('CreateNodegroup', 'DeleteNodegroup', 'DescribeNodegroup', 'TagResource', 'UntagResource', 'UpdateNodegroupConfig', 'UpdateNodegroupVersion'),
      // CreateNodegroup is authorized on the cluster that it adds to.
      resources: [env.arn('eks', `cluster/${kubernetesName}`), env.arn('eks', `nodegroup/${kubernetesName}/*`)],
      reason: 'A managed pool is a node group, which the controller scales, upgrades, tags and deletes.',
    }),
    bounded({
      actions: autoscaling('CreateOrUpdateTags', 'DeleteTags'),
      resources: [everyScalingGroup(env)],
      conditions: ownedByKubernetes(kubernetesName),
      reason: 'The controller copies a pool\'s additional tags to the Auto Scaling group that EKS creates.',
    }),
    { actions: ['iam:ListAttachedRolePolicies'], resources: nodeRoleArns, reason: 'EKS inspects a node group\'s role as the caller.' },
    {
      actions: ['iam:GetRole'],
      // Until the role exists, IAM knows no path for it.
      resources: [`aws-service-role/eks-nodegroup.amazonaws.com/${NODE_GROUP_LINKED_ROLE}`, NODE_GROUP_LINKED_ROLE].map((name) => env.iam(`role/${name}`)),
      reason: 'EKS checks, as the caller, whether its service-linked role for node groups exists.',
    },
  ];
}
