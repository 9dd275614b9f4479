import { calls, create, doubted, encryptVolume, everyNew, existing, launchWith, ownedBy, readInRegion, whenSet } from './calls';
import { Controller, Scene } from './controller';
import { Field } from './field';
import { joinBalancer } from './load-balancers';
import { launchInNetwork, launchWithEach, select, selectorIn } from './selectors';
import { clusterTag, SHARED } from '../../permissions/tags';
import { NeededRequest, UNTOLD } from '../need';
import { passRoleIn, requestTags } from '../requests';

const INACTIVE = { what: 'whether this inactive set will be made active' };

export const machineApi: Controller = {
  constructs: ['MachineApiRole', 'MachineApiUser'],
  clusterOf: (object) => object.label('machine.openshift.io/cluster-api-cluster'),
  readers: {
    'machinesets.machine.openshift.io': (set, scene) => machine(set.at('spec', 'template'), scene),
    'controlplanemachinesets.machine.openshift.io': (set, scene) => doubted(
      machine(set.at('spec', 'template', 'machines_v1beta1_machine_openshift_io'), scene),
      set.text('spec', 'state') === 'Inactive' ? INACTIVE : undefined,
    ),
    'machines.machine.openshift.io': (object, scene) => {
      // A machine that has its instance launches nothing more.
      const id = object.text('status', 'providerStatus', 'instanceId');
      return id === undefined ? machine(object, scene) : [...calls('ec2', ['TerminateInstances'], existing(scene, id)), ...join(providerSpec(object), scene)];
    },
  },
};

/** The parts of a launch that the machine API and Cluster API spell alike. */
export function placement(spec: Field, scene: Scene): NeededRequest[] {
  const isSpot = spec.at('spotMarketOptions').isSet || spec.text('marketType') === 'Spot';
  return [
    ...isSpot ? launchWith(scene, 'spot-instances-request', '*') : [],
    ...whenSet(spec.at('capacityReservationId'), (id) => launchWithEach(scene, 'capacity-reservation', [id.text()!])),
    ...whenSet(spec.at('placementGroupName'), (name) => launchWith(scene, 'placement-group', name.text()!)),
    ...launchWithEach(scene, 'image', [spec.text('ami', 'id') ?? UNTOLD]),
  ];
}

function providerSpec(template: Field): Field {
  return template.at('spec', 'providerSpec', 'value');
}

function machine(template: Field, scene: Scene): NeededRequest[] {
  const spec = providerSpec(template);
  const disks = spec.items('blockDevices').map((device) => device.at('ebs'));
  const tags = Object.fromEntries(spec.items('tags').map((tag) => [tag.text('name'), tag.text('value') ?? '']));
  const advice = 'Give the construct the cluster\'s infrastructure ID, which is in the label machine.openshift.io/cluster-api-cluster.';
  return [
    ...create(scene, 'ec2:RunInstances', everyNew(scene, 'instance', 'volume'), (cluster) => ({ ...tags, ...ownedBy(cluster) }), { advice, prop: 'infrastructureId' }),
    ...readInRegion(scene, spec.text('placement', 'region')),
    ...whenSet(spec.at('iamInstanceProfile', 'id'), (profile) => [passRoleIn(profile.text()!)]),
    ...launchInNetwork(scene, select(scene, 'subnet', [selectorIn(spec.at('subnet'))]), select(scene, 'security-group', spec.items('securityGroups').map(selectorIn))),
    ...disks.flatMap((ebs) => encryptVolume(scene, ebs.text('kmsKey', 'id') ?? ebs.text('kmsKey', 'arn'), ebs.text('encrypted'))),
    ...placement(spec, scene),
    ...whenSet(spec.at('placement', 'host', 'dedicatedHost'), (host) => dedicatedHost(host, scene)),
    ...join(spec, scene),
  ];
}

function join(spec: Field, scene: Scene): NeededRequest[] {
  return spec.items('loadBalancers').flatMap((balancer) => joinBalancer(scene, balancer.text('name') ?? '', balancer.text('type') === 'classic'));
}

function dedicatedHost(host: Field, scene: Scene): NeededRequest[] {
  const { cluster = UNTOLD } = scene;
  const id = host.text('id');
  return id === undefined
    ? create({ ...scene, cluster }, 'ec2:AllocateHosts', everyNew(scene, 'dedicated-host'), ownedBy)
    : calls('ec2', ['CreateTags'], existing(scene, id, 'dedicated-host'), { context: requestTags({ [clusterTag(cluster)]: SHARED }) });
}
