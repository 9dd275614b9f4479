import { Policy, Principal } from '../../../app-model/model';
import { replacePlaceholders } from '../../../policy/text';
import { isObject } from '../../../private/json';
import { memoize } from '../../../private/memoize';
import { unique } from '../../../private/words';
import { alternatives } from '../../../template/intrinsics';
import { ownAttachments } from '../../lookups';
import { Fault, Rule } from '../../rule';
import { principalPolicies } from '../holders';

/** IAM's limits, in characters other than white space. */
const MANAGED_LIMIT = 6144;
const TRUST_LIMIT = 2048;
const INLINE_LIMITS = { role: 10240, group: 5120, user: 2048 };

/** A deploy-time value counts at its shortest, so that a finding holds for every deployment. */
const SHORTEST_VALUES = new Map([['<AWS::Partition>', 'aws'], ['<AWS::Region>', 'us-east-1'], ['<AWS::AccountId>', '123456789012']]);
const SHORTEST_ARN = 'arn:aws:s3:::abc';

export const policySize: Rule = {
  name: 'PolicySize',
  summary: 'A policy is over IAM\'s size limit.',
  explanation: 'CloudFormation finds out only while it deploys, and rolls the stack back.',
  check: (app) => principalPolicies(app).flatMap((policy) => {
    switch (policy.kind) {
      case 'managed':
        return overLimit(policy, 'The managed policy has', sizeOf(policy), MANAGED_LIMIT, 'Split it into several ManagedPolicy constructs.');
      case 'trust':
        return overLimit(policy, 'The trust policy has', sizeOf(policy), TRUST_LIMIT, 'Trust fewer principals, or acknowledge a raised quota.');
      default:
        return policy.attachments.flatMap(({ principal }) => inlineFaults(policy, principal));
    }
  }),
};

/** The finding's ID holds the size that the policy's own template shows, where that is already too much. */
function inlineFaults(policy: Policy, principal: Principal): Fault[] {
  const inline = unique(ownAttachments(principal).map((each) => each.policy).filter(({ kind }) => kind === 'inline'));
  const faultsOf = (policies: Policy[]): Fault[] => overLimit(
    policy,
    `The inline policies of the ${principal.kind} together have`,
    policies.reduce((total, each) => total + sizeOf(each), 0),
    INLINE_LIMITS[principal.kind],
    'Move statements to a ManagedPolicy.',
  );
  const inTemplate = faultsOf(inline.filter(({ resource }) => resource!.stack === policy.resource!.stack));
  return inTemplate.length > 0 ? inTemplate : faultsOf(inline).map((fault) => ({ ...fault, isWarning: true }));
}

function overLimit({ kind, resource }: Policy, opening: string, size: number, limit: number, fix: string): Fault[] {
  return size <= limit ? [] : [{
    resource: resource!,
    subject: { name: kind, scope: [size, limit] },
    message: `${opening} at least ${size} characters, and IAM's size limit is ${limit}. ${fix}`,
  }];
}

const sizeOf = memoize(({ raw, resource }: Policy): number => {
  const document = shortest(raw, resource!.stack.template.json);
  const text = typeof document === 'string' ? document : JSON.stringify(document) ?? '';
  return replacePlaceholders(text, (found) => SHORTEST_VALUES.get(found) ?? (found.endsWith('Arn>') ? SHORTEST_ARN : '*')).replace(/\s/g, '').length;
});

/** The value with its functions evaluated, taking the shorter branch of each `Fn::If`. */
function shortest(value: unknown, template: unknown): unknown {
  const lengthOf = (option: unknown): number => JSON.stringify(option)?.length ?? 0;
  return alternatives(value, template).map((option) => {
    if (Array.isArray(option)) {
      return option.map((item) => shortest(item, template)).filter((item) => item !== undefined);
    }
    return isObject(option) ? Object.fromEntries(Object.entries(option).map(([key, item]) => [key, shortest(item, template)])) : option;
  }).sort((a, b) => lengthOf(a) - lengthOf(b))[0];
}
