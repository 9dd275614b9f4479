import { TfsecSeverity } from './severity';
import { Resource } from '../../template/template';
import { Value } from '../../template/value';

/** One of several faults that a rule can find in a resource. */
export interface Fault {
  readonly id: string;
  /** Takes the place of the rule's `problem`. */
  readonly problem: string;
}

/** One of tfsec's rules, for CloudFormation. */
export interface TfsecRule {
  /** tfsec's long ID. */
  readonly id: string;
  readonly avdId: string;
  readonly severity: `${TfsecSeverity}`;
  readonly types: string[];
  /** What is wrong with a resource that fails, as a sentence. */
  readonly problem: string;
  /** How to fix it in CDK terms, as a sentence. */
  readonly fix: string;
  /** How the rule differs from tfsec's, where it does. */
  readonly difference?: string;
  fails(properties: Value, resource: Resource): boolean | Fault[];
}
