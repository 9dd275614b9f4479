import { CheckedResource } from './checked-resource';
import { Deployment, occurrenceOf } from '../deployments';
import { TFSEC_RULES } from './rules';
import { TfsecSeverity } from './severity';
import { PolicyFault, SettingRule, TfsecRule } from './tfsec-rule';
import { AppModel, AppResource } from '../../app-model/model';
import { listOf } from '../../private/words';
import { resourcesOfType } from '../lookups';
import { Pack, Rule } from '../rule';

/** tfsec's rules of a severity or above. */
export function tfsecPack(minimumSeverity = TfsecSeverity.LOW): Pack {
  const rank = (severity: string): number => Object.values<string>(TfsecSeverity).indexOf(severity);
  return { name: 'Tfsec', rules: TFSEC_RULES.filter(({ severity }) => rank(severity) >= rank(minimumSeverity)).map(toRule) };
}

function toRule(rule: TfsecRule): Rule {
  const { id, avdId, severity, types, problem, fix, difference } = rule;
  return {
    name: id,
    avdId,
    severity,
    summary: problem,
    explanation: `See https://avd.aquasec.com/misconfig/${avdId.toLowerCase()}.${difference ? ` Unlike tfsec: ${difference}` : ''}`,
    check: (app) => types.flatMap((type) => resourcesOfType(app, type)).flatMap((resource) => (
      faultsOf(rule, app, resource).map((fault) => ({ ...fault, resource, message: `${fault.message} ${fix} (${severity}, ${avdId})` }))
    )),
  };
}

function faultsOf(rule: TfsecRule, app: AppModel, resource: AppResource): PolicyFault[] {
  return 'faultsIn' in rule ? rule.faultsIn(new CheckedResource(app, resource)) : settingFaults(rule, app, resource);
}

function settingFaults({ fails, problem }: SettingRule, app: AppModel, resource: AppResource): PolicyFault[] {
  const found = new Set<string>();
  const isFaulty = (deployment?: Deployment): boolean => {
    const checked = new CheckedResource(app, resource, deployment);
    const result = fails(checked.properties, checked);
    const places = result === true ? [''] : result || [];
    places.forEach((place) => found.add(place));
    return places.length > 0;
  };
  const occurrence = occurrenceOf(resource, isFaulty);
  // What shows with every Fn::If left open is an error too.
  if (isFaulty() || occurrence.in === 'all') {
    return [{ parts: [...found], message: problem }];
  }
  if (occurrence.in === 'some') {
    const outcomes = listOf([...occurrence.outcomes].map((outcome) => outcome.join(' is ')));
    return [{ parts: [...found], isWarning: true, message: `${problem} That is so when ${outcomes}.` }];
  }
  return occurrence.in === 'none' ? []
    : [{ isWarning: true, message: `The resource has too many conditions to try every combination, so check by hand whether this is so: ${problem}` }];
}
