import { Denial } from './denial';
import { denialsIn, inValue } from './record-denials';
import { MAX_RECORD_LENGTH, RecordSplitter } from './records';
import { TableReader } from './table';
import { eventsIn } from '../../input/cloudtrail/containers';
import { findHeader } from '../../input/csv-stream';
import { decodeLog } from '../../input/decode';
import { HEAD_LENGTH, TextReader } from '../../input/documents';
import { InputError } from '../../private/input-error';

/** Beyond this many different denials, new ones lose their resource; beyond twice as many, they are only counted. */
export const MAX_GROUPS = 1000;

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
  private total = 0;

  /** The most frequent first, and otherwise in the order of the log. */
  public get groups(): Group[] {
    return [...this.byKey.values()].sort((a, b) => b.count - a.count);
  }

  /** Adds the denials of one log, and says whether it had any text. */
  public async read(bytes: AsyncIterable<Uint8Array>, source: string): Promise<boolean> {
    let [isEmpty, isDamaged] = [true, false];
    const before = this.total;
    let reader: TextReader | undefined;
    for await (const text of decodeLog(bytes, source, () => { isDamaged = true; })) {
      isEmpty &&= text.trim() === '';
      (reader ??= this.readerFor(text, source)).write(text);
    }
    reader?.end();

    const damage = 'The gzip data is cut short or damaged.';
    if (isDamaged && this.total === before) {
      throw new InputError(source, `${damage} Fetch the file again.`);
    }
    if (isDamaged) {
      this.warnings.add(`${source}: ${damage} Only what precedes that was read.`);
    }
    return !isEmpty;
  }

  private readerFor(head: string, source: string): TextReader {
    const warn = (problem: string): void => { this.warnings.add(`${source}: ${problem}`); };
    const addAll = (denials: readonly Denial[]): void => denials.forEach((denial) => this.add(denial));
    const header = /^\s*[[{]/.test(head) ? undefined : findHeader(head.slice(0, HEAD_LENGTH));
    if (!header) {
      return new RecordSplitter((record) => addAll(denialsIn(record)),
        () => warn(`A record of over ${MAX_RECORD_LENGTH} characters was read in pieces. A denial across two of them may be missed.`));
    }
    return new TableReader(head, header, (row) => {
      if (eventsIn(row)?.some(({ showsErrors }) => !showsErrors)) {
        warn('The table has no column for the error code, so it cannot show a denial.');
      }
      addAll(inValue(row) ?? denialsIn(Object.values(row as object).join(' ')));
    }, (line) => {
      warn('A row of the table is cut short or damaged. A denial in it may be missed.');
      addAll(denialsIn(line));
    });
  }

  private add(denial: Denial): void {
    this.total++;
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
