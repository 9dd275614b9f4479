import { Template } from './template';

/** A stack or a nested stack. */
export interface Stack {
  readonly path: string;
  /** The name in CloudFormation. For a nested stack, as much as is known before deployment. */
  readonly name: string;
  /** The construct path of its Stage, which is empty for the App. */
  readonly stage: string;
  /** Each is absent where only a deployment can tell. */
  readonly partition?: string;
  readonly account?: string;
  readonly region?: string;
  readonly template: Template;
  /** Absent for a stack that was read from a construct tree. */
  readonly templateFile?: string;
  /** The construct path of each element, by logical ID. */
  readonly paths: ReadonlyMap<string, string>;
  /** For a nested stack, the resource that deploys it. */
  readonly parent?: { readonly stack: Stack; readonly logicalId: string };
}
