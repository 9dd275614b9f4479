import { lastCallIn } from './calls';
import { AwsDenial, PolicyType, Symptom } from './denial';
import { phrase } from './readings';
import { findAction } from '../../checks/actions/action-table';

/** How far from a refusal its details are looked for. This bounds the work for each, whatever the record's size. */
const REACH = 600;

const CODE = /(?:KMS\.?)?AccessDenied(?:Exception)?|UnauthorizedOperation|AuthorizationError/;
/** The reply to a HEAD request has no body, so each SDK makes up words for its status. */
const STATUS = /api error Forbidden|Forbidden: Forbidden status code|An error occurred \(403/;
const SENTENCE = /(?:[Nn]ot|n['’]t|un) authorized to (?:perform|call|access|invoke)|missing permissions? for/;

const SYMPTOMS: [Symptom, RegExp][] = [
  ['key', /InvalidKMSKey|KMSKeyNotAccessible|inaccessible (?:AWS )?KMS key|KMS key provided is in an incorrect state|ciphertext refers to a/],
  ['launch-error', /Client error on launch/],
  ['vanished-volume', /InvalidVolume\.NotFound/],
  ['spot-role', /ServiceLinkedRoleCreationNotPermitted/],
  ['token', /InvalidIdentityToken|No OpenIDConnect provider found|IDPRejectedClaim/],
  ['credentials', /NoCredentialProviders|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|UnrecognizedClient/],
  ['credentials', /no EC2 IMDS role found|Unable to locate credentials|not able to validate the provided access credentials/],
  ['image', /Not authorized for images/],
  ['launch-template', /not authorized to use launch template/],
  ['simulation', /Action not allowed with tested creds/],
];

const SIGNS = [`${CODE.source}|${STATUS.source}`, SENTENCE.source, ...SYMPTOMS.map(([, pattern]) => pattern.source)];
const SIGN = phrase(new RegExp(`(${SIGNS.join(')|(')})`, 'g'));

const PRINCIPAL = phrase(/(?:\b(?:User|Principal): ["']{0,2}([^\s"']{1,250}?)|(arn:[\w-]{3,20}:(?:iam|sts)::[^\s"']{1,250}?))["']{0,2} is $/);
const ACTION = phrase(/^:? ["'(]{0,2}([a-zA-Z][\w-]{1,40}:[A-Za-z\d]{1,80}?)(?=on resource|because|with an explicit|[^A-Za-z\d]|$)["')]{0,2}/);
const RESOURCE = phrase(
  /^ on (?:the )?resource(?:\(s\))?:? ["']{0,2}((?:(?:role|user|policy|instance profile)\s)?[^\s"';]+?)(?=because|with an explicit|[.,)\]]{0,3}(?:[\s"';]|$))/,
);
const REASON = phrase(/^(?:[.,"']{0,2}| this (?:resource|operation|action)) (?:because|(with an explicit deny))([^]{0,60})/);
const POLICY_ARN = phrase(/^[^:.]{0,80}: (arn:[\w:/+=,@-]{1,250}(?:\.[\w:/+=,@-]{1,80}){0,4})/);
const ENCODED = phrase(/Encoded authorization failure message: ([\w-]{1,20000})(\.\.\.|…)?/y);
const ACTIVITY = new RegExp(
  '\\b(?:add|attach|authoriz|creat|delet|deregister|describ|detach|get|launch|list|modify|put|register|tag|terminat|updat)(?:e|t?ing|ging)?'
  + '(?:\\s(?!with\\b|for\\b|in\\b|to\\b|from\\b)[a-z][a-z\\d]{1,20}\\b(?!-)){1,3}', 'gi',
);

const POLICY_TYPES: [PolicyType, RegExp][] = [
  ['identity', /identity-basedpolic/],
  ['scp', /servicecontrolpolic/],
  ['rcp', /resourcecontrolpolic/],
  ['boundary', /permissions?boundar/],
  ['session', /sessionpolic/],
  ['endpoint', /endpointpolic/],
  ['trust', /trustpolic/],
  ['resource', /resource-basedpolic|resourcedoesnotexist/],
];

/** One place where a text shows a refusal. A message often has several: a code, a general sentence, and one with the details. */
interface Sign {
  readonly start: number;
  readonly end: number;
  readonly code?: string;
  readonly denial: Omit<AwsDenial, 'type'>;
}

/** The refusals in the error messages of AWS's services, SDKs and tools. */
export function readAwsMessages(text: string): AwsDenial[] {
  const signs = [...text.matchAll(SIGN)].flatMap((match) => readSign(text, match) ?? []);
  // A code in a field of its own only repeats the message, if there is one.
  const inMessages = signs.filter(({ code, start }) => !code || !/code["']{0,2}\s?[:=]\s?["']{0,2}(Client\.)?$/i.test(text.slice(Math.max(0, start - 20), start)));

  let readUpTo = 0;
  return groupByMessage(text, inMessages.length > 0 ? inMessages : signs).flatMap((message) => {
    const detailed = message.filter(({ denial }) => denial.action ?? denial.principal);
    const chosen = detailed.length > 0 ? detailed : [message.find(({ denial }) => denial.symptom) ?? message.at(-1)!];
    const messageCode = message.find((sign) => sign.code)?.code;
    const denials = chosen.map((sign) => {
      // The CLI names the call after the code.
      const lead = text.slice(Math.max(readUpTo, sign.start - REACH), sign.start) + (/^\)\s?when[^:]*/.exec(text.slice(sign.end, sign.end + 120))?.[0] ?? '');
      readUpTo = sign.end;
      return { ...complete(sign.denial, messageCode, lead), encodedMessage: encodedMessageAfter(text, sign.end) };
    });
    // One entry may quote its error twice, as `error` and `errorVerbose` do.
    return [...new Map(denials.reverse().map((denial) => [`${denial.action} ${denial.resource} ${denial.principal}`, denial])).values()].reverse();
  });
}

function readSign(text: string, match: RegExpMatchArray): Sign | undefined {
  const [found, code, sentence, ...symptoms] = match;
  const [start, end] = [match.index!, match.index! + found.length];
  const [before, after] = [text.slice(Math.max(0, start - REACH), start), text.slice(end, end + 4 * REACH)];
  if (code) {
    return { start, end, code, denial: code.startsWith('KMS') ? { symptom: 'key' } : {} };
  }
  if (sentence) {
    const denial = readSentence(before, after);
    return denial.action || denial.principal?.startsWith('arn:') || /^\s?this\s?operation/.test(after) ? { start, end, denial } : undefined;
  }
  const [symptom] = SYMPTOMS[symptoms.findIndex((group) => group !== undefined)];
  if (symptom === 'simulation') {
    const field = /\baction"?[=:]\s?"?([\w-]{2,40}:\w{1,80})/;
    return { start, end, denial: { symptom, action: (field.exec(after.slice(0, 100)) ?? field.exec(before))?.[1] } };
  }
  if (symptom === 'spot-role') {
    return { start, end, denial: { symptom, action: 'iam:CreateServiceLinkedRole' } };
  }
  // A volume that is not found is a sign only while it is being created.
  return symptom !== 'vanished-volume' || /creat\w{1,3}\s?volume|provision/i.test(before) ? { start, end, denial: { symptom } } : undefined;
}

/** `User: P is not authorized to perform: A on resource: R because…`, of which any part may be missing. */
function readSentence(before: string, after: string): Sign['denial'] {
  const principal = /is\s?$/.test(before.slice(-3)) ? PRINCIPAL.exec(before.slice(-300)) : null;
  const action = ACTION.exec(after);
  const afterAction = after.slice(action?.[0].length);
  const resource = RESOURCE.exec(afterAction);
  const afterResource = afterAction.slice(resource?.[0].length);
  const [, explicit, reason] = REASON.exec(afterResource) ?? [];
  const words = reason?.replace(/\s/g, '').toLowerCase();
  return {
    principal: principal?.[1] ?? principal?.[2],
    action: action ? findAction(action[1])?.name ?? action[1] : undefined,
    resource: resource?.[1],
    explicit: explicit ? true : undefined,
    policyType: words === undefined ? undefined : POLICY_TYPES.find(([, pattern]) => pattern.test(words))?.[0] ?? 'other',
    deniedBy: explicit && POLICY_ARN.exec(afterResource)?.[1],
  };
}

/** Signs belong to one message if they share a line, or if a wrapped line goes on from a code to its sentence. */
function groupByMessage(text: string, signs: readonly Sign[]): Sign[][] {
  const messages: Sign[][] = [];
  signs.forEach((sign, index) => {
    const previous = signs[index - 1];
    const gap = previous && text.slice(previous.end, sign.start);
    if (previous && (!gap.includes('\n') || (!sign.code && !previous.denial.action && isPreamble(gap)))) {
      messages.at(-1)!.push(sign);
    } else {
      messages.push([sign]);
    }
  });
  return messages;
}

/** Whether a text is only what AWS puts between an error code and the sentence that it introduces. */
function isPreamble(gap: string): boolean {
  return gap.length < REACH
    && /^(?:\.?\w{0,20}\)?(?:whencallingthe\w{1,80})?:|thisoperation\.)(?:Youare|User:\S{1,250}is|The)?$/.test(gap.replace(/\s/g, ''));
}

function complete(denial: Sign['denial'], code: string | undefined, lead: string): AwsDenial {
  const call = lastCallIn(lead, code);
  const action = denial.action ?? (denial.symptom ? undefined : call);
  if (action ?? denial.symptom) {
    return { type: 'aws', ...denial, action, call, code };
  }
  const activity = [...lead.slice(-300).matchAll(ACTIVITY)].pop()?.[0].replace(/\n/g, ' ');
  const service = code === 'UnauthorizedOperation' ? 'ec2' : /\bs3(aws)?\b/i.test(lead.slice(-300)) ? 's3' : undefined;
  return { type: 'aws', ...denial, code, activity, service };
}

/** An empty text stands for a message that is there but cut short, and so cannot be decoded. */
function encodedMessageAfter(text: string, from: number): string | undefined {
  const offset = text.slice(from, from + REACH).search(/Encoded\s?auth/);
  ENCODED.lastIndex = from + offset;
  const match = offset < 0 ? null : ENCODED.exec(text);
  return match ? (match[2] ? '' : match[1]) : undefined;
}
