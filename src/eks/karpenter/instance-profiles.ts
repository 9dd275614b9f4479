import { KarpenterCluster, tagsEksName } from './cluster';
import { allOf, requestTag, resourceTag } from '../../permissions/conditions';
import { bounded, unscopable } from '../../permissions/recipes';
import { Grant, unlessGiven } from '../../permissions/statement';
import { clusterTag, OWNED } from '../../permissions/tags';

/** IAM is global, so this tag is all that tells our profiles from those of a namesake in another region. */
const REGION_TAG = 'topology.kubernetes.io/region';
const NODE_CLASS_TAG = 'karpenter.k8s.aws/ec2nodeclass';

/** From v0.32, Karpenter's own instance profiles, or when the user brings profiles, only the reads that it makes regardless. */
export function instanceProfiles(cluster: KarpenterCluster, usersOwn: boolean): Grant[] {
  const { env, name, releases } = cluster;
  if (!releases.from('0.32')) {
    return [];
  }
  // Before v1.7 profiles are at the root path, and later releases still clean those up.
  const atRoot = env.iam(`instance-profile/${name}_*`);
  const underPath = env.iam(`instance-profile/karpenter/${env.region}/${name}/*`);
  const profiles = releases.from('1.7') ? [atRoot, underPath] : [atRoot];

  const newTags = allOf(
    requestTag(clusterTag(name), OWNED),
    tagsEksName(cluster),
    requestTag(REGION_TAG, env.region),
    requestTag(NODE_CLASS_TAG),
  );
  const ours = allOf(resourceTag(clusterTag(name), OWNED), resourceTag(REGION_TAG, env.region), resourceTag(NODE_CLASS_TAG));
  const createReason = 'Karpenter makes a tagged instance profile for the role of each node class.';

  const writes = [
    ...releases.from('1.7') ? [
      bounded({ actions: ['iam:CreateInstanceProfile', 'iam:TagInstanceProfile'], resources: [underPath], conditions: newTags, reason: createReason }),
    ] : [],
    ...releases.before('1.7') ? [
      bounded({ actions: ['iam:CreateInstanceProfile'], resources: [atRoot], conditions: newTags, reason: createReason }),
      bounded({
        actions: ['iam:TagInstanceProfile'],
        // The prefix also fits a cluster called NAME_x. As in upstream's policy, a profile counts as tagged while it is being created.
        resources: [atRoot],
        conditions: allOf(newTags, ours),
        reason: 'AWS authorizes the tags of a new profile as a call of their own, and Karpenter 1.0 completes the tags of older ones.',
      }),
    ] : [],
    bounded({
      actions: ['iam:AddRoleToInstanceProfile', 'iam:DeleteInstanceProfile', 'iam:RemoveRoleFromInstanceProfile'],
      resources: profiles,
      conditions: ours,
      reason: 'Karpenter puts the node role into its own profiles, and removes a profile that no node class uses.',
    }),
  ];
  // From v1.7 the deletion of any node class looks for profiles to clean up, and hangs if it may not.
  const read = bounded({
    actions: ['iam:GetInstanceProfile'],
    resources: usersOwn ? [atRoot] : profiles,
    reason: 'Karpenter looks a profile up by name, even before it exists, when IAM can know neither its path nor its tags.',
  });
  return [
    ...unlessGiven('instanceProfiles', usersOwn, releases.from('1.7') ? writes : [read, ...writes]),
    ...releases.from('1.7') ? [read, unscopable(['iam:ListInstanceProfiles'], 'From v1.7, Karpenter lists profiles by path to find unused ones.')] : [],
  ];
}
