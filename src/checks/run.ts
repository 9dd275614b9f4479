import { Acceptance, acceptanceOf } from './acknowledgements';
import { subjectId } from './finding-id';
import { leastPrivilegePack } from './least-privilege/pack';
import { Fault, Pack, Rule, ruleIdOf } from './rule';
import { tfsecPack } from './tfsec/pack';
import { AppModel } from '../app-model/model';
import { unique } from '../private/words';

/** A fault with its ID. */
export interface Finding extends Fault {
  readonly pack: Pack;
  readonly rule: Rule;
  /** Such as `LeastPrivilege-PassRole`. */
  readonly ruleId: string;
  /** The rule's ID, followed by the subject's in brackets if there is one. */
  readonly id: string;
  readonly parts: readonly string[];
  /** Absent for an open finding. */
  readonly acknowledgement?: Acceptance;
}

/** Every finding of an app, the acknowledged ones too. It does not load aws-cdk-lib. */
export function runChecks(app: AppModel, packs: readonly Pack[] = [tfsecPack(), leastPrivilegePack()]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const pack of packs) {
    for (const rule of pack.rules) {
      const ruleId = ruleIdOf(pack, rule);
      for (const fault of rule.check(app)) {
        const id = fault.subject ? `${ruleId}[${subjectId(fault.subject)}]` : ruleId;
        const { resource, subject, statement, message, parts = [''] } = fault;
        const isWarning = rule.onlyWarns || fault.isWarning;
        const acknowledgement = acceptanceOf(app, { pack, ruleId, id, resource, statement, cause: fault.cause });
        const finding = { pack, rule, ruleId, id, resource, subject, statement, parts, isWarning, message: app.print(message), acknowledgement };
        // Several statements or holders can give one finding. The gravest of them counts.
        const key = `${id} ${resource.cfnPath}`;
        const earlier = findings.get(key) ?? finding;
        findings.set(key, { ...gravity(finding) > gravity(earlier) ? finding : earlier, parts: unique([...earlier.parts, ...parts]) });
      }
    }
  }
  return [...findings.values()];
}

function gravity({ acknowledgement, isWarning }: Finding): number {
  return ['acknowledged', 'warning', 'error'].indexOf(acknowledgement ? 'acknowledged' : isWarning ? 'warning' : 'error');
}
