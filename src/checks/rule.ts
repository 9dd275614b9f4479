import type { TfsecSeverity } from './tfsec/severity';
import { AppModel, AppResource } from '../app-model/model';
import { Statement } from '../policy/document';

/** What tells a fault from the others that its rule can find in one resource. */
export interface Subject {
  /** Names it for the reader, such as `iam:PassRole`. */
  readonly name: string;
  /** What a reviewer would have read. When it changes, so does the finding's ID. */
  readonly scope: unknown;
}

/** One thing that a rule finds wrong with one resource. */
export interface Fault {
  readonly resource: AppResource;
  /** Absent where a resource can have only one. */
  readonly subject?: Subject;
  /** What is wrong and how to fix it. */
  readonly message: string;
  /** The statement at fault, as its template spells it. */
  readonly statement?: Statement;
  /** Another statement that makes that one a fault. If this library wrote both, the cause's stated risk covers the finding. */
  readonly cause?: Statement;
  /**
   * What it covers that its ID does not tell apart, such as each public rule of a security group. A baseline accepts these one by one.
   * The empty text stands for the resource itself, which is also the default.
   */
  readonly parts?: readonly string[];
  /** Whether synthesis only warns of it. An upgrade must not fail a synthesis over something that the manual did not promise to find. */
  readonly isWarning?: boolean;
}

/** A pure function of the app model. */
export interface Rule {
  /** Follows the pack's name in the rule ID. */
  readonly name: string;
  /** What the rule finds, as a sentence. */
  readonly summary: string;
  /** What `verbose` adds to each message. */
  readonly explanation: string;
  /** Only tfsec's rules have these. */
  readonly severity?: `${TfsecSeverity}`;
  readonly avdId?: string;
  /** Whether synthesis only warns of all its findings. */
  readonly onlyWarns?: boolean;
  check(app: AppModel): Fault[];
}

export interface Pack {
  /** Starts each rule ID. */
  readonly name: string;
  readonly rules: readonly Rule[];
}

export function ruleIdOf(pack: Pack, rule: Rule): string {
  return `${pack.name}-${rule.name}`;
}

/** Whether a pack has a rule with this ID, name or AVD ID, in any letter case. */
export function hasRule(pack: Pack, id: string): boolean {
  return withoutRules(pack, [id]).rules.length < pack.rules.length;
}

export function withoutRules(pack: Pack, ids: readonly string[]): Pack {
  const unwanted = ids.map((id) => String(id).toLowerCase());
  const isUnwanted = (rule: Rule): boolean => [ruleIdOf(pack, rule), rule.name, rule.avdId].some((id) => id && unwanted.includes(id.toLowerCase()));
  return { ...pack, rules: pack.rules.filter((rule) => !isUnwanted(rule)) };
}
