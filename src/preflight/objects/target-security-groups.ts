import { calls, doubted, existing, undecided } from './calls';
import { hasProp, Scene } from './controller';
import { InventoryIndex, Listed } from './inventory-index';
import { albAnnotation, BINDINGS, INGRESSES, serviceAnnotation, SERVICES } from './load-balancer-objects';
import { clusterTag, OWNED } from '../../permissions/tags';
import { remembered } from '../../private/maps';
import { memoize } from '../../private/memoize';
import { unique } from '../../private/words';
import { Description } from '../facts/resources';
import { NeededRequest } from '../need';

export const POD_GROUPS = 'securitygrouppolicies.vpcresources.k8s.aws';

/** The load balancer controller puts the cluster's name in this tag on all that it makes. */
export const CONTROLLER_TAG = 'elbv2.k8s.aws/cluster';

const VPC_FLAG = 'aws-vpc-id';

const NODES = { what: 'which security groups the nodes have', command: 'aws ec2 describe-instances' };

/** Every Ingress and Service of a cluster has the same answer. */
const resultsFor = memoize((_: InventoryIndex) => new Map<string, NeededRequest[]>());

/**
 * Lets a load balancer's traffic through to its targets. No object names their security groups: on each network interface, the
 * controllers take the only group, or else the one with the cluster's tag.
 */
export function openTargetSecurityGroups(scene: Scene): NeededRequest[] {
  return remembered(resultsFor(scene.inventory), JSON.stringify([scene.cluster, scene.settings?.get(VPC_FLAG)]), () => openGroups(scene));
}

function openGroups(scene: Scene): NeededRequest[] {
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

  // Without the nodes, any group of the VPC may be theirs, but for those of load balancers and of other clusters.
  const groups = scene.inventory.all('security-group');
  const isOurs = (group: Description): boolean => hasClusterTag(group)
    || (scene.cluster !== undefined && group.tags?.[CONTROLLER_TAG] === scene.cluster);
  const vpcId = scene.settings?.get(VPC_FLAG) ?? scene.objects.all(BINDINGS).map((each) => each.text('spec', 'vpcID')).find(Boolean);
  const vpcIds = vpcId === undefined ? groups.filter(isOurs).map((group) => group.vpcId) : [vpcId];
  const frontends = frontendGroups(scene);
  const isOfOthers = ({ id, name, tags = {} }: Listed): boolean => CONTROLLER_TAG in tags
    || [id, name, tags.Name].some((each) => frontends.has(each))
    || (scene.cluster !== undefined && Object.entries(tags).some(([key, value]) => key.startsWith(clusterTag('')) && value === OWNED));
  const candidates = groups.filter((group) => vpcIds.includes(group.vpcId) && (hasClusterTag(group) || !isOfOthers(group)));
  if (candidates.length === 0) {
    return undecided('ec2:AuthorizeSecurityGroupIngress', { what: 'the security groups of the nodes', command: 'aws ec2 describe-security-groups' });
  }
  const isHopeless = scene.cluster !== undefined && !hasProp(scene, 'securityGroups') && !candidates.some(hasClusterTag);
  return [...open(ofPods), ...doubted(open(candidates.map(({ id }) => id)), isHopeless || candidates.length === 1 ? undefined : NODES)];
}

/** The IDs and names of the groups that annotations give to load balancers. */
function frontendGroups({ objects }: Scene): Set<string | undefined> {
  const lists = [
    ...objects.all(INGRESSES).map((ingress) => albAnnotation(ingress, 'security-groups').text()),
    ...objects.all(SERVICES).flatMap((service) => ['security-groups', 'extra-security-groups'].map((name) => serviceAnnotation(service, name))),
  ];
  return new Set(lists.flatMap((list) => list?.split(/\s*,\s*/) ?? []));
}
