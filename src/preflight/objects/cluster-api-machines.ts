import { calls, create, encryptVolume, everyNew, undecided, whenSet } from './calls';
import { Scene } from './controller';
import { Field, KubernetesObject } from './field';
import { placement } from './machine-api';
import { launchInNetwork, launchWithEach, select, selectorIn } from './selectors';
import { clusterApiTag, OWNED } from '../../permissions/tags';
import { NeededRequest, UNTOLD } from '../need';
import { arnIn } from '../place';
import { passRole, passRoleIn, requestTags, Tags } from '../requests';

export const NOT_COVERED = { advice: 'No prop allows this. Do without the feature, or add a statement of your own to the controller\'s role.' };

export function ownedByClusterApi(cluster: string): Tags {
  return { [clusterApiTag(cluster)]: OWNED };
}

/** The spec of an AWSMachine, or a pool's launch template. */
export function launch(spec: Field, scene: Scene): NeededRequest[] {
  const disks = [spec.at('rootVolume'), ...spec.items('nonRootVolumes')];
  const groups = [...spec.items('additionalSecurityGroups').map(selectorIn), ...Object.values(spec.map('securityGroupOverrides')).map((id) => ({ id, filters: [] }))];
  return [
    ...create(scene, 'ec2:RunInstances', everyNew(scene, 'instance', 'volume'), (cluster) => ({ ...spec.map('additionalTags'), ...ownedByClusterApi(cluster) })),
    ...whenSet(spec.at('iamInstanceProfile'), (profile) => [passRoleIn(profile.text()!)]),
    ...disks.flatMap((disk) => encryptVolume(scene, disk.text('encryptionKey'), disk.text('encrypted'))),
    ...launchInNetwork(scene, select(scene, 'subnet', [selectorIn(spec.at('subnet'))]), select(scene, 'security-group', groups)),
    ...placement(spec, scene),
    ...uncovered(spec, scene),
  ];
}

function uncovered(spec: Field, scene: Scene): NeededRequest[] {
  const [host, address] = everyNew(scene, 'dedicated-host', 'elastic-ip');
  const usesParameters = spec.text('cloudInit', 'secureSecretsBackend') === 'ssm-parameter-store';
  return [
    // A launch names the host, and AWS's reference lists no request on it.
    ...whenSet(spec.at('hostID'), () => undecided('ec2:RunInstances', { what: 'what AWS authorizes for a launch on a dedicated host, which the role does not cover' })),
    ...whenSet(spec.at('dynamicHostAllocation'), () => calls('ec2', ['AllocateHosts'], host, NOT_COVERED)),
    ...whenSet(spec.at('elasticIpPool'), () => calls('ec2', ['AssociateAddress'], address, NOT_COVERED)),
    ...launchWithEach(scene, 'network-interface', spec.texts('networkInterfaces')).map((request) => ({ ...request, ...NOT_COVERED })),
    ...usesParameters ? calls('ssm', ['PutParameter'], arnIn(scene.place, 'ssm', 'parameter/cluster.x-k8s.io/*'), NOT_COVERED) : [],
  ];
}

export function machinePool(pool: KubernetesObject, scene: Scene): NeededRequest[] {
  const group = arnIn(scene.place, 'autoscaling', `autoScalingGroup:*:autoScalingGroupName/${pool.name}`);
  return [
    ...calls('autoscaling', ['CreateAutoScalingGroup'], group, { isNew: true, context: requestTags(ownedByClusterApi(scene.cluster ?? UNTOLD)) }),
    ...launch(pool.at('spec', 'awsLaunchTemplate'), scene),
    ...pool.items('spec', 'lifecycleHooks').flatMap((hook) => whenSet(hook.at('roleARN'), (role) => [{ ...passRole(role.text()!, 'autoscaling'), ...NOT_COVERED }])),
  ];
}
