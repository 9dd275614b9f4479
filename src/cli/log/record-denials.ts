import { readAwsMessages } from './aws-messages';
import { decodedText, decodedValue } from './decoded';
import { AwsDenial, Denial } from './denial';
import { denialsOfEvent, splitAtEvents, withEventText } from './events';
import { readKubernetesMessages } from './kubernetes-messages';
import { readingsOf } from './readings';
import { eventsIn } from '../../input/cloudtrail/containers';
import { findAction } from '../../policy/actions/action-table';
import { member } from '../../private/json';
import { parseYaml } from '../../private/yaml';

/** Every refusal has one of these, and few other lines do. */
const WORTH_READING = new RegExp([
  'Denied|Deny|uthoriz|orbid|cannot|permission|privileges|constraint|finalizers|logged|unreachable|KMS|ciphertext|on ?launch|Volume\\.NotFound',
  'dempotent|Revoked|pass ?role|ARN ?is|have ?access|release ?name|allow ?access|DENY|usable|[Ss]ecurity ?[Pp]olicy|"principal|principal:',
  'NotPermitted|Token|OpenID|IDPRejected|redential|creds|AccessKey|Signature|UnrecognizedClient|IMDS',
].join('|'));

/** A CloudTrail event or a decoded message has one of these. */
const WORTH_PARSING = /event_?name|explicitDeny|principal"?:/i;

/** The first line of either, saved as YAML. */
const YAML_START = /^(?:- )?(?:DecodedMessage|allowed|context|explicitDeny|Records|eventVersion|eventName|eventSource|awsRegion|errorCode|userIdentity):/m;

/** How many times a JSON value may have been put into a string. */
const MAX_ESCAPINGS = 3;

/** The refusals in one record of a log. What can be parsed is, and patterns read the rest. */
export function denialsIn(record: string): Denial[] {
  if (!WORTH_READING.test(record.includes('\n') ? record.replace(/\n[\s│┃|>]*/g, '') : record)) {
    return [];
  }
  if (!WORTH_PARSING.test(record)) {
    return inText(record);
  }
  return inValue(record) ?? inYaml(record) ?? splitAtEvents(record).flatMap((piece) => inValue(piece) ?? inText(piece));
}

/** The refusals in a CloudTrail event in any of its wrappings, or in a decoded message. Any other value gives `undefined`. */
export function inValue(given: unknown): AwsDenial[] | undefined {
  const value = parsed(given);
  return decodedValue(parsed(member(value, 'DecodedMessage')) ?? value) ?? eventsIn(value)?.flatMap(denialsOfEvent);
}

function parsed(value: unknown, escapings = 0): unknown {
  if (typeof value !== 'string') {
    return value;
  }
  // YAML folds a long string at its spaces, and an item of a list may keep its comma.
  const text = value.replace(/\n {2,}/g, ' ').replace(/^\s*,/, '');
  try {
    return escapings > MAX_ESCAPINGS ? undefined : parsed(JSON.parse(text.startsWith('{\\') ? `"${text}"` : text), escapings + 1);
  } catch {
    return undefined;
  }
}

function inYaml(record: string): AwsDenial[] | undefined {
  const start = record.search(YAML_START);
  try {
    // Text before a mapping's first key is no part of it, but keys that come before a known one are.
    const documents = start < 0 ? [] : parseYaml(/^(?:- )?\w+:/.test(record) && !/^(Error|User):/.test(record) ? record : record.slice(start), 'log');
    const found = documents.map(({ value }) => inValue(value));
    return found.length === 0 || found.includes(undefined) ? undefined : (found as AwsDenial[][]).flat();
  } catch {
    return undefined;
  }
}

function inText(record: string): Denial[] {
  return readingsOf(record)
    .map((text): Denial[] => [...inAwsText(text), ...readKubernetesMessages(text)])
    .reduce((best, other) => (clarity(other) > clarity(best) ? other : best));
}

function inAwsText(text: string): AwsDenial[] {
  const messages = readAwsMessages(text);
  const decoded = decodedText(text);
  if (!decoded) {
    return withEventText(messages, text);
  }
  // Some tools print the decoded message after the error, and only the error says which kind of policy denied.
  const same = messages.find(({ action }) => action === decoded.action);
  return [
    ...messages.filter((message) => message !== same && message.action !== undefined && message.action !== message.call),
    { ...decoded, call: same?.call, policyType: same?.policyType ?? decoded.policyType },
  ];
}

/** How much a reading of a record has made out. A word that is broken in two costs it a part. */
function clarity(denials: readonly Denial[]): number {
  return denials.reduce((sum, denial) => {
    const parts = denial.type === 'aws' ? partsOf(denial) : [denial.action, denial.namespace, denial.type, ...denial.details ?? []];
    return sum + [...parts, denial.resource, denial.principal && !denial.principal.includes('\n')].filter(Boolean).length;
  }, denials.length > 0 ? 0.5 : 0);
}

function partsOf({ action, call, resource, policyType, explicit, symptom, context }: AwsDenial): unknown[] {
  const known = action && findAction(action);
  return [known, known && call && action !== call, resource?.startsWith('arn:'), policyType !== 'other' && policyType, explicit, symptom, call, context];
}
