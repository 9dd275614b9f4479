import { CheckedResource } from './checked-resource';
import { occurrenceOf } from '../deployments';
import { TFSEC_RULES } from './rules';
import { TfsecSeverity } from './severity';
import { PolicyFault, TfsecRule } from './tfsec-rule';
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

function faultsOf({ fails, problem }: TfsecRule, app: AppModel, resource: AppResource): PolicyFault[] {
  const judge = (checked: CheckedResource): boolean | PolicyFault[] => fails(checked.properties, checked);
  const result = judge(new CheckedResource(app, resource));
  if (result !== false) {
    return result === true ? [{ message: problem }] : result;
  }
  const occurrence = occurrenceOf(resource, (deployment) => judge(new CheckedResource(app, resource, deployment)) === true);
  switch (occurrence.in) {
    case 'none':
      return [];
    case 'all':
      return [{ message: problem }];
    case 'some':
      return [{ isWarning: true, message: `${problem} That is so when ${listOf([...occurrence.outcomes].map((outcome) => outcome.join(' is ')))}.` }];
    default:
      return [{ isWarning: true, message: `The resource has too many conditions to try every combination, so check by hand whether this is so: ${problem}` }];
  }
}
