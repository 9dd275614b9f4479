import { Ruling, Verdict } from './judge/ruling';
import { Origin } from './need';
import { remembered } from '../private/maps';

/** The verdict on equal requests of one identity, or on a part of the input that could not be used. */
export interface Outcome {
  readonly verdict: Verdict;
  /** The construct path. Absent for an outcome about a file. */
  readonly identity?: string;
  readonly action?: string;
  readonly resource?: string;
  readonly prop?: string;
  readonly advice?: string;
  /** For a refusal the command that mends it, and for an unknown the one whose output would settle it. */
  readonly command?: string;
  /** How often IAM was asked, or will be. */
  readonly count: number;
  /** Where it was first seen. */
  readonly origin?: Partial<Origin>;
}

export interface Period {
  readonly from: string;
  readonly to: string;
}

/** What the input held about one identity. */
export interface Coverage {
  readonly identity: string;
  /** The roles and users whose calls were judged, as `role/NAME`. */
  readonly callers: readonly string[];
  readonly calls: number;
  /** Further calls, which were refused at the time and so are no loss. */
  readonly alreadyDenied: number;
  readonly period?: Period;
  /** Whether any Kubernetes object concerns it. */
  readonly hasObjects: boolean;
  /** The optional props that no call and no object needed. Empty without calls. */
  readonly unusedProps: readonly string[];
  /** The actions that it is granted and that a default trail never shows. */
  readonly unrecordedActions: readonly string[];
}

export interface PreflightResult {
  readonly verdict: Verdict;
  /** The refused, then the unknown, then the allowed. */
  readonly outcomes: readonly Outcome[];
  /** The times of the first and the last event, by any caller. */
  readonly period?: Period;
  readonly identities: readonly Coverage[];
  /** The paths of the library's identities that nothing in the input concerns. */
  readonly unchecked: readonly string[];
  readonly notes: readonly string[];
}

/** A ruling, or a doubt that is about no one request. */
type Counted = Pick<Ruling, 'verdict' | 'count'> & Partial<Ruling>;

const WORST_FIRST: Verdict[] = ['refused', 'unknown', 'allowed'];

/** Gathers rulings. Equal ones are counted, and the allowed ones are one for each action. */
export class Outcomes {
  /** How many requests could not be judged, and are no loss because they failed anyway. */
  public moot = 0;
  private readonly byKey = new Map<string, { -readonly [Key in keyof Outcome]: Outcome[Key] }>();

  /** @param print gives the app model's texts as people read them */
  constructor(private readonly print: (text: string) => string) {}

  public get all(): Outcome[] {
    return WORST_FIRST.flatMap((verdict) => [...this.byKey.values()].filter((outcome) => outcome.verdict === verdict))
      .map(({ identity, resource, advice, ...rest }) => (
        { ...rest, identity: identity && this.print(identity), resource: resource && this.print(resource), advice: advice && this.print(advice) }
      ));
  }

  public get verdict(): Verdict {
    return WORST_FIRST.find((verdict) => [...this.byKey.values()].some((outcome) => outcome.verdict === verdict)) ?? 'allowed';
  }

  /** @param isMoot whether the call failed anyway, in a way that leaves nothing to find out */
  public add(identity: string | undefined, ruling: Counted, origin?: () => Partial<Origin>, isMoot = false): void {
    const { verdict, action, resource, prop, advice, command, count } = ruling;
    if (isMoot && verdict === 'unknown') {
      this.moot += count;
      return;
    }
    const key = verdict === 'allowed' ? `${identity}\n${action}` : [identity, verdict, action, resource, advice].join('\n');
    const same = remembered(this.byKey, key, () => ({ verdict, identity, action, resource, prop, advice, command, count: 0, origin: origin?.() }));
    same.count += count;
    same.resource = resource && covering(same.resource!, resource);
  }
}

export function periodOf({ from, to }: { readonly from: number; readonly to: number }): Period | undefined {
  return from > to ? undefined : { from: timeAsText(from), to: timeAsText(to) };
}

export function timeAsText(time: number): string {
  return new Date(time).toISOString().replace('.000Z', 'Z');
}

/** The whole parts that two ARNs have in common, and `*` for the rest. */
function covering(a: string, b: string): string {
  if (a === b || (a.endsWith('*') && b.startsWith(a.slice(0, -1)))) {
    return a;
  }
  const length = [...a].findIndex((character, index) => character !== b[index]);
  return `${a.slice(0, length < 0 ? a.length : length).replace(/[^:/]*$/, '')}*`;
}
