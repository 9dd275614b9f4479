import { KarpenterCluster, requestTagIfAny } from './cluster';
import { LAUNCH } from './launch';
import { allOf, onlyTagKeys, requestTag, resourceTag } from '../../permissions/conditions';
import { bounded, createTagged } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { clusterTag, OWNED } from '../../permissions/tags';

const PROVISIONER_TAG = 'karpenter.sh/provisioner-name';
const MANAGED_BY_TAG = 'karpenter.sh/managed-by';
/** Before v0.28, a template names its cluster in this tag alone. */
const TEMPLATE_CLUSTER_TAG = 'karpenter.k8s.aws/cluster';

/** Up to v0.32: launches and removes the nodes of Provisioners, which node pools replaced. */
export function serveProvisioners(cluster: KarpenterCluster): Grant[] {
  return [...templates(cluster), ...launch(cluster), ...manageNodes(cluster)];
}

function templates({ env, name }: KarpenterCluster): Grant[] {
  const resources = env.everyEc2('launch-template');
  return [
    ...createTagged({
      actions: ['ec2:CreateLaunchTemplate'],
      resources,
      tags: allOf(requestTag(TEMPLATE_CLUSTER_TAG, name), requestTag(PROVISIONER_TAG)),
      reason: 'Karpenter writes a launch template for each kind of node that a Provisioner needs.',
    }),
    bounded({
      actions: [...LAUNCH, 'ec2:DeleteLaunchTemplate'],
      resources,
      conditions: allOf(resourceTag(TEMPLATE_CLUSTER_TAG, name), resourceTag(PROVISIONER_TAG)),
      reason: 'Karpenter launches from a Provisioner\'s templates, and deletes them when they expire.',
    }),
  ];
}

function launch({ env, name, releases }: KarpenterCluster): Grant[] {
  const bareInterfaces = releases.before('0.28');
  return [
    ...createTagged({
      actions: LAUNCH,
      resources: env.everyEc2('fleet', 'instance', 'volume', ...bareInterfaces ? [] : ['network-interface']),
      tags: allOf(requestTag(clusterTag(name), OWNED), requestTag(PROVISIONER_TAG), requestTagIfAny(MANAGED_BY_TAG, name)),
      reason: 'Karpenter launches a Provisioner\'s nodes through an instant fleet.',
    }),
    ...bareInterfaces ? createTagged({
      actions: LAUNCH,
      resources: env.everyEc2('network-interface'),
      tags: requestTag(PROVISIONER_TAG),
      reason: 'Before v0.28, a node\'s network interface gets no cluster tag.',
    }) : [],
  ];
}

function manageNodes({ env, name, releases }: KarpenterCluster): Grant[] {
  const resources = env.everyEc2('instance');
  const ours = allOf(resourceTag(clusterTag(name), OWNED), resourceTag(PROVISIONER_TAG));
  return [
    bounded({ actions: ['ec2:TerminateInstances'], resources, conditions: ours, reason: 'Karpenter terminates the nodes of its own Provisioners.' }),
    ...releases.from('0.28') ? [bounded({
      actions: ['ec2:CreateTags'],
      resources,
      conditions: allOf(ours, onlyTagKeys([clusterTag(name), MANAGED_BY_TAG, PROVISIONER_TAG]), requestTagIfAny(MANAGED_BY_TAG, name)),
      reason: 'Karpenter 0.28 to 0.32 mark the nodes that an earlier release launched as their own.',
    })] : [],
  ];
}
