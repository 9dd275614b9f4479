import { calls, elbArn, whenSet } from './calls';
import { Scene } from './controller';
import { Field, KubernetesObject } from './field';
import { albAnnotation, SERVICES } from './load-balancer-objects';
import { NeededRequest, UNTOLD } from '../need';
import { arnIn } from '../place';

const NO_PROP = 'No prop allows this. Add a statement of your own to the role';

/** Shield has one endpoint. */
const SHIELD_REGION = { 'aws:RequestedRegion': 'us-east-1' };

/**
 * What an Ingress asks of WAF, Shield, Cognito and ACM.
 *
 * @param parameters the IngressClassParams of its class
 */
export function protections(ingress: KubernetesObject, parameters: readonly KubernetesObject[], scene: Scene): NeededRequest[] {
  const ifEnabled = (feature: string, requests: NeededRequest[]): NeededRequest[] => (scene.settings?.get(`enable-${feature}`) === 'false' ? [] : requests);
  const classic = albAnnotation(ingress, 'waf-acl-id').text() ?? albAnnotation(ingress, 'web-acl-id').text();
  return [
    ...ifEnabled('wafv2', firewall(ingress, parameters, scene)),
    ...ifEnabled('waf', classic === undefined ? [] : classicFirewall(classic, scene)),
    ...ifEnabled('shield', whenSet(albAnnotation(ingress, 'shield-advanced-protection'), (setting) => shield(setting.text()!, scene))),
    ...userPools(ingress, scene),
    ...albAnnotation(ingress, 'create-acm-cert').text() === 'true' ? calls('acm', ['RequestCertificate'], '*', {
      advice: `${NO_PROP} for ACM and Route 53, or name an existing certificate in the certificate-arn annotation.`,
    }) : [],
  ];
}

function firewall(ingress: KubernetesObject, parameters: readonly KubernetesObject[], scene: Scene): NeededRequest[] {
  // The class's parameters beat the annotations.
  const choices = parameters.map((each) => [each.text('spec', 'wafv2AclArn'), each.text('spec', 'wafv2AclName')]).filter((pair) => pair.some(Boolean));
  const annotated = [albAnnotation(ingress, 'wafv2-acl-arn').text(), albAnnotation(ingress, 'wafv2-acl-name').text()];
  return (choices.length > 0 ? choices : [annotated]).flat().flatMap((acl) => (acl === undefined ? [] : [
    ...calls('wafv2', ['GetWebACLForResource'], elbArn(scene, 'loadbalancer/app/*')),
    ...acl === 'none' ? [] : acl.startsWith('arn:') ? calls('wafv2', ['AssociateWebACL'], acl) : associateByName(acl, scene),
  ]));
}

function associateByName(name: string, scene: Scene): NeededRequest[] {
  const prefix = arnIn(scene.place, 'wafv2', `regional/webacl/${name}/`);
  // A name is unique in its region, so an ARN with that name in the role's own statements is this web ACL.
  const known = [...scene.inventory.all('webacl').map(({ id }) => id), ...scene.identity.statements.flatMap(({ resources }) => resources)];
  const arn = known.find((each) => each.startsWith(prefix) && /^[\w-]+$/.test(each.slice(prefix.length)));
  const missing = { what: `the ID of the web ACL ${name}`, command: 'aws wafv2 list-web-acls --scope REGIONAL' };
  return [...calls('wafv2', ['ListWebACLs'], '*'), ...calls('wafv2', ['AssociateWebACL'], arn ?? prefix + UNTOLD, { missing })];
}

function classicFirewall(id: string, scene: Scene): NeededRequest[] {
  const details = { advice: `${NO_PROP} for waf-regional, or move to WAFv2.` };
  return id === 'none'
    ? calls('waf-regional', ['GetWebACLForResource'], elbArn(scene, 'loadbalancer/app/*'), details)
    : calls('waf-regional', ['AssociateWebACL'], arnIn(scene.place, 'waf-regional', `webacl/${id}`), details);
}

function shield(setting: string, { place }: Scene): NeededRequest[] {
  return [
    ...calls('shield', ['DescribeProtection'], arnIn({ ...place, region: '' }, 'shield', 'protection/*'), { context: SHIELD_REGION }),
    ...['true', 't', '1'].includes(setting.toLowerCase()) ? calls('shield', ['CreateProtection'], '*', { context: SHIELD_REGION }) : [],
  ];
}

/** A backend's Service may set each of the two annotations for its own paths. */
function userPools(ingress: KubernetesObject, { objects }: Scene): NeededRequest[] {
  const backends = [ingress.at('spec', 'defaultBackend'), ingress.at('spec', 'backend'),
    ...ingress.items('spec', 'rules').flatMap((rule) => rule.items('http', 'paths')).map((path) => path.at('backend'))].filter(({ isSet }) => isSet);
  const owners = backends.flatMap((backend) => {
    const services = objects.named(SERVICES, backend.text('service', 'name') ?? backend.text('serviceName'), ingress.namespace);
    return services.length > 0 ? services : [ingress];
  });
  return [...new Set(owners.length > 0 ? owners : [ingress])].flatMap((owner) => {
    const setting = (name: string): Field => albAnnotation(albAnnotation(owner, name).isSet ? owner : ingress, name);
    const pool = setting('auth-type').text() === 'cognito' ? setting('auth-idp-cognito').json().anyCase('userPoolARN').text() : undefined;
    return pool === undefined ? [] : calls('cognito-idp', ['DescribeUserPoolClient'], pool);
  });
}
