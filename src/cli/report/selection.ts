import { AppModel } from '../../app-model/model';
import { matchesPattern } from '../../policy/patterns';
import { InputError } from '../../private/input-error';
import { listOf, unique } from '../../private/words';
import { Stack } from '../../template/stack';

/** Paths or patterns. A stack may also be given by its name in CloudFormation. */
export interface Filter {
  readonly stage?: readonly string[];
  readonly stack?: readonly string[];
}

const MOST_NAMES_LISTED = 12;

/** The stacks in any of the stages, and any of the stacks with their nested ones. Without a filter that is all. */
export function selectStacks({ stacks }: AppModel, { stage = [], stack = [] }: Filter): Set<Stack> {
  if (stage.length + stack.length === 0) {
    return new Set(stacks);
  }
  const select = (flag: keyof Filter, pattern: string, namesOf: (candidate: Stack) => string[]): Stack[] => {
    const fits = (name: string): boolean => matchesPattern(pattern, name) || matchesPattern(`${pattern}/*`, name);
    const found = stacks.filter((candidate) => namesOf(candidate).some(fits));
    if (found.length === 0) {
      const known = unique(stacks.filter(({ parent }) => !parent).flatMap((candidate) => namesOf(candidate).slice(0, 1)));
      throw new InputError(`--${flag} ${pattern}`, known.length === 0
        ? `The assembly has no ${flag}s. Leave the option out.`
        : `The assembly has no such ${flag}. It has ${listOf(known, 'and', MOST_NAMES_LISTED)}.`);
    }
    return found;
  };
  return new Set([
    ...stage.flatMap((pattern) => select('stage', pattern, (candidate) => (candidate.stage === '' ? [] : [candidate.stage]))),
    ...stack.flatMap((pattern) => select('stack', pattern, namesOfStack)),
  ]);
}

function namesOfStack({ path, name, parent }: Stack): string[] {
  return [path, name, ...parent ? namesOfStack(parent.stack) : []];
}
