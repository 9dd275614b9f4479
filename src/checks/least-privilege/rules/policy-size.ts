import { isObject } from '../../../private/json';
import { memoize } from '../../../private/memoize';
import { Holder, holdersOf } from '../../../app-model/holders';
import { GROUP, Policy, ROLE, USER } from '../../../app-model/policies';
import { Finding, findingId, Rule } from '../../rule';
import { alternatives } from '../../../template/intrinsics';
import { replacePlaceholders } from '../../../policy/text';
import { allPoliciesIn, IAM_TYPES } from '../grants';

/** IAM's limits, in characters other than white space. */
const MANAGED_LIMIT = 6144;
const TRUST_LIMIT = 2048;
const INLINE_LIMITS = new Map([[ROLE, 10240], [GROUP, 5120], [USER, 2048]]);

/** A deploy-time value counts at its shortest, so that a finding holds for every deployment. */
const SHORTEST_VALUES = new Map([['<AWS::Partition>', 'aws'], ['<AWS::Region>', 'us-east-1'], ['<AWS::AccountId>', '123456789012']]);
const SHORTEST_ARN = 'arn:aws:s3:::abc';

export const policySize: Rule = {
  name: 'PolicySize',
  explanation: 'CloudFormation finds out only while it deploys, and rolls the stack back.',
  types: IAM_TYPES,
  check: (resource) => allPoliciesIn(resource).flatMap((policy) => {
    switch (policy.kind) {
      case 'managed':
        return overLimit('managed', 'The managed policy has', sizeOf(policy), MANAGED_LIMIT, 'Split it into several ManagedPolicy constructs.');
      case 'trust':
        return overLimit('trust', 'The trust policy has', sizeOf(policy), TRUST_LIMIT, 'Trust fewer principals, or acknowledge a raised quota.');
      default:
        return holdersOf(policy).flatMap(inlineFindings);
    }
  }),
};

const inlineFindings = memoize(({ type, policies }: Holder): Finding[] => overLimit(
  'inline',
  `The inline policies of the ${type.split('::')[2].toLowerCase()} together have`,
  policies.filter(({ kind }) => kind === 'inline').reduce((total, policy) => total + sizeOf(policy), 0),
  INLINE_LIMITS.get(type)!,
  'Move statements to a ManagedPolicy.',
));

function overLimit(kind: string, subject: string, size: number, limit: number, fix: string): Finding[] {
  return size > limit ? [{ id: findingId(kind, [size, limit]), message: `${subject} at least ${size} characters, and IAM's size limit is ${limit}. ${fix}` }] : [];
}

const sizeOf = memoize(({ raw, resource }: Policy): number => {
  const document = shortest(raw, resource.template.json);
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
