import { Launch, LaunchData, launchDataIn, LaunchInputs } from './launch';
import { Parameters } from './parameters';
import { Facts } from '../facts/facts';
import { describeLaunchTemplate } from '../lookups';
import { Missing, NeededRequest, UNTOLD } from '../need';
import { ec2Arn, parameterArn, Place } from '../place';
import { createInEc2, passRoleIn, requestTags, useVolumeKey } from '../requests';

const [RUN_INSTANCES, CREATE_FLEET] = ['ec2:RunInstances', 'ec2:CreateFleet'];

/** The existing resources on which RunInstances is authorized. */
const INPUT_TYPES = [
  'image', 'subnet', 'security-group', 'network-interface', 'snapshot', 'key-pair', 'placement-group', 'capacity-reservation',
] as const;

const SSM_IMAGE = 'resolve:ssm:';

const UNTAGGED_SPOT_REQUEST: Missing = { what: 'whether EC2 checks a Spot request that the call does not tag. AWS\'s guide says that it does not' };

/** A launch's template, as far as it is known at a time. */
export interface FoundTemplate {
  readonly id?: string;
  readonly data?: LaunchData;
}

export function templateOf({ template }: Launch, place: Place, facts: Facts, time: number): FoundTemplate {
  const id = template?.id ?? (template?.name === undefined ? undefined : facts.launchTemplates.idOf(place, template.name, time));
  return { id, data: id === undefined ? undefined : dataOf(id, template!.version, facts, time) };
}

function dataOf(id: string, version: string, facts: Facts, time: number): LaunchData | undefined {
  const found = facts.launchTemplates.version(id, version, time);
  const own = found && launchDataIn(new Parameters([found.data]), (tags) => tags);
  if (own === undefined || found?.sourceVersion === undefined) {
    return own;
  }
  // `$Latest` meant the version before this one.
  const source = Number(found.sourceVersion === '$Latest' ? found.version - 1 : found.sourceVersion);
  const base = source < found.version ? dataOf(id, String(source), facts, time) : undefined;
  return base && merged(base, own);
}

/** Every request of a launch, given what is known of its template. */
export function launchRequests(launch: Launch, found: FoundTemplate, place: Place): NeededRequest[] {
  const { kind, template } = launch;
  const isFleet = kind === 'fleet' || kind === 'fleetDryRun';
  const unseen = template && !found.data ? describeLaunchTemplate(place, template) : undefined;
  const whole = found.data ? merged(found.data, launch) : launch;
  const templateArns = template ? [ec2Arn(place, 'launch-template', found.id ?? `lt-${UNTOLD}`)] : [];
  const onTemplate = (action: string, context = {}): NeededRequest[] => (
    templateArns.map((resource) => ({ action, resource, context, missing: unseen }))
  );
  const creations = (action: string, types: string[]): NeededRequest[] => types.flatMap((type) => (
    createInEc2(action, ec2Arn(place, type, '*'), whole.tags[type])
      // A template that was not seen may add tags.
      .map((request) => (unseen && type !== 'fleet' ? { ...request, untoldKeys: ['aws:RequestTag/*'], missing: unseen } : request))
  ));

  const ofFleet = !isFleet ? [] : [
    ...creations(CREATE_FLEET, ['fleet', 'instance', 'volume']),
    // A dry run may name a template that does not exist, and is then judged by the tags in the request.
    ...onTemplate(CREATE_FLEET, kind === 'fleetDryRun' ? requestTags(launch.tags.fleet ?? {}) : {}),
    ...inputRequests(CREATE_FLEET, { image: launch.inputs.image, subnet: launch.inputs.subnet }, place),
  ];
  // The fleet's own record is judged on whatever this one leaves out.
  const made = createdTypes(whole, kind).filter((type) => kind !== 'inFleet' || type in whole.tags);
  const isUntaggedSpot = kind === 'plain' && isSpot(whole) && !made.includes('spot-instances-request');
  return kind === 'fleetDryRun' ? ofFleet : [
    ...ofFleet,
    ...creations(RUN_INSTANCES, made),
    ...isUntaggedSpot ? [{ action: RUN_INSTANCES, resource: ec2Arn(place, 'spot-instances-request', '*'), doubt: UNTAGGED_SPOT_REQUEST }] : [],
    ...onTemplate(RUN_INSTANCES).map((request) => ({ ...request, caveat: unseen })),
    ...inputRequests(RUN_INSTANCES, whole.inputs, place),
    ...unnamedInputs(whole.inputs, kind === 'plain' && !unseen, place),
    ...whole.inputs.profile?.slice(0, 1).map(passRoleIn) ?? [],
    // Auto Scaling uses the key as its own linked role.
    ...kind === 'test' ? [] : whole.inputs.key?.flatMap((key) => useVolumeKey(place, key)) ?? [],
  ];
}

/** What the call gives replaces what the template has, but block devices and tags add to the template's. */
function merged(template: LaunchData, call: LaunchData): LaunchData {
  const given = Object.entries(call.inputs).filter(([, values]) => values?.length);
  const both = (key: 'snapshot' | 'key'): string[] => [...template.inputs[key] ?? [], ...call.inputs[key] ?? []];
  const types = Object.keys({ ...template.tags, ...call.tags });
  return {
    inputs: { ...template.inputs, ...Object.fromEntries(given), snapshot: both('snapshot'), key: both('key') },
    tags: Object.fromEntries(types.map((type) => [type, { ...template.tags[type], ...call.tags[type] }])),
  };
}

function isSpot({ inputs }: LaunchData): boolean {
  return inputs.market?.includes('spot') ?? false;
}

function createdTypes(data: LaunchData, kind: Launch['kind']): string[] {
  const { inputs, tags } = data;
  return [
    'instance',
    'volume',
    ...inputs['network-interface'] && !inputs.subnet ? [] : ['network-interface'],
    ...(isSpot(data) || kind === 'inFleet') && 'spot-instances-request' in tags ? ['spot-instances-request'] : [],
  ];
}

function inputRequests(action: string, inputs: LaunchInputs, place: Place): NeededRequest[] {
  return INPUT_TYPES.flatMap((type) => (inputs[type] ?? []).flatMap((id): NeededRequest[] => {
    if (!id.startsWith(SSM_IMAGE)) {
      return [{ action, resource: ec2Arn(place, type, id) }];
    }
    return [
      { action, resource: ec2Arn(place, 'image', `ami-${UNTOLD}`), missing: { what: `the image behind ${id}` } },
      { action: 'ssm:GetParameters', resource: parameterArn(place, id.slice(SSM_IMAGE.length)) },
    ];
  }));
}

/** The groups that a launch gives by name, and what EC2 takes from the default VPC for a launch that gives none. */
function unnamedInputs(inputs: LaunchInputs, isComplete: boolean, place: Place): NeededRequest[] {
  const lacks = (type: 'subnet' | 'security-group'): boolean => isComplete && !inputs[type] && !inputs['network-interface'];
  const untold = (type: string, prefix: string): NeededRequest => (
    { action: RUN_INSTANCES, resource: ec2Arn(place, type, prefix + UNTOLD), missing: { what: `the ID of a ${type} that the launch used` } }
  );
  return [
    ...lacks('subnet') ? [untold('subnet', 'subnet-')] : [],
    ...inputs.groupName || lacks('security-group') ? [untold('security-group', 'sg-')] : [],
  ];
}
