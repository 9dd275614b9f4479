import { Facts } from '../../facts/facts';
import { NeededRequest } from '../../need';
import { arnIn } from '../../place';
import { Call } from '../call';
import { Creation, on, Operation, Operations, operationsOf, resourcesOf, Target } from '../operation';

const ELB = 'elasticloadbalancing';

/** The classic API names a load balancer, and the newer one gives its ARN. */
const BALANCER = `${ELB}:loadbalancer/{loadBalancerArn|loadBalancerName}`;
const [LISTENER, RULE, TARGET_GROUP] = [`${ELB}:listener/{listenerArn}`, `${ELB}:listener-rule/{ruleArn}`, `${ELB}:targetgroup/{targetGroupArn}`];
const TAGGED = `${ELB}:loadbalancer/{resourceArns|loadBalancerNames}`;

const taggedBy = `${ELB}:AddTags`;

const KINDS: Record<string, string> = { application: 'app', network: 'net', gateway: 'gwy' };

const NEW_BALANCER: Target = (call) => resourcesOf(
  call.text('loadBalancerName') === undefined ? `${ELB}:loadbalancer/${KINDS[call.text('type') ?? ''] ?? 'app'}/{name}/*` : BALANCER,
  call,
);

/** A listener's ARN goes on from its load balancer's, and a rule's from its listener's. */
function below(parent: string, type: string, made: string): Creation {
  const arn: Target = (call) => resourcesOf(parent, call).map((resource) => `${String(resource).replace(/:\w+\//, `:${type}/`)}/*`);
  return { arn, made: `?{response.${made}}`, taggedBy, isChild: true };
}

function readsUserPools({ request }: Call): NeededRequest[] {
  return request.texts('defaultActions.authenticateCognitoConfig.userPoolArn|actions.authenticateCognitoConfig.userPoolArn')
    .map((resource) => ({ action: 'cognito-idp:DescribeUserPoolClient', resource }));
}

function showsVpc(call: Call, facts: Facts): void {
  const vpcId = call.text('response.loadBalancers.vpcId');
  call.request.texts('subnets|subnetMappings.subnetId|securityGroups').forEach((id) => vpcId && facts.resources.see(id, { vpcId }));
}

const SETS_WEB_ACL: Operation['implies'] = () => [{ action: `${ELB}:SetWebAcl`, resource: '*' }];

export const LOAD_BALANCING: Operations = {
  ...operationsOf(ELB, {
    'AddTags': { on: [TAGGED], tags: 'tag' },
    'RemoveTags': { on: [TAGGED], tags: 'untag' },
    'CreateLoadBalancer': {
      creates: { arn: NEW_BALANCER, made: `?${ELB}:loadbalancer/{response.loadBalancers.loadBalancerArn|loadBalancerName}`, taggedBy },
      shows: showsVpc,
    },
    'CreateTargetGroup': { creates: { arn: `${ELB}:targetgroup/{name}/*`, made: '?{response.targetGroups.targetGroupArn}', taggedBy } },
    'CreateListener': { on: [BALANCER], creates: below(BALANCER, 'listener', 'listeners.listenerArn'), implies: readsUserPools },
    'CreateRule': { on: [LISTENER], creates: below(LISTENER, 'listener-rule', 'rules.ruleArn'), implies: readsUserPools },
    'ModifyListener': { on: [LISTENER], implies: readsUserPools },
    'ModifyRule': { on: [RULE], implies: readsUserPools },
    'DeleteLoadBalancer ModifyLoadBalancerAttributes ModifyCapacityReservation ModifyIpPools': on(BALANCER),
    'SetIpAddressType SetSecurityGroups SetSubnets': on(BALANCER),
    'ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets DetachLoadBalancerFromSubnets ConfigureHealthCheck': on(BALANCER),
    'CreateLoadBalancerListeners DeleteLoadBalancerListeners SetLoadBalancerListenerSSLCertificate CreateLoadBalancerPolicy': on(BALANCER),
    'SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener': on(BALANCER),
    'RegisterInstancesWithLoadBalancer DeregisterInstancesFromLoadBalancer': on(BALANCER),
    'DeleteListener ModifyListenerAttributes AddListenerCertificates RemoveListenerCertificates': on(LISTENER),
    'DeleteRule': on(RULE),
    'SetRulePriorities': on(`${ELB}:listener-rule/{rulePriorities.ruleArn}`),
    'DeleteTargetGroup ModifyTargetGroup ModifyTargetGroupAttributes RegisterTargets DeregisterTargets': on(TARGET_GROUP),
    'CreateWebACLAssociation DeleteWebACLAssociation GetLoadBalancerWebACL': on(`${ELB}:loadbalancer/{resourceArn|loadBalancerArn}`),
  }),
  ...operationsOf('wafv2', {
    AssociateWebACL: { on: ['wafv2:regional/webacl/{webACLArn}', '{resourceArn}'], implies: SETS_WEB_ACL },
    DisassociateWebACL: { on: ['{resourceArn}'], implies: SETS_WEB_ACL },
    GetWebACLForResource: on('{resourceArn}'),
    GetWebACL: on('wafv2:regional/webacl/{arn|name}/{id}'),
  }),
  ...operationsOf('waf-regional', { GetWebACLForResource: on('{resourceArn}') }),
  ...operationsOf('shield', {
    'CreateProtection': on('*'),
    // A protection that is looked up by what it protects has no ID in the request.
    'DescribeProtection DeleteProtection': on((call) => [
      arnIn({ ...call.place, region: '' }, 'shield', `protection/${call.text('protectionId') ?? '*'}`),
    ]),
  }),
  ...operationsOf('acm', { DescribeCertificate: on('acm:certificate/{certificateArn}') }),
  ...operationsOf('cognito-idp', { DescribeUserPoolClient: on('cognito-idp:userpool/{userPoolId}') }),
};
