import { calls, create, encryptVolume, everyNew, launchWith, ownedBy, resourceTags, undecided, useKeyOf, whenSet } from './calls';
import { Controller, Scene } from './controller';
import { Field, KubernetesObject } from './field';
import { launchInNetwork, launchWithEach, select, Selector, tagFilters } from './selectors';
import { NeededRequest, UNTOLD } from '../need';
import { iamArn, lastPartOf, parameterArn } from '../place';
import { passRole, passRoleIn, requestTags, Tags } from '../requests';

const NODE_CLASS_TAG = 'karpenter.k8s.aws/ec2nodeclass';

export const karpenter: Controller = {
  constructs: ['KarpenterRole', 'KarpenterIrsaRole'],
  deployment: { image: 'karpenter/controller', label: 'karpenter', clusterSetting: 'CLUSTER_NAME' },
  // Karpenter calls its own profiles CLUSTER_HASH.
  clusterOf: (object) => (object.at('spec', 'role').isSet ? /^(.+)_\d+$/.exec(object.text('status', 'instanceProfile') ?? '')?.[1] : undefined),
  readers: {
    'ec2nodeclasses.karpenter.k8s.aws': (object, scene) => [
      ...launch(object, scene),
      ...nodeRole(object, scene),
      ...images(object, scene),
      ...launchInNetwork(scene, resolved(object, scene, 'subnet', 'subnet'), resolved(object, scene, 'securityGroup', 'security-group')),
      ...volumes(object, scene),
      ...whenSet(object.at('spec', 'capacityReservationSelectorTerms'), () => reservations(object, scene)),
      ...whenSet(object.at('spec', 'placementGroupSelector'), (selector) => placementGroup(selector, scene)),
    ],
    'awsnodetemplates.karpenter.k8s.aws': (object, scene) => [
      ...volumes(object, scene),
      ...whenSet(object.at('spec', 'instanceProfile'), (profile) => [passRoleIn(profile.text()!)]),
      ...undecided('ec2:RunInstances', { what: 'all that a node template launches with, which only a trail of its launches does' }),
    ],
  },
};

function tagsOf(nodeClass: KubernetesObject, cluster: string): Tags {
  return { ...nodeClass.map('spec', 'tags'), ...ownedBy(cluster), 'eks:eks-cluster-name': cluster, [NODE_CLASS_TAG]: nodeClass.name ?? '' };
}

function launch(nodeClass: KubernetesObject, scene: Scene): NeededRequest[] {
  const tags = (cluster: string): Tags => ({ ...tagsOf(nodeClass, cluster), 'karpenter.sh/nodepool': 'default' });
  const details = { advice: 'Give the construct the `clusterName` and the `version` that Karpenter runs with.', prop: 'clusterName' };
  return [
    ...create(scene, 'ec2:CreateLaunchTemplate', everyNew(scene, 'launch-template'), tags, details),
    ...create(scene, 'ec2:RunInstances', everyNew(scene, 'instance', 'volume', 'network-interface'), tags, details),
  ];
}

function nodeRole(nodeClass: KubernetesObject, scene: Scene): NeededRequest[] {
  const role = nodeClass.text('spec', 'role');
  if (role === undefined) {
    return whenSet(nodeClass.at('spec', 'instanceProfile'), (profile) => [passRoleIn(profile.text()!)]);
  }
  const { cluster = UNTOLD, place, identity } = scene;
  // From 1.7, profiles are under a path. The role's own statements show which releases it is for.
  const hasPath = identity.statements.some(({ resources }) => resources.some((arn) => arn.includes(':instance-profile/karpenter/')));
  const profile = iamArn(place, `instance-profile/${hasPath ? `karpenter/${place.region}/${cluster}/*/` : ''}${cluster}_*`);
  const context = requestTags({ ...tagsOf(nodeClass, cluster), 'topology.kubernetes.io/region': place.region });
  const createsProfiles = identity.statements.some(({ actions }) => actions.includes('iam:CreateInstanceProfile'));
  const details = createsProfiles ? {} : { prop: 'instanceProfiles', advice: 'Remove `instanceProfiles`, or give the node class an `instanceProfile` in place of its `role`.' };
  return [
    passRole({ kind: 'role', name: lastPartOf(role) }, 'ec2'),
    ...cluster === UNTOLD && createsProfiles ? [] : calls('iam', ['CreateInstanceProfile'], profile, { isNew: true, context, ...details }),
  ];
}

/** What the status shows that the selector terms found. Without a status, what they find in the inventories. */
function resolved(nodeClass: KubernetesObject, scene: Scene, field: string, type: string): string[] {
  const inStatus = nodeClass.items('status', `${field}s`).flatMap((each) => each.text('id') ?? []);
  const selectors = nodeClass.items('spec', `${field}SelectorTerms`).map(selectorIn);
  return select(scene, type, [...inStatus.map((id) => ({ id, filters: [] })), ...selectors.filter(({ id }) => inStatus.length === 0 || id)]);
}

function selectorIn(term: Field): Selector {
  const others = [['group-name', term.text('name')], ['owner-id', term.text('ownerID')]];
  const filters = others.flatMap(([name, value]) => (value === undefined ? [] : [{ name: name!, values: [value] }]));
  return { id: term.text('id'), filters: [...tagFilters(term.map('tags')), ...filters] };
}

function images(nodeClass: KubernetesObject, scene: Scene): NeededRequest[] {
  const terms = nodeClass.items('spec', 'amiSelectorTerms');
  const inStatus = nodeClass.items('status', 'amis').flatMap((image) => image.text('id') ?? []);
  const areDescribed = inStatus.length > 0 && inStatus.every((id) => scene.facts.resources.descriptionOf(id).ownerId !== undefined);
  const launches = (term: Field | undefined): NeededRequest[] => {
    const owners = term ? ownersOf(term, scene) : ['amazon'];
    if (owners && !areDescribed) {
      return owners.flatMap((owner) => launchWith(scene, 'image', '*', { context: { 'ec2:Owner': owner } }));
    }
    const id = term?.text('id');
    return launchWithEach(scene, 'image', id ? [id] : inStatus.length > 0 ? inStatus : [UNTOLD]);
  };
  // With no terms, releases before 1.0 take AWS's own image.
  return [...terms.flatMap((term) => whenSet(term.at('ssmParameter'), (name) => calls('ssm', ['GetParameter'], parameterArn(scene.place, name.text()!)))),
    ...(terms.length > 0 ? terms : [undefined]).flatMap(launches)];
}

/** The `ec2:Owner` of whatever a term finds, where the term settles that. */
function ownersOf(term: Field, { place }: Scene): string[] | undefined {
  const owner = term.at('alias').isSet || /^\/aws\/service\/(eks|bottlerocket|ami-)/.test(term.text('ssmParameter') ?? '') ? 'amazon' : term.text('owner');
  // YAML drops an account ID's leading zeros.
  return owner === undefined ? undefined : [owner === 'self' ? place.account : owner.replace(/^\d+$/, (id) => id.padStart(12, '0'))];
}

function volumes(nodeClass: KubernetesObject, scene: Scene): NeededRequest[] {
  const disks = nodeClass.items('spec', 'blockDeviceMappings').map((mapping) => mapping.at('ebs'));
  // Karpenter's default volumes are encrypted.
  return disks.length === 0 ? encryptVolume(scene, undefined, 'true') : disks.flatMap((ebs) => [
    ...encryptVolume(scene, ebs.text('kmsKeyID'), ebs.text('encrypted')),
    ...whenSet(ebs.at('snapshotID'), (id) => [...launchWith(scene, 'snapshot', id.text()!), ...useKeyOf(scene, id.text()!)]),
  ]);
}

function reservations(nodeClass: KubernetesObject, scene: Scene): NeededRequest[] {
  nodeClass.items('status', 'capacityReservations').filter((each) => each.at('id').isSet)
    .forEach((each) => scene.facts.resources.see(each.text('id')!, { ownerId: each.text('ownerID') }));
  const terms = nodeClass.items('spec', 'capacityReservationSelectorTerms');
  // Whatever a single term finds has its tags.
  const proven = Object.entries(terms.length === 1 ? terms[0].map('tags') : {}).map(([key, value]) => [key, value.replace(/[*?]/g, UNTOLD)]);
  const ids = resolved(nodeClass, scene, 'capacityReservation', 'capacity-reservation');
  return [
    ...calls('ec2', ['DescribeCapacityReservations'], '*'),
    ...ids.flatMap((id) => launchWithEach(scene, 'capacity-reservation', [id],
      scene.facts.resources.descriptionOf(id).tags ? undefined : resourceTags(Object.fromEntries(proven)))),
  ];
}

function placementGroup(selector: Field, scene: Scene): NeededRequest[] {
  const id = selector.text('id');
  const name = selector.text('name') ?? (id && scene.facts.resources.descriptionOf(id).name);
  return [...calls('ec2', ['DescribePlacementGroups'], '*'), ...name ? launchWith(scene, 'placement-group', name) : launchWithEach(scene, 'placement-group', [UNTOLD])];
}
