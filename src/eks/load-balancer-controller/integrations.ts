import { LoadBalancerControllerRoleProps } from './props';
import { openListedSecurityGroups } from '../../kubernetes/security-groups';
import { Conditions } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { Format } from '../../permissions/formats';
import { bounded, regionalReads, residual, unscopable } from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';

const WEB_ACL_ARN: Format = {
  description: 'the ARN of one regional WAFv2 web ACL, with no wildcard',
  pattern: /^arn:[a-z-]+:wafv2:[a-z0-9-]+:\d+:regional\/webacl\/[\w-]+\/[\w-]+$/,
  longest: 231,
  local: ['region', 'account'],
};

const WEB_ACL_PREFIX: Format = {
  description: 'the start of a web ACL\'s name, with no wildcard: up to 128 letters, digits, dashes and underscores',
  pattern: /^[\w-]+$/,
  longest: 128,
};

const USE_WEB_ACLS = { actions: ['wafv2:AssociateWebACL', 'wafv2:GetWebACL'], reason: 'An annotation puts one of these web ACLs on a load balancer.' };

const USER_POOL_ARN: Format = {
  description: 'the ARN of one user pool, with no wildcard',
  pattern: /^arn:[a-z-]+:cognito-idp:[a-z0-9-]+:\d+:userpool\/[\w-]+$/,
  longest: 120,
  local: ['account'],
};

/** Target groups and security groups that the controller does not own. */
export function usersResources({ env, inputs }: Context, options: LoadBalancerControllerRoleProps): Grant[] {
  const targetGroupArns = inputs.targetGroupArns(options.targetGroups);
  return [
    ...whenGiven('targetGroups', targetGroupArns, (resources) => [{
      actions: ['elasticloadbalancing:DeregisterTargets', 'elasticloadbalancing:RegisterTargets'],
      resources,
      reason: 'A TargetGroupBinding keeps these target groups in step with a Service.',
    }]),
    ...openListedSecurityGroups(env, inputs.securityGroupIds(options.securityGroups)),
  ];
}

/** An annotation that turns WAF or Shield off still makes the controller read the present state, and a refusal leaves the Ingress without an address. */
export function readProtections(env: Environment): Grant[] {
  const risk = 'It can learn which web ACL any resource of the region has.';
  return [
    residual({
      actions: ['wafv2:GetWebACLForResource'],
      resources: ['*'],
      conditions: env.inRegion(),
      reason: 'Any WAFv2 annotation, even none, reads the association. AWS\'s own sources disagree on the resource that this is authorized on.',
      risk,
    }),
    residual({
      actions: ['elasticloadbalancing:GetLoadBalancerWebACL', 'waf-regional:GetWebACLForResource'],
      resources: [env.elb('loadbalancer/app/*')],
      reason: 'WAF reads the load balancer with the rights of the caller, and a WAF Classic annotation of none reads that association.',
      risk,
    }),
    residual({
      actions: ['shield:DescribeProtection'],
      resources: [everyProtection(env)],
      reason: 'Any Shield annotation, even false, reads the load balancer\'s protection, which has no tags.',
      risk: 'It can read any Shield Advanced protection of the account.',
    }),
  ];
}

/** WAF, Shield and Cognito, which annotations ask for. */
export function protections({ env, inputs }: Context, options: LoadBalancerControllerRoleProps, ours: Conditions): Grant[] {
  const userPoolArns = inputs.list('userPools', options.userPools, (prop, pool) => inputs.resource(prop, pool, pool?.userPoolRef?.userPoolArn, USER_POOL_ARN));
  const webAclArns = inputs.texts('webAclArns', options.webAclArns, WEB_ACL_ARN);
  const prefixes = inputs.texts('webAclNamePrefixes', options.webAclNamePrefixes, WEB_ACL_PREFIX);
  return [
    ...whenGiven('webAclArns', webAclArns, (resources) => [{ ...USE_WEB_ACLS, resources }]),
    ...whenGiven('webAclNamePrefixes', prefixes, (starts) => [
      bounded({ ...USE_WEB_ACLS, resources: starts.map((start) => env.arn('wafv2', `regional/webacl/${start}*`)) }),
    ]),
    ...prefixes.length > 0 && webAclArns.length === 0
      ? whenOn('webAclNamePrefixes', true, firewall(env, ours))
      : whenOn('webAclArns', webAclArns.length > 0, firewall(env, ours)),
    ...whenOn('shield', inputs.flag('shield', options.shield), shield(env)),
    ...whenGiven('userPools', userPoolArns, (resources) => [{
      actions: ['cognito-idp:DescribeUserPoolClient'],
      resources,
      reason: 'ELB reads the app client of a listener that authenticates, with the rights of the caller.',
    }]),
  ];
}

function firewall(env: Environment, ours: Conditions): Grant[] {
  const balancers = env.elb('loadbalancer/app/*');
  const risk = 'It can attach a listed web ACL to, or detach any from, every application load balancer of the region.';
  const findings = [UNBOUNDED_WRITE];
  return [
    regionalReads(env, ['wafv2:ListWebACLs'], 'An annotation may give a web ACL by its name.'),
    residual({
      actions: ['wafv2:AssociateWebACL'],
      resources: [balancers],
      reason: 'WAF also authorizes an association on its load balancer, whose tags it does not see.',
      risk,
      findings,
    }),
    residual({
      actions: ['wafv2:DisassociateWebACL'],
      resources: ['*'],
      conditions: env.inRegion(),
      reason: 'This call names no web ACL, and AWS\'s own sources disagree on the resource that it is authorized on.',
      risk,
      findings,
    }),
    { ...unscopable(['elasticloadbalancing:SetWebAcl'], 'WAF changes the load balancer with the rights of the caller.'), conditions: env.inRegion(), risk },
    bounded({
      actions: ['elasticloadbalancing:CreateWebACLAssociation', 'elasticloadbalancing:DeleteWebACLAssociation'],
      resources: [balancers],
      conditions: ours,
      reason: 'These are the successors of SetWebAcl, which WAF also checks against the caller.',
    }),
  ];
}

function shield(env: Environment): Grant[] {
  return [
    unscopable(['shield:CreateProtection'], 'An annotation asks for Shield Advanced on a load balancer.'),
    residual({
      actions: ['shield:DeleteProtection'],
      resources: [everyProtection(env)],
      reason: 'The controller removes a load balancer\'s protection, which it does not tag, when the annotation says so.',
      risk: 'It can remove any Shield Advanced protection of the account.',
      findings: [UNBOUNDED_WRITE],
    }),
  ];
}

function everyProtection(env: Environment): string {
  return env.arn('shield', 'protection/*', { region: '' });
}
