import type { IConstruct } from 'constructs';
import type { Rationale } from './statement';
import { replaceTokens } from '../private/tokens';

/** The type of the construct metadata entry that holds a `PermissionsRecord`, as JSON text. */
export const RECORD_TYPE = 'cdk-k8s-least-privilege:permissions';

/** Raise this when a reader of the old format would misread the new one, and keep reading the old one. */
export const RECORD_VERSION = 1;

/** What a construct leaves in the cloud assembly, beside the template, to explain its policies. It holds no deploy-time value. */
export interface PermissionsRecord {
  readonly version: number;
  /** The construct's class, such as `MachineApiRole`. */
  readonly construct: string;
  readonly holder: HolderRecord;
  readonly policies: readonly PolicyRecord[];
  /** What the construct would grant if more props were set. */
  readonly available: readonly AvailableRecord[];
}

export interface HolderRecord {
  readonly kind: 'role' | 'user';
  /** The construct path of the `iam.Role` or `iam.User`, or of the import that stands for an existing role. */
  readonly path: string;
}

export interface PolicyRecord {
  /** The construct path of the `iam.ManagedPolicy`. */
  readonly path: string;
  /** One for each statement of the policy in the template, in the same order. */
  readonly statements: readonly StatementRecord[];
}

export interface StatementRecord extends Rationale {
  readonly actions: readonly string[];
}

export interface AvailableRecord extends Pick<StatementRecord, 'actions' | 'reason' | 'prop' | 'inverse'> {
  /** ARN patterns, with `*` for what the prop would supply and for deploy-time values. */
  readonly resources: readonly string[];
}

/** As text, because synthesis would search an object for tokens, indent it and parse it again. A token would turn the text into a join. */
export function writeRecord(construct: IConstruct, record: PermissionsRecord): void {
  construct.node.addMetadata(RECORD_TYPE, replaceTokens(JSON.stringify(record), () => '*'));
}

/** The record of one of this library's roles or users. */
export function recordOf(construct: IConstruct): PermissionsRecord {
  return JSON.parse(construct.node.metadata.find((entry) => entry.type === RECORD_TYPE)!.data);
}
