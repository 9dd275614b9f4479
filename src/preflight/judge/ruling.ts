import { Advice } from '../advice/remedies';

export type Verdict = 'allowed' | 'refused' | 'unknown';

/** The verdict on one request. */
export interface Ruling extends Partial<Advice> {
  readonly verdict: Verdict;
  readonly action: string;
  readonly resource: string;
  readonly count: number;
  /** When it was first made, if a trail shows it. */
  readonly time?: number;
}
