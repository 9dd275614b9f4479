import { Principal } from '../../app-model/model';
import { shellWord } from '../../private/shell';
import { listOf } from '../../private/words';
import { AwsDenial } from '../log/denial';

export type Cause =
  | 'missing-action' | 'condition-mismatch' | 'resource-mismatch' | 'hidden-dependency' | 'trust' | 'scp' | 'boundary' | 'explicit-deny'
  | 'kms' | 'rbac' | 'scc' | 'unknown';

/** The answer to one denial, in sentences. */
export interface Diagnosis {
  readonly cause: Cause;
  readonly why: readonly string[];
  /** Who can fix it, as a noun phrase. */
  readonly who: string;
  readonly how: readonly string[];
}

/** A denial that names its action. */
export type NamedDenial = AwsDenial & { readonly action: string };

export const APP_OWNER = 'whoever deploys the CDK app';
export const POLICY_OWNER = 'whoever manages the caller\'s IAM policies';

/** A pattern as advice shows it. Advice gets pasted into policies, so it holds no wildcard that would work there. */
export function shown(pattern: string): string {
  return pattern.replace(/\*/g, '…');
}

export function props(names: readonly string[], limit?: number): string {
  return listOf(names.map((name) => `\`${name}\``), 'or', limit);
}

/** `Prod/Karpenter (KarpenterIrsaRole)` */
export function titleOf({ path, constructs }: Principal): string {
  return constructs.length > 0 ? `${path} (${constructs.map(({ type }) => type).join(', ')})` : path;
}

/** How to learn what the log leaves out. */
export function nextStep({ encodedMessage, call, action, invokedBy, service: refuser }: AwsDenial): string {
  if (encodedMessage !== undefined) {
    const message = encodedMessage === '' ? ' MESSAGE' : encodedMessage.startsWith('-') ? `=${encodedMessage}` : ` ${encodedMessage}`;
    return `Decode the ${encodedMessage === '' ? 'whole message (this log cuts it short)' : 'message'} in the caller's account, and explain the result: `
      + `\`aws sts decode-authorization-message --encoded-message${message} --output text\``;
  }
  const [service, operation] = (invokedBy ? action : call ?? action)?.split(':') ?? [];
  const [key, value] = operation && operation !== 'PassRole' ? ['EventName', operation] : ['EventSource', refuser && `${refuser}.amazonaws.com`];
  const filter = `--start-time TIME${value ? ` --lookup-attributes ${shellWord(`AttributeKey=${key},AttributeValue=${value}`)}` : ''}`;
  const region = ['iam', 'route53'].includes(service) ? ' (IAM and Route 53 log to the partition\'s main region, such as us-east-1)' : '';
  return `Find the refused call in CloudTrail${region}, and explain the result: \`aws cloudtrail lookup-events ${filter}\``;
}
