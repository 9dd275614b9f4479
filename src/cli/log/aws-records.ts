import { readAwsMessages } from './aws-messages';
import { onlyActionFor } from './calls';
import { AwsDenial } from './denial';
import { phrase } from './readings';
import { actionFor } from '../../input/cloudtrail/actions';

// Fields are found by pattern and not by parsing, because pasted JSON is often cut short, wrapped or escaped.
const field = (name: string, value = '[^"\'\\s,}]{1,2048}'): RegExp => phrase(new RegExp(`\\b${name}["']{0,2} [:=] ["']{0,2}(${value})`, 'i'));

const ARN = 'arn:[^"\'\\s,}]{1,2048}';
/** The name of an ARN in an event's list of resources. */
const LISTED = 'resources["\'][^]{1,200}?["\']ARN';

const EVENT = {
  name: field('eventName'),
  source: field('eventSource'),
  error: field('error(?:Code|Message)'),
  identity: field('userIdentity', '\\{[^]{0,1500}'),
  arn: field('arn', ARN),
  userName: field('userName'),
  invokedBy: field('invokedBy'),
  role: field(`(?:roleArn|${LISTED})`, ARN),
  key: field(`(?:keyId|${LISTED})`, 'arn:[\\w-]{3,20}:kms:[^"\'\\s,}]{1,200}'),
};

const DECODED = {
  allowed: field('allowed', 'true|false'),
  explicitDeny: field('explicitDeny', 'true|false'),
  statementId: field('statementId'),
  action: field('action'),
  resource: field('(?<![:\\w])resource'),
  deniedAction: phrase(/"actions" : \{ "items" : \[ \{ "value" : "([\w-]{2,40}:\w{1,80})" \} \]/),
  principal: phrase(/["']context["'] : \{ ["']principal["']/),
  context: phrase(/["']context["'] : \{/),
  matched: phrase(/["']matchedStatements["']/),
  condition: phrase(/\{ (?:"key" : "([^"]{1,300})" , )?"values" : \{ "items" : \[([^\]]{0,4000})\] \}(?: , "key" : "([^"]{1,300})")?/g),
  value: phrase(/"value" : "([^"]*)"/g),
};

/** The refusals by AWS in one reading of a record: a decoded authorization message, a CloudTrail event, or error messages. */
export function readAwsRecord(text: string): AwsDenial[] {
  const messages = readAwsMessages(text);
  const decoded = readDecoded(text);
  if (!decoded) {
    return withEvent(messages, text);
  }
  // Some tools print the decoded message after the error, and only the error says which kind of policy denied.
  const same = messages.find(({ action }) => action === decoded.action);
  return [
    ...messages.filter((message) => message !== same && message.action !== undefined && message.action !== message.call),
    { ...decoded, call: same?.call, policyType: same?.policyType ?? decoded.policyType },
  ];
}

function readDecoded(text: string): AwsDenial | undefined {
  const explicitDeny = DECODED.explicitDeny.exec(text)?.[1].toLowerCase();
  // People often paste only the request.
  if ((explicitDeny === undefined && !DECODED.principal.test(text)) || DECODED.allowed.exec(text)?.[1].toLowerCase() === 'true') {
    return undefined;
  }
  // The matched statements have conditions too, and sorted keys put them after the context.
  const [start, matched] = [text.search(DECODED.context), text.search(DECODED.matched)];
  const request = start < 0 ? '' : text.slice(start, matched > start ? matched : undefined);
  const principal = EVENT.arn.exec(request)?.[1];
  const conditions = [...request.matchAll(DECODED.condition)].map(([, key, items, keyAfter]) => [key ?? keyAfter ?? '', items]);
  const resource = DECODED.resource.exec(request)?.[1];
  const action = (DECODED.action.exec(request) ?? DECODED.deniedAction.exec(text))?.[1];
  const [operation, service = resource?.split(':')[2] ?? 'ec2'] = action?.split(':').reverse() ?? [];
  if (explicitDeny === undefined && !(action && principal)) {
    return undefined;
  }
  // A tag counts as absent only if the list was read to its end, and every entry of it.
  const isWhole = /(?:\]\s?\}|"key"\s?:\s?"[^"]{1,300}")\s?\}\s?\]\s?\}/.test(request) && conditions.length === request.split('"key"').length - 1;
  return {
    type: 'aws',
    action: action && (actionFor(service, operation) ?? action),
    resource,
    principal,
    policyType: explicitDeny === undefined ? 'other' : undefined,
    explicit: explicitDeny === 'true' || undefined,
    deniedBy: explicitDeny === 'true' ? DECODED.statementId.exec(text)?.[1] : undefined,
    context: isWhole
      ? Object.fromEntries(conditions.map(([key, items]) => [contextKey(key), [...items.matchAll(DECODED.value)].map(([, value]) => value)]))
      : undefined,
  };
}

/** EC2 also lists a resource's tags as `ACCOUNT:key`, where people blank the account out. */
function contextKey(key: string): string {
  return key.toLowerCase().replace(/^(?:[\dx*#.]{2,20}|[<[{][^:]{1,40}|account[\w-]{0,10}|redacted):/, 'aws:resourcetag/');
}

/** Adds what a CloudTrail event's fields say to what its error message says. */
function withEvent(messages: AwsDenial[], text: string): AwsDenial[] {
  const [name, source] = messages.length > 0 ? [EVENT.name, EVENT.source].map((pattern) => pattern.exec(text)?.[1]) : [];
  if (name === undefined) {
    return messages;
  }
  if (!EVENT.error.test(text)) {
    // The call succeeded, and only its parameters speak of a denial.
    return [];
  }
  const call = source === undefined ? onlyActionFor(name, messages.find(({ service }) => service === 'ec2') && 'UnauthorizedOperation') : actionFor(source, name);
  // The role behind a session has an ARN too, which may come first.
  const identity = EVENT.identity.exec(text)?.[1].replace(/sessionIssuer[^}]*/, '') ?? '';
  const isWebIdentity = name === 'AssumeRoleWithWebIdentity';
  const detailed = messages.filter(({ action, principal, symptom }) => action ?? principal ?? symptom);
  return (detailed.length > 0 ? detailed : messages.slice(0, 1)).map((message) => ({
    ...message,
    action: message.action ?? (message.symptom ? undefined : call),
    // ReEncrypt takes two actions, and the event may not say which was refused.
    symptom: message.symptom ?? (source?.startsWith('kms.') && !(message.action ?? call) ? 'key' : undefined),
    resource: message.resource ?? (name.startsWith('AssumeRole') ? EVENT.role : EVENT.key).exec(text)?.[1],
    principal: message.principal ?? (isWebIdentity ? EVENT.userName : EVENT.arn).exec(identity)?.[1],
    call,
    invokedBy: EVENT.invokedBy.exec(identity)?.[1],
    service: undefined,
    activity: undefined,
  }));
}
