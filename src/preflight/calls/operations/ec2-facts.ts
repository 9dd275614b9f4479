// What EC2's answers show of the resources in them.
import { Facts } from '../../facts/facts';
import { Tags } from '../../requests';
import { Call } from '../call';
import { launchDataIn } from '../launch';
import { Parameters } from '../parameters';

export function showsInstances(call: Call, facts: Facts): void {
  const { request, response, keep } = call;
  const { tags, inputs } = launchDataIn(request, keep);
  // A template may add tags, and only the instance's are in the answer.
  const isWhole = request.at('launchTemplate').isEmpty && !call.isBlind && !call.isByService;
  for (const instance of response.each('instancesSet')) {
    const hasTags = !instance.at('tagSet').isEmpty;
    created(call, facts, instance.texts('instanceId'), hasTags ? keep(instance.tags('tagSet')) : tags.instance, hasTags || isWhole);
    showsInterface(instance, facts);
    instance.texts('iamInstanceProfile.arn').forEach((arn) => facts.roles.add(arn));
    for (const attached of instance.each('networkInterfaceSet')) {
      showsInterface(attached, facts);
      const made = attached.texts('networkInterfaceId').filter((id) => !inputs['network-interface']?.includes(id));
      created(call, facts, made, tags['network-interface'], isWhole);
    }
  }
  inputs.key?.forEach((key) => facts.keys.choose(key));
}

export function showsFleet(call: Call, facts: Facts): void {
  const { instance } = call.tagsByType;
  created(call, facts, call.response.texts('fleetInstanceSet.instanceIds|instances.instanceIds'), instance, false);
}

/** An interface or an instance is in one VPC with its subnet and its groups. */
export function showsInterface(described: Parameters, facts: Facts): void {
  const vpcId = described.text('vpcId');
  if (vpcId !== undefined) {
    described.texts('networkInterfaceId|subnetId|groupSet.groupId').forEach((id) => facts.resources.see(id, { vpcId }));
  }
}

export function showsAttachment(call: Call, facts: Facts): void {
  const [attachment, attached, instance] = ['response.attachmentId', 'networkInterfaceId', 'instanceId'].map((path) => call.text(path));
  if (attachment && attached && instance) {
    facts.associations.set(attachment, attached);
    facts.attachedTo.set(attachment, instance);
  }
}

export function showsVolume(call: Call, facts: Facts): void {
  const [id, keyId] = [call.text('response.volumeId'), call.text('kmsKeyId|response.kmsKeyId')];
  call.texts('kmsKeyId').forEach((key) => facts.keys.choose(key));
  if (id !== undefined && keyId !== undefined) {
    facts.resources.see(id, { keyId });
  }
}

/** Of CreateLaunchTemplate, CreateLaunchTemplateVersion and ModifyLaunchTemplate. */
export function showsTemplate(call: Call, facts: Facts): void {
  const { request, place, moment: { time } } = call;
  const template = call.response.at('launchTemplate|launchTemplateVersion');
  const id = template.text('launchTemplateId') ?? call.text('launchTemplateId');
  const isNew = call.action === 'ec2:CreateLaunchTemplate';
  const version = isNew ? '1' : template.text('versionNumber');
  const byDefault = isNew ? '1' : template.text('defaultVersionNumber');
  if (id !== undefined && version !== undefined && !call.isBlind) {
    const data = request.at('launchTemplateData');
    const name = call.text('launchTemplateName') ?? template.text('launchTemplateName');
    facts.launchTemplates.add({ id, name, version: Number(version), data: data.raw, sourceVersion: call.text('sourceVersion'), time, place });
    launchDataIn(data, call.keep).inputs.key?.forEach((key) => facts.keys.choose(key));
  }
  if (id !== undefined && byDefault !== undefined) {
    facts.launchTemplates.setDefault(id, Number(byDefault), time);
  }
}

function created({ moment }: Call, facts: Facts, ids: readonly string[], tags: Tags = {}, isWhole: boolean): void {
  ids.forEach((id) => facts.resources.changeTags(id, { ...moment, kind: 'create', tags, isWhole }));
}
