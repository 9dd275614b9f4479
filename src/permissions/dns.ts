import { Token } from 'aws-cdk-lib';
import type { IHostedZoneRef } from 'aws-cdk-lib/aws-route53';
import { condition, Conditions } from './conditions';
import { Environment } from './environment';
import { Format } from './formats';
import { Inputs } from './inputs';

export const RECORD_NAMES = 'route53:ChangeResourceRecordSetsNormalizedRecordNames';

const DOMAIN: Format = {
  description: 'a domain of two labels or more, such as prod.example.com, with no wildcard',
  pattern: /^[\w-]+(\.[\w-]+)+\.?$/,
  longest: 254,
};

const ZONE_ID: Format = { description: 'a hosted zone whose ID is like Z0123456789ABCDEFGHIJ', pattern: /^[A-Z0-9]+$/, longest: 32 };

/** A domain as Route 53 shows it to IAM: in lower case, with no final dot. */
export function readDomain(inputs: Inputs, prop: string, value: string): string {
  const domain = inputs.text(prop, value, DOMAIN).replace(/\.$/, '');
  // Lower-casing a token's marker would break it.
  return domain.split(/(\$\{.*?\})/).map((part) => Token.isUnresolved(part) ? part : part.toLowerCase()).join('');
}

export function readZoneId(inputs: Inputs, prop: string, zone: IHostedZoneRef): string {
  return inputs.text(prop, zone?.hostedZoneRef?.hostedZoneId, ZONE_ID);
}

export function route53Arn(env: Environment, resource: string): string {
  return env.arn('route53', resource, { region: '', account: '' });
}

/** Every record that the call changes has a name that matches one of these patterns. */
export function onlyRecords(patterns: readonly string[]): Conditions {
  return condition('ForAllValues:StringLike', RECORD_NAMES, patterns);
}

/** Every record that the call changes is of one of these types. */
export function onlyRecordTypes(types: readonly string[]): Conditions {
  return condition('ForAllValues:StringEquals', 'route53:ChangeResourceRecordSetsRecordTypes', types);
}
