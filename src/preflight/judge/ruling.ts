import { Advice } from '../advice/remedies';

export type Verdict = 'allowed' | 'refused' | 'unknown';

/** A verdict, with what to do about it. */
export interface Answer extends Partial<Advice> {
  readonly verdict: Verdict;
}

/** The answer for one request. */
export interface Ruling extends Answer {
  readonly action: string;
  readonly resource: string;
  readonly count: number;
  /** When it was first made, if a trail shows it. */
  readonly time?: number;
}
