import { Call, tagSpecificationsIn } from './call';
import { Parameters } from './parameters';
import { Tags } from '../requests';

/** Where the parameters of RunInstances, a launch template or a fleet's overrides name each thing that a launch is authorized on. */
const PATHS = {
  'image': 'imageId|instancesSet.imageId',
  'subnet': 'subnetId|networkInterface.subnetId',
  'security-group': 'securityGroupId|groupSet.groupId|networkInterface.securityGroupId|networkInterface.groupSet.groupId|networkInterface.groups',
  'network-interface': 'networkInterface.networkInterfaceId',
  'snapshot': 'blockDeviceMapping.ebs.snapshotId',
  'key-pair': 'keyName|instancesSet.keyName',
  'placement-group': 'placement.groupName|placement.groupId|placementGroupName|placementGroupId|groupName',
  'capacity-reservation': 'capacityReservationSpecification.capacityReservationTarget.capacityReservationId'
    + '|capacityReservationSpecification.capacityReservationId|capacityReservationId',
  'groupName': 'securityGroup|groupSet.groupName',
  'key': 'blockDeviceMapping.ebs.kmsKeyId',
  'profile': 'iamInstanceProfile.arn|iamInstanceProfile.name|iamInstanceProfile',
  'market': 'instanceMarketOptions.marketType',
};

/** What a launch or a launch template names. Those keys that are types of EC2's resources hold IDs. */
export type LaunchInputs = { readonly [Key in keyof typeof PATHS]?: readonly string[] };

export interface LaunchData {
  readonly inputs: LaunchInputs;
  /** By the type of resource that gets them. */
  readonly tags: Readonly<Record<string, Tags>>;
}

/** A launch, before its template is looked up. */
export interface Launch extends LaunchData {
  /**
   * - `plain`: a call of RunInstances.
   * - `fleet`: a call of CreateFleet, which EC2 also judges as RunInstances. `fleetDryRun` is not.
   * - `inFleet`: the RunInstances that a fleet makes, whose record leaves out some of what the fleet's shows.
   * - `test`: the dry run by which Auto Scaling or EKS tries a template.
   */
  readonly kind: 'plain' | 'fleet' | 'fleetDryRun' | 'inFleet' | 'test';
  readonly template?: { readonly id?: string; readonly name?: string; readonly version: string };
}

export function launchDataIn(parameters: Parameters, keep: Call['keep']): LaunchData {
  const inputs = Object.entries(PATHS).map(([key, paths]) => [key, parameters.texts(paths)] as const).filter(([, values]) => values.length > 0);
  return { inputs: Object.fromEntries(inputs), tags: tagSpecificationsIn(parameters, keep) };
}

export function templateIn(specification: Parameters): Launch['template'] {
  const [id, name] = [specification.text('launchTemplateId|id'), specification.text('launchTemplateName|name')];
  return id === undefined && name === undefined ? undefined : { id, name, version: specification.text('version') ?? '$Default' };
}

export function runInstances({ request, response, event, keep }: Call): Launch[] {
  const { inputs, tags } = launchDataIn(request, keep);
  const template = templateIn(request.at('launchTemplate'));
  // The answer shows the subnet, the groups and the profile that EC2 picked, or found by name.
  const picked = launchDataIn(response.at('instancesSet'), keep).inputs;
  const groups = inputs['security-group'] ?? picked['security-group'];
  const network = { 'subnet': inputs.subnet ?? picked.subnet, 'security-group': groups, 'groupName': groups ? undefined : inputs.groupName };
  return [{
    kind: event.caller.invokedBy?.includes('fleet') ? 'inFleet' : 'plain',
    template,
    inputs: { profile: picked.profile, ...inputs, ...inputs['network-interface'] ? {} : network },
    tags,
  }];
}

export function createFleet({ request, isDryRun, keep, tagsByType: tags }: Call): Launch[] {
  const isSpot = request.text('targetCapacitySpecification.defaultTargetCapacityType') === 'spot'
    || Number(request.text('targetCapacitySpecification.spotTargetCapacity')) > 0;
  return request.each('launchTemplateConfigs').map((config) => ({
    kind: isDryRun ? 'fleetDryRun' : 'fleet',
    template: templateIn(config.at('launchTemplateSpecification')),
    inputs: { ...launchDataIn(config.at('overrides'), keep).inputs, market: isSpot ? ['spot'] : undefined },
    tags,
  }));
}

/** The launch by which a service tries each template that a call gives it. */
export function testLaunches(templates: readonly Parameters[], subnets: readonly string[]): Launch[] {
  return templates.map(templateIn).flatMap((template) => (template ? [{ kind: 'test', template, inputs: { subnet: subnets }, tags: {} }] : []));
}
