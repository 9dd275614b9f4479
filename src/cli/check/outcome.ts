import { Baseline } from './baseline';
import { BaselineEntry } from './fingerprint';
import { isRule } from './selection';
import { AppModel, Unread } from '../../app-model/model';
import { unreadIn } from '../../checks/acknowledgements';
import { Pack, ruleIdOf } from '../../checks/rule';
import { Finding } from '../../checks/run';
import { listOf, unique } from '../../private/words';

/** What one run of `check` has to say. */
export interface Outcome {
  readonly app: AppModel;
  readonly packs: readonly Pack[];
  /** The findings that fail the run, in the order of their paths. */
  readonly open: readonly Finding[];
  readonly baselined: readonly Finding[];
  /** Those whose ID is acknowledged on a construct. */
  readonly acknowledged: readonly Finding[];
  readonly acknowledgedByLibrary: readonly Finding[];
  readonly stale: readonly BaselineEntry[];
  readonly unread: readonly Unread[];
}

export function outcomeOf(app: AppModel, packs: readonly Pack[], findings: readonly Finding[], baseline?: Baseline): Outcome {
  const sorted = findings.filter(({ acknowledgement }) => !acknowledgement?.isByLibrary)
    .sort((a, b) => compare(a.resource.path, b.resource.path) || compare(a.id, b.id));
  const unacknowledged = sorted.filter(({ acknowledgement }) => !acknowledgement);
  const judged = unacknowledged.map((finding) => ({ finding, newParts: baseline?.newParts(app, finding) ?? finding.parts }));
  return {
    app,
    packs,
    open: judged.filter(({ newParts }) => newParts.length > 0).map(({ finding, newParts }) => withNewParts(finding, newParts)),
    baselined: judged.filter(({ newParts }) => newParts.length === 0).map(({ finding }) => finding),
    acknowledged: sorted.filter(({ acknowledgement }) => acknowledgement),
    acknowledgedByLibrary: findings.filter(({ acknowledgement }) => acknowledgement?.isByLibrary),
    stale: ofRulesThatRan(baseline?.unusedBy(app, unacknowledged) ?? [], packs),
    unread: unreadIn(app),
  };
}

/** A finding that a baseline accepts in part says what is new. */
function withNewParts(finding: Finding, parts: readonly string[]): Finding {
  const named = parts.length < finding.parts.length ? listOf(parts.filter((part) => part !== '')) : '';
  return named ? { ...finding, message: `${finding.message} New since the baseline: ${named}.` } : finding;
}

/** Nothing is known about an entry whose rule the flags leave out. */
function ofRulesThatRan(entries: BaselineEntry[], packs: readonly Pack[]): BaselineEntry[] {
  const ruleOf = ({ finding }: BaselineEntry): string => finding.split(/[[ ]/)[0];
  const ran = new Set(packs.flatMap((pack) => pack.rules.map((rule) => ruleIdOf(pack, rule))));
  const leftOut = new Set(unique(entries.map(ruleOf)).filter((id) => !ran.has(id) && isRule(id)));
  return entries.filter((entry) => !leftOut.has(ruleOf(entry)));
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
