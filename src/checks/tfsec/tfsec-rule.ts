import { CheckedResource } from './checked-resource';
import { TfsecSeverity } from './severity';
import { Value } from '../../template/value';
import { Fault } from '../rule';

/** One of several faults that a rule can find in a policy. Its message takes the place of the rule's `problem`. */
export type PolicyFault = Omit<Fault, 'resource'>;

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
  /** A rule that answers `false` is asked again for each way in which the template's conditions can turn out. */
  fails(properties: Value, resource: CheckedResource): boolean | PolicyFault[];
}
