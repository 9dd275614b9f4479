import { AwsDenial, PolicyType } from './denial';
import { phrase } from './readings';
import { findAction } from '../../policy/actions/action-table';

export const SENTENCE = /(?:[Nn]ot|n['’]{1,2}t|un) authorized to (?:perform|call|access|invoke)|missing permissions? for|Unauthorized operation: failed to call/;

/** A character of a name, or what people put in the place of a secret part: `<account id>`. */
const PART = /(?:<[^\s/<>][^<>\n]{0,40}>|[^\s"';<])/.source;

const PRINCIPAL = phrase(new RegExp(`(?:\\b(?:User|Principal): ["']{0,2}(${PART}{1,250}?)|(arn:[\\w-]{3,20}:(?:iam|sts)::${PART}{1,250}?))["']{0,2} is $`));
const ACTION = phrase(/^:? ["'(*]{0,2}([a-zA-Z][\w-]{1,40}:[A-Za-z\d]{1,80}?)(?=on resource|because|with an explicit|[^A-Za-z\d]|$)["')*]{0,2}/);
const RESOURCE = phrase(new RegExp(
  '^ on (?:the )?resource(?:\\(s\\))?:? (?:"(arn:[^"\\n]{1,1100})"'
  + `|["']{0,2}((?:(?:role|user|policy|instance profile)\\s)?${PART}+?)(?=because|with an explicit|[.,)\\]]{0,3}(?:[\\s"';]|</|$)))`,
));
const REASON = phrase(/^(?:[.,"']{0,2}| this (?:resource|operation|action)) (?:because|due to a|(with an explicit deny))([^]{0,80})/);
/** For a sentence with words put in or left out. It reads neither beyond the line nor into the next refusal. */
const LATER_REASON = /^(?:(?!uthoriz|Denied)[^\n]){1,200}? (?:because(?= no )|(with an explicit deny))([^]{0,80})/;
const POLICY_ARN = phrase(/^[^:.]{0,80}: (arn:[\w:/+=,@-]{1,250}(?:\.[\w:/+=,@-]{1,80}){0,4})/);

/** By the letters of the reason alone, since wrapping and markup may come between them. */
const POLICY_TYPES: [PolicyType, RegExp][] = [
  // Karpenter says this of every refusal that it does not recognise.
  ['other', /identitybasedpolicyallowsit(?![a-z]{0,20}action)/],
  ['identity', /identitybasedpolic/],
  ['scp', /servicecontrolpolic/],
  ['rcp', /resourcecontrolpolic/],
  ['boundary', /permissions?boundar/],
  ['session', /sessionpolic/],
  ['endpoint', /endpointpolic/],
  ['trust', /trustpolic/],
  ['public-access', /public(?:policies|acls|accesscontrollists)/],
  ['resource', /resourcebasedpolic|resourcedoesnotexist/],
];

/** `User: P is not authorized to perform: A on resource: R because…`, of which any part may be missing. */
export function readSentence(before: string, after: string): Omit<AwsDenial, 'type'> | undefined {
  const [, named, principal = named] = (/is\s?$/.test(before.slice(-3)) ? PRINCIPAL.exec(before.slice(-300)) : null) ?? [];
  const action = ACTION.exec(after);
  if (!action && !principal?.startsWith('arn:') && !/^\s?this\s?operation/.test(after)) {
    return undefined;
  }
  const afterAction = after.slice(action?.[0].length);
  const resource = RESOURCE.exec(afterAction);
  const afterResource = afterAction.slice(resource?.[0].length);
  const [, explicit, reason] = REASON.exec(afterResource) ?? (action && LATER_REASON.exec(afterResource)) ?? [];
  const letters = reason?.toLowerCase().replace(/[^a-z]/g, '');
  return {
    principal,
    action: action ? findAction(action[1])?.name ?? action[1] : undefined,
    resource: resource?.[1] ?? resource?.[2],
    explicit: explicit ? true : undefined,
    policyType: letters === undefined ? undefined : POLICY_TYPES.find(([, pattern]) => pattern.test(letters))?.[0] ?? 'other',
    deniedBy: explicit && POLICY_ARN.exec(afterResource)?.[1],
    // Only the VPC CNI words its events so.
    userAgent: /^[^.]{0,100}due\s?to\s?missing\s?permissions/.test(afterAction) ? 'amazon-vpc-cni-k8s' : undefined,
    // EKS looks for its service-linked role with the rights of its caller.
    invokedBy: /validate\s?if\s?SLR/.test(before) ? 'eks.amazonaws.com' : undefined,
  };
}
