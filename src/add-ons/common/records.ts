import type { IHostedZoneRef } from 'aws-cdk-lib/aws-route53';
import { requiredList } from './lists';
import { readDomain, readZoneId } from '../../permissions/dns';
import { Inputs } from '../../permissions/inputs';

/** Where a controller may write DNS records. */
export interface RecordScope {
  readonly zoneIds: readonly string[];
  readonly domains: readonly string[];
}

export function readRecordScope(inputs: Inputs, props: { readonly hostedZones: IHostedZoneRef[]; readonly domainNames: string[] }): RecordScope {
  return {
    zoneIds: requiredList(inputs, 'hostedZones', props.hostedZones, 'the zones that hold the records', (prop, zone) => readZoneId(inputs, prop, zone)),
    domains: requiredList(inputs, 'domainNames', props.domainNames, 'the domains of the cluster', (prop, name) => readDomain(inputs, prop, name)),
  };
}
