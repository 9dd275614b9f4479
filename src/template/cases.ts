import { placeholder } from '../policy/text';
import { digest } from '../private/digest';

/** For each open question that was asked, the clause that answers it. */
export type Assumptions = ReadonlyMap<string, string>;

/** A value, and what a deployment must be like to give it. */
export interface Case<Value = unknown> {
  readonly value: Value;
  readonly assumed: Assumptions;
}

/** Picks one of the clauses that can answer a question, and gives its index. The same question always gets the same answer. */
export type Ask = (question: string, clauses: readonly string[]) => number;

export const NOTHING_ASSUMED: Assumptions = new Map();

/** More cases than this are not told apart: a value that has them counts as unknown. */
export const MAX_CASES = 256;

/**
 * Runs `read` once for each way to answer the questions that it asks, beyond those that `given` answers.
 * A value that is the same in all of them is one case.
 */
export function casesOf(given: Assumptions, read: (ask: Ask) => unknown): Case[] {
  const cases: Case[] = [];
  const pending = [given];
  while (pending.length > 0 && cases.length < MAX_CASES) {
    let assumed = pending.shift()!;
    const value = read((question, clauses) => {
      if (!assumed.has(question)) {
        const [first, ...others] = clauses.map((clause) => new Map(assumed).set(question, clause));
        pending.push(...others);
        assumed = first;
      }
      return clauses.indexOf(assumed.get(question)!);
    });
    cases.push({ value, assumed });
  }
  if (pending.length > 0) {
    return [{ value: tooManyCases(cases.map(({ value }) => value)), assumed: given }];
  }
  const varies = cases.length > 1 && new Set(cases.map(({ value }) => JSON.stringify(value))).size > 1;
  return varies ? cases : [{ value: cases[0].value, assumed: given }];
}

/** The placeholder for a value that is not followed through all its cases. It changes with `content`. */
export function tooManyCases(content: unknown): string {
  return placeholder(`Cases.${digest(content)}`);
}

/** The clauses of some assumptions. */
export function clausesOf(assumed: Assumptions): string[] {
  return [...assumed.values()];
}
