import { NagPackProps } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { PACK_NAME } from './pack-name';
import { TemplatePack } from '../template-pack';

/**
 * Properties for `LeastPrivilegeChecks`.
 */
export interface LeastPrivilegeChecksProps extends NagPackProps {
}

/**
 * A cdk-nag pack for the faults in IAM policies and trust policies that tfsec cannot see, because it reads no conditions.
 *
 * It checks every policy in the app, and passes a wildcard that a tag, a condition or a name prefix really bounds.
 * Add it with `Validations.of(app).addPlugins(new LeastPrivilegeChecks(app))`.
 */
export class LeastPrivilegeChecks extends TemplatePack {
  /**
   * The name of the plugin in validation reports.
   */
  public readonly name: string = PACK_NAME;

  constructor(scope?: IConstruct, props: LeastPrivilegeChecksProps = {}) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    super(scope, props, PACK_NAME, (require('./rules') as typeof import('./rules')).LEAST_PRIVILEGE_RULES);
  }
}
