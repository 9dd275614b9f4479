import { EKS_CLUSTER_NAME_TAG, KarpenterCluster, requestTagIfAny, tagsEksName } from './cluster';
import { LAUNCH } from './launch';
import { allOf, Conditions, onlyTagKeys, requestTag, resourceTag } from '../../permissions/conditions';
import { bounded, tagOnCreate } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { clusterTag, OWNED } from '../../permissions/tags';

/** Validation dry runs send this tag with an empty value, so only its presence may be tested. */
const NODE_POOL_TAG = 'karpenter.sh/nodepool';

/** From v0.32: creates launch templates and fleets, all tagged as this cluster's. */
export function launchForNodePools(cluster: KarpenterCluster): Grant[] {
  const { env, name, releases } = cluster;
  const tags = allOf(requestTag(clusterTag(name), OWNED), tagsEksName(cluster), requestTag(NODE_POOL_TAG));
  const templates = env.everyEc2('launch-template');
  const launched = env.everyEc2('fleet', 'instance', 'network-interface', 'spot-instances-request', 'volume');
  return [
    bounded({ actions: ['ec2:CreateLaunchTemplate'], resources: templates, conditions: tags, reason: 'Karpenter writes a launch template for each kind of node.' }),
    bounded({ actions: LAUNCH, resources: launched, conditions: tags, reason: 'Karpenter launches nodes through an instant fleet, and validates node classes with dry runs.' }),
    tagOnCreate({ actions: ['ec2:CreateLaunchTemplate', ...LAUNCH], resources: [...templates, ...launched], tags }),
    bounded({ actions: LAUNCH, resources: templates, conditions: madeByUs(cluster), reason: 'A launch uses one of Karpenter\'s own templates.' }),
    ...releases.between('1.3', '1.7') ? [bounded({
      actions: ['ec2:CreateFleet'],
      resources: templates,
      conditions: tags,
      reason: 'Karpenter 1.3 to 1.6 dry-run a fleet with a template that does not exist, and so has no tags.',
    })] : [],
  ];
}

/** From v0.32: tags and removes what it launched. */
export function manageNodePoolNodes(cluster: KarpenterCluster): Grant[] {
  const { env, name } = cluster;
  return [
    bounded({
      actions: ['ec2:CreateTags'],
      resources: env.everyEc2('instance'),
      conditions: allOf(
        madeByUs(cluster),
        onlyTagKeys([EKS_CLUSTER_NAME_TAG, 'karpenter.sh/nodeclaim', 'Name']),
        requestTagIfAny(EKS_CLUSTER_NAME_TAG, name),
      ),
      reason: 'Once a node has registered, Karpenter tags its instance with the names of the node and its claim.',
    }),
    bounded({
      actions: ['ec2:DeleteLaunchTemplate', 'ec2:TerminateInstances'],
      resources: env.everyEc2('instance', 'launch-template'),
      conditions: madeByUs(cluster),
      reason: 'Karpenter terminates its own nodes, and deletes its own expired templates.',
    }),
  ];
}

/**
 * This cluster's Karpenter made the resource. The cluster tag alone would match managed node groups too, and the EKS name tag would
 * miss nodes from before v1.0.
 */
function madeByUs({ name }: KarpenterCluster): Conditions {
  return allOf(resourceTag(clusterTag(name), OWNED), resourceTag(NODE_POOL_TAG));
}
