import { readAwsMessages } from './aws-messages';
import { onlyActionFor } from './calls';
import { AwsDenial } from './denial';
import { field, readingsOf, TEXT_VALUE } from './readings';
import { actionFor } from '../../input/cloudtrail/actions';
import { TrailEvent } from '../../input/cloudtrail/event';
import { valueAt } from '../../private/yaml';

/** What a CloudTrail event says of its call, beside the error. */
interface Call {
  readonly name: string;
  readonly source?: string;
  readonly arn?: string;
  readonly userName?: string;
  readonly invokedBy?: string;
  readonly userAgent?: string;
  readonly role?: string;
  readonly key?: string;
}

const ARN = 'arn:[^"\'\\s,}]{1,2048}';
/** The name of an ARN in an event's list of resources. */
const LISTED = 'resources["\'][^]{1,200}?["\']ARN';

const STRUCTURE = new RegExp(`[{}]|\\beventName\\b|${TEXT_VALUE.source}`, 'g');

const PATTERNS = {
  names: new RegExp(field('eventName'), 'gi'),
  source: field('eventSource'),
  error: field('error(?:Code|Message)'),
  identity: field('userIdentity', '\\{[^]{0,1500}'),
  arn: field('arn', ARN),
  userName: field('userName'),
  invokedBy: field('invokedBy'),
  userAgent: field('userAgent', '[^"]{1,400}'),
  role: field(`(?:roleArn|${LISTED})`, ARN),
  key: field(`(?:keyId|${LISTED})`, 'arn:[\\w-]{3,20}:kms:[^"\'\\s,}]{1,200}'),
};

/** The refusals in a parsed event. Only its error counts: a call that succeeded may have any words in its parameters. */
export function denialsOfEvent({ name, source, caller, userAgent, errorCode, errorMessage, request, response, resources }: TrailEvent): AwsDenial[] {
  // A query or a spreadsheet may have changed the code's case.
  const code = errorCode?.replace(/accessdenied/i, 'AccessDenied').replace(/unauthorizedoperation/i, 'UnauthorizedOperation');
  const error = [code, errorMessage].filter(Boolean).join(': ');
  // A fleet reports the errors of its launches in its response.
  const text = error === '' && name === 'CreateFleet' ? JSON.stringify(response ?? '') : error && `${name} ${error}`;
  const arns = [valueAt(request, 'roleArn'), valueAt(request, 'keyId'), ...resources].map(String);
  const [role, key] = [/^arn:[^:]+:iam:/, /^arn:[^:]+:kms:/].map((pattern) => arns.find((arn) => pattern.test(arn)));
  return withCall(readAwsMessages(readingsOf(text.replaceAll('\n', ' '))[0]), { ...caller, name, source, userAgent, role, key });
}

/** Adds to the refusals in a text what it shows of their event, if that cannot be parsed because it is cut short or wrapped. */
export function withEventText(messages: AwsDenial[], text: string): AwsDenial[] {
  const [name, otherName] = messages.length > 0 ? new Set([...text.matchAll(PATTERNS.names)].map((match) => match[1])) : [];
  // Of two calls, nothing says which was refused.
  if (name === undefined || otherName !== undefined) {
    return messages;
  }
  const find = (pattern: RegExp, within = text): string | undefined => pattern.exec(within)?.[1];
  // The role behind a session has an ARN too, which may come first.
  const identity = find(PATTERNS.identity)?.replace(/sessionIssuer[^}]*/, '') ?? '';
  const [arn, userName, invokedBy] = [PATTERNS.arn, PATTERNS.userName, PATTERNS.invokedBy].map((pattern) => find(pattern, identity));
  const [source, userAgent, role, key] = [PATTERNS.source, PATTERNS.userAgent, PATTERNS.role, PATTERNS.key].map((pattern) => find(pattern));
  return PATTERNS.error.test(text) ? withCall(messages, { name, source, arn, userName, invokedBy, userAgent, role, key }) : [];
}

/**
 * Cuts a text around each object that has an `eventName`, so that one event's error is never taken for another's.
 * It goes by braces, which no quoting or escaping changes.
 */
export function splitAtEvents(text: string): string[] {
  const opened: number[] = [];
  const cuts = [0];
  let depthOfEvent: number | undefined;
  for (const { 0: found, index } of text.matchAll(STRUCTURE)) {
    if (found === '{') {
      opened.push(index);
    } else if (found === 'eventName') {
      depthOfEvent = Math.min(depthOfEvent ?? Infinity, opened.length);
    } else if (found === '}') {
      const isEnd = opened.length === depthOfEvent;
      const start = opened.pop() ?? 0;
      if (isEnd) {
        cuts.push(Math.max(start, cuts.at(-1)!), index + 1);
        depthOfEvent = undefined;
      }
    }
  }
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1])).filter((piece) => piece !== '');
}

function withCall(messages: readonly AwsDenial[], { name, source, arn, userName, invokedBy, userAgent, role, key }: Call): AwsDenial[] {
  const call = source === undefined ? onlyActionFor(name, messages.find(({ service }) => service === 'ec2') && 'UnauthorizedOperation') : actionFor(source, name);
  const detailed = messages.filter(({ action, principal, symptom }) => action ?? principal ?? symptom);
  return (detailed.length > 0 ? detailed : messages.slice(0, 1)).map((message) => ({
    ...message,
    action: message.action ?? (message.symptom ? undefined : call),
    // ReEncrypt takes two actions, and the event may not say which was refused.
    symptom: message.symptom ?? (source?.startsWith('kms.') && !(message.action ?? call) ? 'key' : undefined),
    resource: message.resource ?? (name.startsWith('AssumeRole') ? role : key),
    principal: message.principal ?? (name === 'AssumeRoleWithWebIdentity' ? userName : arn ?? userName),
    call,
    invokedBy,
    userAgent,
    service: undefined,
    activity: undefined,
  }));
}
