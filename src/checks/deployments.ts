import { AppResource } from '../app-model/model';
import { member } from '../private/json';
import { partitionOf } from '../private/partition';
import { Stack } from '../template/stack';
import { Branches } from '../template/value';

/** A rule reads few conditions, so this many deployments cover nearly every resource in full. */
const MAX_DEPLOYMENTS = 2048;

/** CloudFormation refuses conditions that form a cycle. Nesting this deep means that the template has one. */
const MAX_NESTING = 50;

/** One way in which a template's conditions can turn out. A comparison gets its answer when a rule first depends on it. */
export class Deployment implements Branches {
  /** The conditions that were asked for, and how each turned out. */
  public readonly outcomes = new Map<string, boolean>();
  /** The comparisons that could have gone either way, with their answers, in order. */
  public readonly answers: Map<string, boolean>;
  /** For each compared value, the texts that it was taken to equal or not. */
  private readonly comparisons = new Map<string, Map<string, boolean>>();

  constructor(private readonly stack: Stack, given: Array<[string, boolean]> = [], private readonly otherwise = true) {
    this.answers = new Map(given);
  }

  public holds(condition: string): boolean {
    if (!this.outcomes.has(condition)) {
      this.outcomes.set(condition, this.evaluate({ Condition: condition }, 0));
    }
    return this.outcomes.get(condition)!;
  }

  /** Whether the resource is created. */
  public creates(logicalId: string): boolean {
    const condition = ['Resources', logicalId, 'Condition'].reduce(member, this.stack.template.json);
    return typeof condition !== 'string' || this.holds(condition);
  }

  private evaluate(expression: unknown, depth: number): boolean {
    const holds = (operand: unknown): boolean => this.evaluate(operand, depth + 1);
    const [all, any, not, equals] = ['And', 'Or', 'Not', 'Equals'].map((name) => member(expression, `Fn::${name}`)).map((operands) => (
      Array.isArray(operands) ? operands : undefined
    ));
    const definition = member(member(this.stack.template.json, 'Conditions'), String(member(expression, 'Condition')));
    if (definition !== undefined && depth < MAX_NESTING) {
      return holds(definition);
    }
    return all?.every(holds) ?? any?.some(holds) ?? not?.every((operand) => !holds(operand))
      ?? (equals ? this.areEqual(equals) : this.answer(expression));
  }

  private areEqual(operands: unknown[]): boolean {
    const [text, other] = operands.filter((operand) => typeof operand !== 'object').map(String);
    const value = operands.find((operand) => typeof operand === 'object');
    if (text === undefined || value === undefined) {
      return text === undefined ? this.answer(operands) : text === other;
    }
    const known = this.comparisons.get(JSON.stringify(value)) ?? new Map<string, boolean>();
    this.comparisons.set(JSON.stringify(value), known);
    if (!known.has(text)) {
      known.set(text, [...known.values()].includes(true) ? false
        : this.settledByStack(value, text) ?? this.settledByAllowedValues(value, text, known) ?? this.answer([value, text]));
    }
    return known.get(text)!;
  }

  /** A stack with no region is taken to be in a commercial one. The CDK itself turns features off for China in this way. */
  private settledByStack(value: unknown, text: string): boolean | undefined {
    const { account, region, partition = 'aws' } = this.stack;
    const name = String(member(value, 'Ref'));
    const actual = member({ 'AWS::AccountId': account, 'AWS::Region': region, 'AWS::Partition': partition }, name);
    return actual !== undefined ? actual === text : name === 'AWS::Region' && partitionOf(text) !== partition ? false : undefined;
  }

  private settledByAllowedValues(value: unknown, text: string, known: Map<string, boolean>): boolean | undefined {
    const allowed = ['Parameters', String(member(value, 'Ref')), 'AllowedValues'].reduce(member, this.stack.template.json);
    const left = Array.isArray(allowed) ? allowed.map(String).filter((candidate) => !known.has(candidate)) : undefined;
    return left && (left.length === 1 || !left.includes(text)) ? left.includes(text) : undefined;
  }

  private answer(comparison: unknown): boolean {
    const key = String(JSON.stringify(comparison));
    if (!this.answers.has(key)) {
      this.answers.set(key, this.otherwise);
    }
    return this.answers.get(key)!;
  }
}

/** In which deployments a resource has a fault. */
export type Occurrence =
  | { readonly in: 'all' | 'none' | 'unknown' }
  | { readonly in: 'some'; readonly outcomes: ReadonlyMap<string, boolean> };

/** Tries a test in each deployment that creates a resource and that the test can tell from the others. */
export function occurrenceOf({ stack, logicalId }: AppResource, isFaulty: (deployment: Deployment) => boolean): Occurrence {
  let faulty: Deployment | undefined;
  let isEverSound = false;
  const attempt = (deployment: Deployment): void => {
    if (deployment.creates(logicalId)) {
      if (isFaulty(deployment)) {
        faulty ??= deployment;
      } else {
        isEverSound = true;
      }
    }
  };

  // Each deployment leads to those that first differ from it in one of its own answers, so those with few "no"s come first.
  const queue: Array<Array<[string, boolean]>> = [[]];
  let tried = 0;
  while (tried < Math.min(queue.length, MAX_DEPLOYMENTS)) {
    const given = queue[tried++];
    const deployment = new Deployment(stack, given);
    attempt(deployment);
    const answers = [...deployment.answers];
    for (let index = given.length; index < answers.length && queue.length <= MAX_DEPLOYMENTS; index++) {
      queue.push([...answers.slice(0, index), [answers[index][0], false]]);
    }
  }
  const isComplete = tried === queue.length;
  if (!isComplete) {
    attempt(new Deployment(stack, [], false));
  }
  if (faulty) {
    return isComplete && !isEverSound ? { in: 'all' } : { in: 'some', outcomes: faulty.outcomes };
  }
  return { in: isComplete ? 'none' : 'unknown' };
}
