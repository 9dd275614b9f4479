import { hasPlaceholder, isPlaceholder } from '../policy/text';
import { digest } from '../private/digest';
import { member, membersOf } from '../private/json';

/** A CloudFormation condition: its truth, or else a clause that spells out when it holds, such as `<Iam/Env> is "prod"`. */
export type Clause = boolean | { readonly text: string; readonly isNegated: boolean };

/** A longer clause is cut short, so that conditions which build on each other cannot outgrow memory. */
const MAX_CLAUSE_LENGTH = 400;

/** What a condition refers to. */
export interface ConditionScope {
  condition(name: string): Clause;
  /** The one text that a value is, or a placeholder. */
  text(value: unknown): string;
}

/** Reads an entry of a template's `Conditions`. */
export function readCondition(expression: unknown, scope: ConditionScope): Clause {
  const [[name, argument] = []] = membersOf(expression);
  const operands = [argument].flat();
  switch (name) {
    case 'Condition':
      return scope.condition(String(argument));
    case 'Fn::Equals':
      return equality(scope.text(operands[0]), scope.text(operands[1]));
    case 'Fn::Not':
      return negation(readCondition(operands[0], scope));
    case 'Fn::And':
    case 'Fn::Or':
      return junction(name === 'Fn::Or', operands.map((operand) => readCondition(operand, scope)));
    default:
      return typeof expression === 'boolean' ? expression : open(`condition ${digest(member(expression, String(name)) ?? expression)} holds`);
  }
}

/** A clause in words. */
export function spell({ text, isNegated }: Exclude<Clause, boolean>): string {
  return isNegated ? `not (${text})` : text;
}

/** `<Iam/Env> is "prod"` */
export function equalityClause(first: string, second: string): string {
  const sides = hasPlaceholder(first) ? [first, second] : [second, first];
  return sides.map((side) => (isPlaceholder(side) ? side : `"${side}"`)).join(' is ');
}

export function open(text: string): Clause {
  return { text: text.length > MAX_CLAUSE_LENGTH ? `${text.slice(0, MAX_CLAUSE_LENGTH)}… (${digest(text)})` : text, isNegated: false };
}

function equality(first: string, second: string): Clause {
  return first === second || (!hasPlaceholder(first) && !hasPlaceholder(second)) ? first === second : open(equalityClause(first, second));
}

function negation(clause: Clause): Clause {
  return typeof clause === 'boolean' ? !clause : { ...clause, isNegated: !clause.isNegated };
}

/** One operand that is `decisive` decides the whole: true for Or, and false for And. */
function junction(decisive: boolean, operands: Clause[]): Clause {
  const undecided = operands.filter((operand) => typeof operand !== 'boolean');
  if (operands.includes(decisive) || undecided.length === 0) {
    return operands.includes(decisive) ? decisive : !decisive;
  }
  return undecided.length === 1 ? undecided[0] : open(`(${undecided.map(spell).sort().join(decisive ? ' or ' : ' and ')})`);
}
