import { IDENTITY_WRITES } from './roles';
import { Action, isUnscopable, isWrite, ResourceType } from '../../../policy/actions/action-table';
import { reachesEvery } from '../../../policy/bounds';
import { hasWildcard } from '../../../policy/patterns';
import { namesNoResource } from '../../../policy/resource-types';
import { memoize } from '../../../private/memoize';
import { describe, Judge, permitRule } from '../permit-rule';

/** A call that names one of these reads or exposes its data, even where the call's result is something else. */
const HOLDS_DATA = ['instance', 'snapshot', 'volume'];

/** These create something that has no ARN yet. Their resource types are optional inputs, so a call without one needs `*`. */
const READS_OPTIONAL_INPUT = [
  'b2bi:CreateCapability', 'bcm-pricing-calculator:CreateBillEstimate', 'bedrock:CreateDataAutomationProject', 'bedrock:CreateGuardrail',
  'iotmanagedintegrations:CreateManagedThing', 'iotwireless:CreateWirelessDevice', 'iotwireless:StartSingleWirelessDeviceImportTask',
  'mediaconvert:CreateJob', 'mediaconvert:CreateJobTemplate', 'network-security-manager:CreatePolicy', 'polly:StartSpeechSynthesisTask',
  'rekognition:StartMediaAnalysisJob', 'timestream-influxdb:CreateDbCluster', 'timestream-influxdb:CreateDbInstance', 'transfer:CreateConnector',
  'translate:StartTextTranslationJob',
];

export const writesEverything: Judge = (permit, holder) => {
  const { statement: allow } = permit;
  if (!allow.resources.some((entry) => hasWildcard(entry) || namesNoResource(entry))) {
    return [];
  }
  for (const action of permit.actions.filter(isScopableWrite)) {
    const types = writtenTypes(action).filter((type) => reachesEvery(holder, { allow, action, type }));
    if (types.length > 0) {
      return [{
        message: `${describe(permit, action)} is allowed on every ${types.length === 1 ? types[0].name : 'resource'}, and no condition bounds it. `
          + 'Name the resources or a prefix, or add a StringEquals condition on a tag.',
      }];
    }
  }
  return [];
};

export const unboundedWrite = permitRule({
  name: 'UnboundedWrite',
  summary: 'A principal may change every resource of a type.',
  explanation: 'A condition bounds a write only if every request must have its key, and the key tells resources apart. '
    + '…IfExists, a negated operator and a bare ForAllValues also hold without the key; the region and the account fit every resource.',
}, writesEverything);

/**
 * EC2 authorizes a call on every resource that it names, so a launch needs `image/*` and `subnet/*` although it changes neither.
 * Such a grant does nothing without one on what the call creates or changes, and that is where the bound belongs.
 */
const writtenTypes = memoize((action: Action): ResourceType[] => {
  const required = action.resourceTypes.filter((type) => type.isRequired);
  if (action.service !== 'ec2' || action.accessLevel === 'Tagging' || required.length === 0) {
    return action.resourceTypes;
  }
  const created = required.filter(isCreated);
  const instance = created.filter((type) => type.name === 'instance');
  if (instance.length > 0) {
    return instance;
  }
  const subjects = created.length > 0 ? created : required.filter((type) => required.length === 1 || type.name !== 'security-group-rule');
  return [...subjects, ...action.resourceTypes.filter((type) => HOLDS_DATA.includes(type.name) && !isCreated(type))];
});

/** AWS's data calls a few listings writes. */
function isScopableWrite(action: Action): boolean {
  return isWrite(action) && !/:(List|Describe)[A-Z]/.test(action.name) && !isUnscopable(action)
    && !IDENTITY_WRITES.has(action.name) && !READS_OPTIONAL_INPUT.includes(action.name);
}

function isCreated(type: ResourceType): boolean {
  return type.conditionKeys.includes('aws:RequestTag/*') && !type.conditionKeys.includes('aws:ResourceTag/*');
}
