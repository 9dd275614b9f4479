import type { ITableRef } from 'aws-cdk-lib/aws-dynamodb';
import { ExternalDnsRoleProps } from './props';
import { dynamodb, route53 } from '../../permissions/actions';
import { allOf } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { onlyRecords, onlyRecordTypes, route53Arn } from '../../permissions/dns';
import { arnFormat, Format } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { unscopable } from '../../permissions/recipes';
import { Grant, whenGiven } from '../../permissions/statement';
import { quote } from '../../private/prop-error';
import { assumeRoles } from '../common/assumable-roles';
import { readRecordScope, RecordScope } from '../common/records';

const USUAL_TYPES = ['A', 'AAAA', 'CNAME'];
const SUPPORTED_TYPES = [...USUAL_TYPES, 'MX', 'NAPTR', 'NS', 'PTR', 'SRV', 'TXT'];
const TABLE_ARN: Format = arnFormat('dynamodb', 'table/', 'table', 320, ['account']);

/** What both the policy and the chart's values are made from. */
export interface ExternalDnsScope extends RecordScope {
  readonly recordTypes: readonly string[];
}

export function readExternalDnsScope(inputs: Inputs, props: ExternalDnsRoleProps): ExternalDnsScope {
  const types = inputs.notEmpty('recordTypes', props.recordTypes, 'List at least one type, or leave it out.') ?? USUAL_TYPES;
  return { ...readRecordScope(inputs, props), recordTypes: inputs.list('recordTypes', types, (prop, type) => readRecordType(inputs, prop, type)) };
}

/** The permissions of external-dns with the Route 53 provider. */
export function externalDnsPermissions(context: Context, props: ExternalDnsRoleProps): PermissionSet {
  const { env, inputs } = context;
  const scope = readExternalDnsScope(inputs, props);
  const zones = scope.zoneIds.map((id) => route53Arn(env, `hostedzone/${id}`));
  return permissionSet(env, {
    policies: {
      DnsPolicy: [
        unscopable(route53('ListHostedZones'), 'The controller lists every zone before it applies its filters.'),
        {
          actions: route53('ListResourceRecordSets', 'ListTagsForResources'),
          resources: zones,
          reason: 'Each sync reads all the records of a zone, and --aws-zone-tags reads its tags.',
          prop: 'hostedZones',
        },
        {
          actions: route53('ChangeResourceRecordSets'),
          resources: zones,
          // One call mixes all names and types, and one statement must allow the whole of it, so TXT cannot have names of its own.
          conditions: allOf(onlyRecords(recordNames(scope)), onlyRecordTypes([...new Set([...scope.recordTypes, 'TXT'])])),
          reason: 'The controller keeps a record for each host, and a TXT record that marks it as its own.',
          risk: 'It can point these names anywhere, and write the _acme-challenge records that obtain certificates for them.',
          prop: 'domainNames',
        },
        ...keepRegistry(inputs, props.registryTable),
        ...assumeRoles(context, props.assumableRoles, 'With --aws-assume-role, the controller reaches zones through another role.'),
      ],
    },
  });
}

function readRecordType(inputs: Inputs, prop: string, value: string): string {
  const type = typeof value === 'string' ? value.toUpperCase() : value;
  return SUPPORTED_TYPES.includes(type) ? type : inputs.fail(prop, `is ${quote(value)}`, `Give one of ${SUPPORTED_TYPES.join(', ')}.`);
}

/**
 * An ownership record puts the type and a hyphen before the first label, so the domain's own are its siblings. They are listed one by
 * one, because `*-D` would admit `team-D`. Up to 0.21, an A alias is owned through `cname-D`.
 */
function recordNames({ domains, recordTypes }: ExternalDnsScope): string[] {
  const owned = [...new Set([...recordTypes, 'CNAME'])].map((type) => type.toLowerCase());
  return domains.flatMap((domain) => [domain, `*.${domain}`, ...owned.map((type) => `${type}-${domain}`)]);
}

function keepRegistry(inputs: Inputs, table: ITableRef | undefined): Grant[] {
  const arns = table === undefined ? [] : [inputs.resource('registryTable', table, table?.tableRef?.tableArn, TABLE_ARN)];
  return whenGiven('registryTable', arns, (resources) => [{
    actions: dynamodb('DescribeTable', 'PartiQLDelete', 'PartiQLInsert', 'PartiQLUpdate', 'Scan'),
    resources,
    reason: 'With --registry=dynamodb, the controller notes in this table which records are its own.',
  }]);
}
