import * as cognito from 'aws-cdk-lib/aws-cognito';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Identity, LoadBalancerControllerRole } from '../../src';
import { Fixture } from '../support/fixture';
import { ACCOUNT, once, provider, REGION, securityGroup, vpc } from '../support/world';

const arn = (service: string, resource: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

export const fixtures: Fixture[] = [{
  construct: LoadBalancerControllerRole,
  cases: ['load-balancer-controller', 'load-balancer-controller-more'],
  props: (stack, clusterName) => ({ clusterName, identity: Identity.irsa(provider(stack)), vpc: vpc(stack) }),
  features: {
    'target-groups': (stack) => ({
      targetGroups: [once(stack, 'LegacyTargets', (id) => elbv2.ApplicationTargetGroup.fromTargetGroupAttributes(stack, id, {
        targetGroupArn: arn('elasticloadbalancing', 'targetgroup/legacy/0123456789abcdef'),
      }))],
    }),
    'extra-security-groups': (stack) => ({ securityGroups: [securityGroup(stack, 'sg-0ccccccccccccccc3')] }),
    'waf': () => ({ webAclArns: [arn('wafv2', 'regional/webacl/shop/aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa')] }),
    'waf-prefix': () => ({ webAclNamePrefixes: ['team-'] }),
    'shield': () => ({ shield: true }),
    'cognito': (stack) => ({
      userPools: [once(stack, 'UserPool', (id) => cognito.UserPool.fromUserPoolArn(stack, id, arn('cognito-idp', 'userpool/us-west-2_shop')))],
    }),
  },
  alternatives: {
    'any-vpc': () => ({ vpc: undefined }),
  },
}];
