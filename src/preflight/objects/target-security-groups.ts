import { calls, doubted, existing, undecided } from './calls';
import { hasProp, Scene } from './controller';
import { InventoryIndex } from './inventory-index';
import { clusterTag } from '../../permissions/tags';
import { memoize } from '../../private/memoize';
import { unique } from '../../private/words';
import { Description } from '../facts/resources';
import { NeededRequest } from '../need';

export const POD_GROUPS = 'securitygrouppolicies.vpcresources.k8s.aws';

/** The load balancer controller puts the cluster's name in this tag on all that it makes. */
export const CONTROLLER_TAG = 'elbv2.k8s.aws/cluster';

const NODES = { what: 'which security groups the nodes have', command: 'aws ec2 describe-instances' };

/** Every Ingress and Service of a cluster has the same answer. */
const resultsFor = memoize((_: InventoryIndex) => new Map<string, NeededRequest[]>());

/**
 * Lets a load balancer's traffic through to its targets. No object names their security groups: on each network interface, the
 * controllers take the only group, or else the one with the cluster's tag.
 *
 * @param vpcId the targets' VPC, if an object names it
 */
export function openTargetSecurityGroups(scene: Scene, vpcId: string | undefined): NeededRequest[] {
  const known = resultsFor(scene.inventory);
  const key = JSON.stringify([scene.cluster, vpcId]);
  return (known.has(key) ? known : known.set(key, openGroups(scene, vpcId))).get(key)!;
}

function openGroups(scene: Scene, vpcId: string | undefined): NeededRequest[] {
  const { resources } = scene.facts;
  const hasClusterTag = ({ tags = {} }: Description): boolean => Object.hasOwn(tags, clusterTag(scene.cluster ?? ''));
  const open = (ids: readonly string[]): NeededRequest[] => unique(ids).flatMap((id) => calls('ec2', ['AuthorizeSecurityGroupIngress'], existing(scene, id)));
  const chosenOf = (ids: readonly string[]): readonly string[] => {
    const groups = ids.map((id) => ({ id, ...resources.descriptionOf(id) }));
    const tagged = groups.filter(hasClusterTag);
    return (groups.length === 1 ? groups : tagged.length > 0 ? tagged : groups.filter(({ tags }) => !tags)).map(({ id }) => id);
  };

  const ofPods = scene.objects.all(POD_GROUPS).flatMap((policy) => chosenOf(policy.texts('spec', 'securityGroups', 'groupIds')));
  const interfaces = scene.inventory.all('instance').filter(hasClusterTag).flatMap(({ uses = [] }) => uses);
  if (interfaces.length > 0) {
    return open([...ofPods, ...interfaces.flatMap((id) => chosenOf(resources.descriptionOf(id).uses ?? []))]);
  }

  // Without the nodes, any group of the VPC may be theirs, but for those that a controller made for its load balancers.
  const groups = scene.inventory.all('security-group');
  const isOurs = (group: Description): boolean => hasClusterTag(group)
    || (scene.cluster !== undefined && group.tags?.[CONTROLLER_TAG] === scene.cluster);
  const vpcIds = vpcId === undefined ? groups.filter(isOurs).map((group) => group.vpcId) : [vpcId];
  const candidates = groups.filter((group) => vpcIds.includes(group.vpcId) && group.tags?.[CONTROLLER_TAG] === undefined);
  if (candidates.length === 0) {
    return undecided('ec2:AuthorizeSecurityGroupIngress', { what: 'the security groups of the nodes', command: 'aws ec2 describe-security-groups' });
  }
  const isHopeless = scene.cluster !== undefined && !hasProp(scene, 'securityGroups') && !candidates.some(hasClusterTag);
  return [...open(ofPods), ...doubted(open(candidates.map(({ id }) => id)), isHopeless || candidates.length === 1 ? undefined : NODES)];
}
