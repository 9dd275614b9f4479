import { demandsKey } from '../../src/policy/conditions';
import { allows, Condition, Statement } from '../../src/policy/document';
import { readPolicyDocument } from '../../src/template/policy-document';
import { managedPolicySource } from '../managed-policy-source';

/** Pairs that no AWS managed policy has, but that a project ships and its users run. */
const SHIPPED_ELSEWHERE: { actions: RegExp; key: RegExp; witness: string }[] = [
  { actions: /^iam:\w+InstanceProfile$/, key: /^aws:(Request|Resource)Tag/, witness: 'Karpenter\'s CloudFormation template' },
  { actions: /^arc-zonal-shift:/, key: /ResourceIdentifier/, witness: 'Karpenter\'s CloudFormation template' },
  {
    actions: /^elasticloadbalancing:(\w+Instances\w+LoadBalancer|ConfigureHealthCheck|\w+LoadBalancerPolic\w+)$/,
    key: /^aws:ResourceTag/,
    witness: 'the policies of kOps',
  },
];

/** The keys without which a statement refuses a call. Every request has the region. */
export function demandedKeys(conditions: readonly Condition[]): string[] {
  return [...new Set(conditions.filter(demandsKey).map(({ key }) => kindOf(key)))].filter((key) => key !== 'aws:RequestedRegion');
}

/** A policy that demands the key for the action, and so would fail if AWS did not send it. */
export function witnessOf(action: string, key: string): string | undefined {
  return AWS_WITNESSES.get(`${action} ${key}`.toLowerCase())
    ?? SHIPPED_ELSEWHERE.find((each) => each.actions.test(action) && each.key.test(key))?.witness;
}

/** One name for all the keys that AWS sends together, such as every tag of a resource in either spelling. */
function kindOf(key: string): string {
  return key.replace(/^[\w-]+:ResourceTag\/.*/i, 'aws:ResourceTag/*').replace(/^(aws:RequestTag\/|kms:EncryptionContext:).*/i, '$1*');
}

/** Only actions that a policy names in full count, since a wildcard may take in actions that nobody tried. */
const AWS_WITNESSES = new Map(managedPolicySource.listPolicies().sort().reverse().flatMap((name) => (
  allows(readPolicyDocument(managedPolicySource.getLatestPolicyDocument(name))).flatMap(({ actions, conditions }: Statement) => (
    demandedKeys(conditions).flatMap((key) => actions.map((action) => [`${action} ${key}`.toLowerCase(), name] as const))
  ))
)));
