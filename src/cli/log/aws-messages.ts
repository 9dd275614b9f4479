import { lastActivityIn } from './activity';
import { lastCallIn } from './calls';
import { AwsDenial } from './denial';
import { phrase } from './readings';
import { readSentence, SENTENCE } from './sentence';
import { readSymptom, WORDINGS } from './symptoms';

/** How far from a refusal its details are looked for. This bounds the work for each, whatever the record's size. */
const REACH = 600;

const CODE = /(?:KMS\.?)?AccessDenied(?:Exception)?|UnauthorizedOperation|AuthorizationError/;
/** The reply to a HEAD request has no body, so each SDK makes up words for its status. */
const STATUS = /api error Forbidden|Forbidden: Forbidden status code|An error occurred \(403/;

const SIGNS = [`${CODE.source}|${STATUS.source}`, SENTENCE.source, ...WORDINGS.map(({ pattern }) => pattern.source)];
const SIGN = phrase(new RegExp(`(${SIGNS.join(')|(')})`, 'g'));

const CODE_FIELD = /(?:code|reason)["']{0,2}\s?[:=]\s?["']{0,2}(?:Client\.)?$/i;
const ENCODED = phrase(/Encoded authorization failure message: ([\w-]{1,20000})(\.\.\.|…)?/y);

/** What gives a service away in the words around a refusal that names no action. */
const SERVICE_MARKS: [AwsDenial['service'], RegExp][] = [
  ['ec2', /UnauthorizedOperation|Encoded\s?authorization/],
  ['s3', /\bs3(?:aws)?\b|\bhost\s?id:/i],
  ['sqs', /\bsqs\b/i],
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
  const inMessages = signs.filter(({ code, start }) => !code || !CODE_FIELD.test(text.slice(Math.max(0, start - 20), start)));

  let readUpTo = 0;
  const all = groupByMessage(text, inMessages.length > 0 ? inMessages : signs).flatMap((message) => {
    const messageCode = message.find((sign) => sign.code)?.code;
    const preamble = text.slice(Math.max(readUpTo, message[0].start - REACH), message[0].start);
    const denials = clearestOf(message).map((sign): AwsDenial => {
      // The CLI names the call after the code.
      const lead = text.slice(Math.max(readUpTo, sign.start - REACH), sign.start) + (/^\)\s?when[^:]*/.exec(text.slice(sign.end, sign.end + 120))?.[0] ?? '');
      readUpTo = sign.end;
      const call = text.endsWith('call', sign.end) ? sign.denial.action : lastCallIn(lead, messageCode);
      const action = sign.denial.action ?? (sign.denial.symptom ? undefined : call);
      const hints = action ?? sign.denial.symptom ? {} : hintsIn(preamble, text.slice(message[0].start, sign.end + 120));
      return { type: 'aws', ...sign.denial, ...hints, action, call, code: messageCode, encodedMessage: encodedMessageAfter(text, sign.end) };
    });
    // One entry may quote its error twice, as `error` and `errorVerbose` do.
    return [...new Map(denials.reverse().map((denial) => [`${denial.action} ${denial.resource} ${denial.principal}`, denial])).values()].reverse();
  });
  // In indented JSON, a program's summary is on another line than the error. Only what AWS wrote has a code.
  const explained = new Set(all.flatMap(({ code, call }) => (code && call) ?? []));
  return all.filter(({ code, call, action }) => code ?? !(call && call === action && explained.has(call)));
}

function readSign(text: string, match: RegExpMatchArray): Sign | undefined {
  const [found, code, sentence, ...wordings] = match;
  const [start, end] = [match.index!, match.index! + found.length];
  const [before, after] = [text.slice(Math.max(0, start - REACH), start), text.slice(end, end + 4 * REACH)];
  if (code) {
    return { start, end, code, denial: code.startsWith('KMS') ? { symptom: 'key' } : {} };
  }
  const denial = sentence ? readSentence(before, after) : readSymptom(WORDINGS[wordings.findIndex((group) => group !== undefined)], before, after);
  return denial && { start, end, denial };
}

/** The signs of a message that say the most. A program's own summary gives way to the words of AWS, which may name another action. */
function clearestOf(message: readonly Sign[]): Sign[] {
  const detailed = message.filter(({ denial }) => denial.principal ?? denial.resource);
  if (detailed.length > 0) {
    return detailed;
  }
  const named = message.filter(({ denial }) => denial.action);
  const { policyType, explicit } = message.find(({ denial }) => !denial.action && denial.policyType)?.denial ?? {};
  return (named.length > 0 ? named : [message.find(({ denial }) => denial.symptom) ?? message.at(-1)!])
    .map((sign) => (policyType && !sign.denial.policyType ? { ...sign, denial: { ...sign.denial, policyType, explicit } } : sign));
}

/** Signs belong to one message if they share a line, or if a wrapped line goes on from a code to its sentence. */
function groupByMessage(text: string, signs: readonly Sign[]): Sign[][] {
  const wordsOf = ({ start, end }: Sign): string => text.slice(start, end).replace(/\s/g, '');
  // A symptom's code is often followed by its sentence. The same words again are another message.
  const restates = (sign: Sign, message: readonly Sign[]): boolean => sign.denial.symptom !== undefined && sign.denial.symptom !== 'simulation'
    && message.length < 3 && message.every((other) => other.denial.symptom === sign.denial.symptom && wordsOf(other) !== wordsOf(sign));
  const messages: Sign[][] = [];
  signs.forEach((sign, index) => {
    const previous = signs[index - 1];
    const gap = previous && text.slice(previous.end, sign.start);
    if (previous && (!gap.includes('\n') || (!sign.code && isPreamble(gap, previous)) || restates(sign, messages.at(-1)!))) {
      messages.at(-1)!.push(sign);
    } else {
      messages.push([sign]);
    }
  });
  return messages;
}

/** Whether a text is only what comes between an error code, or Karpenter's summary, and the sentence that it introduces. */
function isPreamble(gap: string, previous: Sign): boolean {
  const pattern = previous.denial.action
    ? /^\w{2,40}:\w{1,80}:Useris$/
    : /^(?:\.?\w{0,20}\)?(?:whencallingthe\w{1,80})?:|thisoperation\.)(?:Youare|(?:User:\S{1,250})?is|The|UnauthorizedException!)?$/;
  return gap.length < REACH && pattern.test(gap.replace(/\s/g, ''));
}

/** What is left to go by when a message names no action. */
function hintsIn(preamble: string, message: string): Sign['denial'] {
  const near = preamble.slice(-300);
  if (/fleet\s?error|errorSet/.test(near)) {
    return { symptom: 'fleet' };
  }
  return { activity: lastActivityIn(near), service: SERVICE_MARKS.find(([, marks]) => marks.test(near + message))?.[0] };
}

/** An empty text stands for a message that is there but cut short, and so cannot be decoded. */
function encodedMessageAfter(text: string, from: number): string | undefined {
  const offset = text.slice(from, from + REACH).search(/Encoded\s?auth/);
  ENCODED.lastIndex = from + offset;
  const match = offset < 0 ? null : ENCODED.exec(text);
  return match ? (match[2] ? '' : match[1]) : undefined;
}
