import { IngressOptions } from './options';
import { allOf, condition } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { onlyRecords, onlyRecordTypes, readDomain, readZoneId, RECORD_NAMES, route53Arn } from '../../permissions/dns';
import { Environment } from '../../permissions/environment';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads, residual, unscopable } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { assumePrivateZoneRole } from '../dns';

/** The permissions of OpenShift's ingress operator. */
export function ingressPermissions(context: Context, options: IngressOptions): PermissionSet {
  const { env, inputs } = context;
  const clusterDomain = readDomain(inputs, 'clusterDomain', options.clusterDomain);
  const additionalDomains = inputs.list('additionalDomains', options.additionalDomains, (prop, domain) => readDomain(inputs, prop, domain));
  const zones = inputs.notEmpty('hostedZones', options.hostedZones, 'List the cluster\'s private and public zones, or leave it out.');
  const zoneIds = inputs.list('hostedZones', zones, (prop, zone) => readZoneId(inputs, prop, zone));

  return permissionSet(env, {
    policies: {
      DnsPolicy: [
        ...discover(env),
        writeRecords(env, zoneIds, clusterDomain, additionalDomains),
        ...assumePrivateZoneRole(context, options.privateZoneRole),
      ],
    },
  });
}

function discover(env: Environment): Grant[] {
  const readZoneTags = residual({
    actions: ['route53:ListTagsForResources'],
    resources: [route53Arn(env, 'hostedzone/*')],
    reason: 'The isolated partitions have no tagging API, so there the operator reads the tags of every zone.',
    risk: 'It can read the tags of every hosted zone.',
  });
  return [
    regionalReads(env, ['elasticloadbalancing:DescribeLoadBalancers'], 'An alias record needs the hosted zone of its load balancer.'),
    unscopable(['route53:ListHostedZones', 'tag:GetResources'], 'The operator finds its zones by their tags, and does not start unless both calls succeed.'),
    ...env.mayBeIn('aws-iso') || env.mayBeIn('aws-iso-b') ? [readZoneTags] : [],
  ];
}

function writeRecords(env: Environment, zoneIds: readonly string[], clusterDomain: string, additionalDomains: readonly string[]): Grant {
  // GovCloud has no alias records for load balancers.
  const types = env.mayBeIn('aws-us-gov') ? ['A', 'AAAA', 'CNAME'] : ['A', 'AAAA'];
  const statement = {
    actions: ['route53:ChangeResourceRecordSets'],
    resources: (zoneIds.length > 0 ? zoneIds : ['*']).map((id) => route53Arn(env, `hostedzone/${id}`)),
    conditions: allOf(
      onlyRecords([clusterDomain, ...additionalDomains].map((domain) => `*.${domain}`)),
      condition('ForAllValues:StringNotEquals', RECORD_NAMES, [`api.${clusterDomain}`, `api-int.${clusterDomain}`]),
      onlyRecordTypes(types),
    ),
    reason: 'Each IngressController and Gateway gets a record that points at its load balancer.',
    risk: 'Route 53 has no condition on a record\'s target, so it can point these names anywhere.',
    prop: 'hostedZones',
  };
  return zoneIds.length > 0 ? statement : bounded(statement);
}
