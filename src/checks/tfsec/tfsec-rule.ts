import { CheckedResource } from './checked-resource';
import { TfsecSeverity } from './severity';
import { Value } from '../../template/value';
import { Fault } from '../rule';

/** One of several faults that a rule can find in a policy. Its message takes the place of the rule's `problem`. */
export type PolicyFault = Omit<Fault, 'resource'>;

interface Described {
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
}

/** A rule about a resource's settings. It is asked for each way in which the template's conditions can turn out. */
export interface SettingRule extends Described {
  /** Where a resource can have the fault in several places, it names each. */
  fails(properties: Value, resource: CheckedResource): boolean | string[];
}

/** A rule about policies, in which each fault is a finding of its own. */
export interface PolicyRule extends Described {
  faultsIn(resource: CheckedResource): PolicyFault[];
}

/** One of tfsec's rules, for CloudFormation. */
export type TfsecRule = SettingRule | PolicyRule;
