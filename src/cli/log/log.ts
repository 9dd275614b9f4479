import { readAwsRecord } from './aws-records';
import { decodeLog } from '../../input/decode';
import { AwsDenial, Denial } from './denial';
import { readKubernetesMessages } from './kubernetes-messages';
import { readingsOf } from './readings';
import { MAX_RECORD_LENGTH, RecordSplitter } from './records';
import { findAction } from '../../policy/actions/action-table';
import { InputError } from '../../private/input-error';

/** Beyond this many different denials, new ones lose their resource; beyond twice as many, they are only counted. */
export const MAX_GROUPS = 1000;

/** Every refusal has one of these, and few other lines do. */
const WORTH_READING = new RegExp([
  'Denied|Deny|uthoriz|orbid|cannot|permission|privileges|constraint|finalizers|logged|unreachable|KMS|ciphertext|on ?launch|Volume\\.NotFound',
  'dempotent|Revoked|pass ?role|ARN ?is|have ?access|release ?name|allow ?access|DENY|usable|[Ss]ecurity ?[Pp]olicy|"principal',
  'NotPermitted|Token|OpenID|IDPRejected|redential|creds|AccessKey|Signature|UnrecognizedClient|IMDS',
].join('|'));

/** One denial, and how often the log has it. */
export interface Group {
  denial: Denial;
  count: number;
}

/** The denials of any number of logs, with the repeats grouped, in constant memory. */
export class Denials {
  /** What the reader of the result should know about the input, a line each. */
  public readonly warnings = new Set<string>();
  private readonly byKey = new Map<string, Group>();

  /** The most frequent first, and otherwise in the order of the log. */
  public get groups(): Group[] {
    return [...this.byKey.values()].sort((a, b) => b.count - a.count);
  }

  public async read(bytes: AsyncIterable<Uint8Array>, source: string): Promise<void> {
    let [isEmpty, isDamaged, hasDenials] = [true, false, false];
    const splitter = new RecordSplitter((record) => {
      for (const denial of denialsIn(record)) {
        hasDenials = true;
        this.add(denial);
      }
    });
    for await (const text of decodeLog(bytes, source, () => { isDamaged = true; })) {
      isEmpty &&= text.trim() === '';
      splitter.write(text);
    }
    splitter.end();

    const damage = 'The gzip data is cut short or damaged.';
    if (isEmpty || (isDamaged && !hasDenials)) {
      throw new InputError(source, isDamaged ? `${damage} Fetch the file again.` : 'It is empty. Give a log or an error message.');
    }
    if (isDamaged) {
      this.warnings.add(`${source}: ${damage} Only what precedes that was read.`);
    }
    if (splitter.hasCut) {
      this.warnings.add(`${source}: A record of over ${MAX_RECORD_LENGTH} characters was read in pieces. A denial across two of them may be missed.`);
    }
  }

  private add(denial: Denial): void {
    const key = keyOf(denial);
    const group = this.byKey.get(key);
    if (group) {
      group.count++;
      // A later copy may tell more, as a decoded message does.
      const more = Object.entries(denial).filter(([name, value]) => value !== undefined && !(name in group.denial));
      group.denial = more.length > 0 ? detached({ ...group.denial, ...Object.fromEntries(more) }) : group.denial;
    } else if (this.byKey.size >= MAX_GROUPS && denial.resource !== undefined) {
      this.warnings.add(`There are over ${MAX_GROUPS} different denials. The later ones are grouped without their resources.`);
      this.add({ ...denial, resource: undefined });
    } else if (this.byKey.size >= 2 * MAX_GROUPS) {
      this.warnings.add(`There are over ${2 * MAX_GROUPS} different denials. The later ones are left out: filter the log, and run this again.`);
    } else {
      this.byKey.set(key, { denial: detached(denial), count: 1 });
    }
  }
}

/** A principal without its session, which changes with every pod and instance. */
export function withoutSession(principal: string | null | undefined): string | undefined {
  return principal?.replace(/(:assumed-role\/[^/]+)\/.*/, '$1');
}

function denialsIn(record: string): Denial[] {
  if (!WORTH_READING.test(record.includes('\n') ? record.replace(/\n[\s│┃|>]*/g, '') : record)) {
    return [];
  }
  return readingsOf(record)
    .map((text): Denial[] => [...readAwsRecord(text), ...readKubernetesMessages(text)])
    .reduce((best, other) => (clarity(other) > clarity(best) ? other : best));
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

function keyOf(denial: Denial): string {
  const particulars = denial.type === 'aws'
    ? [denial.policyType, denial.explicit, denial.symptom, denial.service, denial.activity?.toLowerCase()]
    : [denial.namespace, denial.details, denial.missingRoles];
  return JSON.stringify([denial.type, denial.action, denial.resource, withoutSession(denial.principal), particulars]);
}

/** A copy without undefined members. A slice of a string would keep the whole piece of the log in memory. */
function detached(denial: Denial): Denial {
  return JSON.parse(JSON.stringify(denial));
}
