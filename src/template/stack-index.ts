import { labelled } from './names';
import { Stack } from './stack';
import { member, membersOf } from '../private/json';
import { append } from '../private/maps';

/** A value that a stack offers to others. */
export interface Output {
  readonly stack: Stack;
  /** The keys that lead to it in the template. */
  readonly keys: readonly string[];
}

/** An entry of a template's `Outputs`. */
export function outputOf(stack: Stack, name: string): Output {
  return { stack, keys: ['Outputs', name, 'Value'] };
}

/** Finds the stack at the other end of a reference. */
export class StackIndex {
  private exports?: Map<string, Output[]>;

  /** @param textOf links a value of a stack's template */
  constructor(private readonly stacks: readonly Stack[], private readonly textOf: (stack: Stack, value: unknown) => string) {}

  public nestedStack(stack: Stack, logicalId: string): Stack | undefined {
    return this.stacks.find(({ parent }) => parent?.stack === stack && parent.logicalId === logicalId);
  }

  /** The stack that defines a logical ID. Until synthesis makes an export for it, a reference names another stack's resource directly. */
  public owner(from: Stack, logicalId: string): Stack {
    const defines = ({ stage, template }: Stack): boolean => stage === from.stage && template.resource(logicalId) !== undefined;
    return defines(from) ? from : this.stacks.find(defines) ?? from;
  }

  /** The output behind `Fn::ImportValue`. */
  public exporter(from: Stack, exportName: string): Output | undefined {
    const candidates = this.exportsByName().get(withStackName(exportName, from)) ?? [];
    return only(nearest(from, candidates.filter(({ stack }) => mayEqual(stack.region, from.region))));
  }

  /** The output behind `Fn::GetStackOutput`. With a role, it may be in another account. */
  public stackOutput(from: Stack, argument: unknown): Output | undefined {
    const region = member(argument, 'Region') ?? from.region;
    const candidates = this.stacks.filter(({ name }) => name === member(argument, 'StackName'))
      .map((stack) => outputOf(stack, String(member(argument, 'OutputName'))));
    const inStage = candidates.filter(({ stack }) => stack.stage === from.stage);
    return only(inStage) ?? only((inStage.length > 0 ? inStage : nearest(from, candidates)).filter(({ stack }) => stack.region === region));
  }

  /** The value behind an attribute of the custom resource with which the CDK reads from another region. */
  public crossRegionExport(from: Stack, name: string): Output | undefined {
    return only(this.stacks.filter(({ stage }) => stage === from.stage).flatMap((stack) => stack.template.ofType('Custom::CrossRegionExportWriter')
      .map(({ logicalId }) => ({ stack, keys: ['Resources', logicalId, 'Properties', 'WriterProps', 'exports', name] }))
      .filter(({ keys }) => keys.reduce(member, stack.template.json) !== undefined)));
  }

  private exportsByName(): Map<string, Output[]> {
    if (!this.exports) {
      this.exports = new Map();
      for (const stack of this.stacks) {
        for (const [name, output] of membersOf(member(stack.template.json, 'Outputs'))) {
          const exportName = member(member(output, 'Export'), 'Name');
          if (exportName !== undefined) {
            append(this.exports, withStackName(this.textOf(stack, exportName), stack), outputOf(stack, name));
          }
        }
      }
    }
    return this.exports;
  }
}

/**
 * Of the things that have a name, those that a stack can mean by it. A name holds within an account. Stages may deploy the same names,
 * so another stage counts only if it is known to be in the same account.
 */
export function nearest<Placed extends { readonly stack: Stack }>(from: Stack, candidates: readonly Placed[], account = from.account): Placed[] {
  const inAccount = candidates.filter(({ stack }) => mayEqual(stack.account, account));
  const circles: ((stack: Stack) => boolean)[] = [
    (stack) => stack === from,
    (stack) => stack.stage === from.stage && stack.account === account,
    (stack) => stack.stage === from.stage,
    (stack) => account !== undefined && stack.account === account,
  ];
  return circles.map((isIn) => inAccount.filter(({ stack }) => isIn(stack))).find((found) => found.length > 0) ?? [];
}

function mayEqual(first: string | undefined, second: string | undefined): boolean {
  return first === undefined || second === undefined || first === second;
}

function only<Item>(items: readonly Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function withStackName(text: string, { path, name }: Stack): string {
  return text.replaceAll(labelled(`${path}/AWS::StackName`), name);
}
