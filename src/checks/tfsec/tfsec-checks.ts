import { NagPackProps } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { TfsecSeverity } from './severity';
import type { TfsecRule } from './tfsec-rule';
import { quote } from '../../private/prop-error';
import type { Rule } from '../rule';
import { TemplatePack } from '../template-pack';

/**
 * Properties for `TfsecChecks`.
 */
export interface TfsecChecksProps extends NagPackProps {
  /**
   * Leaves out the rules below this severity, like tfsec's `--minimum-severity`.
   *
   * @default TfsecSeverity.LOW
   */
  readonly minimumSeverity?: TfsecSeverity;

  /**
   * Rules to leave out, like tfsec's `--exclude`.
   *
   * Each is a long ID (`aws-s3-enable-versioning`) or an AVD ID (`AVD-AWS-0090`). An unknown ID is an error.
   *
   * @default - every rule runs
   */
  readonly exclude?: string[];
}

/**
 * tfsec's AWS rules as a cdk-nag pack, applied to the rendered templates.
 *
 * A rule's ID is `Tfsec-` followed by tfsec's long ID. Add the pack with `Validations.of(app).addPlugins(new TfsecChecks(app))`.
 */
export class TfsecChecks extends TemplatePack {
  /**
   * The name of the plugin in validation reports.
   */
  public readonly name: string = 'Tfsec';

  constructor(scope?: IConstruct, props: TfsecChecksProps = {}) {
    super(scope, props, 'Tfsec', selectRules(props).map(toRule));
  }
}

function selectRules({ minimumSeverity = TfsecSeverity.LOW, exclude = [] }: TfsecChecksProps): TfsecRule[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { TFSEC_RULES } = require('./rules') as typeof import('./rules');
  const severities: string[] = Object.values(TfsecSeverity);
  if (!severities.includes(minimumSeverity)) {
    throw new Error(`TfsecChecks: minimumSeverity is ${quote(minimumSeverity)}. Use one of ${severities.join(', ')}.`);
  }
  const excluded = exclude.map((id, index) => {
    const rule = TFSEC_RULES.find((candidate) => [candidate.id, candidate.avdId.toLowerCase()].includes(String(id).toLowerCase()));
    if (!rule) {
      throw new Error(`TfsecChecks: exclude[${index}] is ${quote(id)}, which is not one of the pack's rules. `
        + 'Use a long ID such as "aws-s3-enable-versioning" or an AVD ID such as "AVD-AWS-0090".');
    }
    return rule;
  });
  return TFSEC_RULES.filter((rule) => !excluded.includes(rule) && severities.indexOf(rule.severity) >= severities.indexOf(minimumSeverity));
}

function toRule(rule: TfsecRule): Rule {
  const message = (problem: string): string => `${problem} ${rule.fix} (${rule.severity}, ${rule.avdId})`;
  return {
    name: rule.id,
    types: rule.types,
    explanation: `See https://avd.aquasec.com/misconfig/${rule.avdId.toLowerCase()}.${rule.difference ? ` Unlike tfsec: ${rule.difference}` : ''}`,
    check: (resource) => {
      const result = rule.fails(resource.properties, resource);
      if (Array.isArray(result)) {
        return result.map((fault) => ({ id: fault.id, message: message(fault.problem) }));
      }
      return result ? [{ message: message(rule.problem) }] : [];
    },
  };
}
