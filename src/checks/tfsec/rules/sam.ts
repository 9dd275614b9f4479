import { API_TLS_1_2_OR_LATER, NEWER_TLS_DIFFERENCE } from './api-gateway';
import { member } from '../../../private/json';
import { entries } from '../../../template/intrinsics';
import { readPolicyDocument } from '../../../template/policy-document';
import { CheckedResource } from '../checked-resource';
import { WILDCARD_DIFFERENCE, wildcardFaults } from '../policy-faults';
import { PolicyFault, TfsecRule } from '../tfsec-rule';

export const SAM_RULES: TfsecRule[] = [
  {
    id: 'aws-sam-enable-api-cache-encryption',
    avdId: 'AVD-AWS-0110',
    severity: 'MEDIUM',
    types: ['AWS::Serverless::Api'],
    problem: 'The API does not encrypt cached responses.',
    fix: 'Set CacheDataEncrypted: true in each of the methodSettings of the CfnApi.',
    fails: (api) => {
      const methods = api.get('MethodSettings').items;
      return methods.length === 0 || methods.some((method) => method.get('CacheDataEncrypted').isOff);
    },
  },
  {
    id: 'aws-sam-enable-api-tracing',
    avdId: 'AVD-AWS-0111',
    severity: 'LOW',
    types: ['AWS::Serverless::Api'],
    problem: 'The API is not traced with X-Ray.',
    fix: 'Set tracingEnabled: true on the CfnApi.',
    fails: (api) => api.get('TracingEnabled').isOff,
  },
  {
    id: 'aws-sam-api-use-secure-tls-policy',
    avdId: 'AVD-AWS-0112',
    severity: 'HIGH',
    types: ['AWS::Serverless::Api'],
    problem: 'The API has no domain that demands TLS 1.2.',
    fix: 'Set domain.securityPolicy to "TLS_1_2" on the CfnApi.',
    difference: NEWER_TLS_DIFFERENCE,
    fails: (api) => api.get('Domain.SecurityPolicy').differsFrom(API_TLS_1_2_OR_LATER),
  },
  {
    id: 'aws-sam-enable-api-access-logging',
    avdId: 'AVD-AWS-0113',
    severity: 'MEDIUM',
    types: ['AWS::Serverless::Api'],
    problem: 'The API keeps no access logs.',
    fix: 'Set accessLogSetting.destinationArn on the CfnApi.',
    fails: (api) => api.get('AccessLogSetting.DestinationArn').isMissing,
  },
  {
    id: 'aws-sam-no-function-policy-wildcards',
    avdId: 'AVD-AWS-0114',
    severity: 'HIGH',
    types: ['AWS::Serverless::Function'],
    problem: 'The function\'s policy allows a wildcard action, resource or principal.',
    fix: 'Name each action and resource in the policies of the CfnFunction.',
    difference: WILDCARD_DIFFERENCE,
    faultsIn: policyWildcards,
  },
  {
    id: 'aws-sam-enable-http-api-access-logging',
    avdId: 'AVD-AWS-0116',
    severity: 'MEDIUM',
    types: ['AWS::Serverless::HttpApi'],
    problem: 'The API keeps no access logs.',
    fix: 'Override AccessLogSettings.DestinationArn on the CfnHttpApi with addPropertyOverride().',
    fails: (api) => api.get('AccessLogSettings.DestinationArn').isMissing,
  },
  {
    id: 'aws-sam-enable-state-machine-tracing',
    avdId: 'AVD-AWS-0117',
    severity: 'LOW',
    types: ['AWS::Serverless::StateMachine'],
    problem: 'The state machine is not traced with X-Ray.',
    fix: 'Set tracing: { enabled: true } on the CfnStateMachine.',
    fails: (machine) => machine.get('Tracing.Enabled').isOff,
  },
  {
    id: 'aws-sam-enable-state-machine-logging',
    avdId: 'AVD-AWS-0119',
    severity: 'LOW',
    types: ['AWS::Serverless::StateMachine'],
    problem: 'The state machine keeps no logs.',
    fix: 'Set logging.level on the CfnStateMachine to something other than "OFF".',
    fails: (machine) => machine.get('Logging.Level').or('OFF').is('OFF'),
  },
  {
    id: 'aws-sam-no-state-machine-policy-wildcards',
    avdId: 'AVD-AWS-0120',
    severity: 'HIGH',
    types: ['AWS::Serverless::StateMachine'],
    problem: 'The state machine\'s policy allows a wildcard action, resource or principal.',
    fix: 'Name each action and resource in the policies of the CfnStateMachine.',
    difference: WILDCARD_DIFFERENCE,
    faultsIn: policyWildcards,
  },
  {
    id: 'aws-sam-enable-table-encryption',
    avdId: 'AVD-AWS-0121',
    severity: 'HIGH',
    types: ['AWS::Serverless::SimpleTable'],
    problem: 'The table sets no encryption.',
    fix: 'Set sseSpecification: { sseEnabled: true } on the CfnSimpleTable.',
    fails: (table) => table.get('SSESpecification.SSEEnabled').isOff,
  },
  {
    id: 'aws-sam-enable-function-tracing',
    avdId: 'AVD-AWS-0125',
    severity: 'LOW',
    types: ['AWS::Serverless::Function'],
    problem: 'The function is not traced with X-Ray.',
    fix: 'Set tracing to "Active" on the CfnFunction.',
    fails: (handler) => handler.get('Tracing').isNot('Active'),
  },
];

/** SAM's `Policies` mixes documents with the names of managed policies and with policy templates. */
function policyWildcards({ properties, source }: CheckedResource): PolicyFault[] {
  const { template } = source.stack;
  return entries(properties.get('Policies').raw, template.json)
    .filter((policy) => member(policy, 'Statement') !== undefined)
    .flatMap((policy) => wildcardFaults(readPolicyDocument(policy, template.json)));
}
