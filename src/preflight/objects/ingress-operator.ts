import { calls, undecided, whenSet } from './calls';
import { Controller, Scene } from './controller';
import { Field, KubernetesObject } from './field';
import { NeededRequest, UNTOLD } from '../need';
import { lastPartOf } from '../place';

const CONTROLLERS = 'ingresscontrollers.operator.openshift.io';
const DNS = 'dnses.config.openshift.io';
const CHANGE = 'route53:ChangeResourceRecordSets';

export const ingressOperator: Controller = {
  constructs: ['IngressRole', 'IngressUser'],
  readers: {
    [CONTROLLERS]: ingressController,
    [DNS]: (dns) => whenSet(privateZoneRole(dns), (role) => calls('sts', ['AssumeRole'], role.text()!)),
  },
};

function privateZoneRole(dns: KubernetesObject): Field {
  return dns.at('spec', 'platform', 'aws', 'privateZoneIAMRole');
}

function ingressController(object: KubernetesObject, scene: Scene): NeededRequest[] {
  // The operator fills in the status what the spec leaves to it.
  const setting = (...keys: string[]): string | undefined => object.text('spec', ...keys) ?? object.text('status', ...keys);
  if (setting('endpointPublishingStrategy', 'loadBalancer', 'dnsManagementPolicy') === 'Unmanaged'
    || (setting('endpointPublishingStrategy', 'type') ?? 'LoadBalancerService') !== 'LoadBalancerService') {
    return [];
  }
  const domain = setting('domain');
  if (domain === undefined) {
    return undecided(CHANGE, { what: `the domain of ${object.origin.what}`, command: `kubectl get ${CONTROLLERS} -A -o json` });
  }
  const context = {
    [`${CHANGE}NormalizedRecordNames`]: [`\\052.${domain.toLowerCase().replace(/\.$/, '')}`],
    [`${CHANGE}RecordTypes`]: [scene.place.partition === 'aws-us-gov' ? 'CNAME' : 'A'],
    [`${CHANGE}Actions`]: ['UPSERT'],
  };
  const configs = scene.objects.all(DNS);
  const zones = configs.flatMap((dns) => [dns.at('spec', 'publicZone'), ...privateZoneRole(dns).isSet ? [] : [dns.at('spec', 'privateZone')]]);
  const missing = configs.length === 0
    ? { what: 'the cluster\'s hosted zones', command: `kubectl get ${DNS} -o json` }
    : { what: 'which hosted zone has the tags in the DNS object', command: 'aws resourcegroupstaggingapi get-resources --resource-type-filters route53 --region us-east-1' };
  return (configs.length === 0 ? [UNTOLD] : zones.filter(({ isSet }) => isSet).flatMap((zone) => zoneIds(zone, scene)))
    .map((id) => ({ action: CHANGE, resource: `arn:${scene.place.partition}:route53:::hostedzone/${id}`, context, missing }));
}

function zoneIds(zone: Field, { inventory }: Scene): string[] {
  const id = zone.text('id');
  const wanted = Object.entries(zone.map('tags'));
  if (id !== undefined || wanted.length === 0) {
    return id === undefined ? [] : [lastPartOf(id)];
  }
  const found = inventory.all('hostedzone').filter(({ tags }) => wanted.every(([key, value]) => tags?.[key] === value));
  return found.length > 0 ? found.map((each) => lastPartOf(each.id)) : [UNTOLD];
}
