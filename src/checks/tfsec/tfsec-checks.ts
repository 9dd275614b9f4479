import { NagPackProps } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { tfsecPack } from './pack';
import { TfsecSeverity } from './severity';
import { quote } from '../../private/prop-error';
import { AppPack } from '../app-pack';
import { hasRule, Pack, withoutRules } from '../rule';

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
export class TfsecChecks extends AppPack {
  /**
   * The name of the plugin in validation reports.
   */
  public readonly name: string = 'Tfsec';

  constructor(scope?: IConstruct, props: TfsecChecksProps = {}) {
    super(scope, props, selectRules(props));
  }
}

function selectRules({ minimumSeverity = TfsecSeverity.LOW, exclude = [] }: TfsecChecksProps): Pack {
  const severities: string[] = Object.values(TfsecSeverity);
  if (!severities.includes(minimumSeverity)) {
    throw new Error(`TfsecChecks: minimumSeverity is ${quote(minimumSeverity)}. Use one of ${severities.join(', ')}.`);
  }
  const all = tfsecPack();
  exclude.forEach((id, index) => {
    if (!hasRule(all, id)) {
      throw new Error(`TfsecChecks: exclude[${index}] is ${quote(id)}, which is not one of the pack's rules. `
        + 'Use a long ID such as "aws-s3-enable-versioning" or an AVD ID such as "AVD-AWS-0090".');
    }
  });
  return withoutRules(tfsecPack(minimumSeverity), exclude);
}
