import { NagPackProps } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { DEMAND_FORMATS, Demands, leastPrivilegePack } from './pack';
import { PACK_NAME } from './pack-name';
import { quote } from '../../private/prop-error';
import { AppPack } from '../app-pack';

/**
 * Properties for `LeastPrivilegeChecks`.
 */
export interface LeastPrivilegeChecksProps extends NagPackProps {
  /**
   * The permissions boundary that every role and user of the app must have: a policy's name or ARN, in which `*` stands for anything.
   *
   * `'*'` demands a boundary, whichever it is.
   *
   * @default - no boundary is demanded
   */
  readonly requiredPermissionsBoundary?: string;

  /**
   * The IAM path at or under which every role and user of the app must be, such as `/platform/`.
   *
   * @default - any path
   */
  readonly requiredPath?: string;
}

/**
 * A cdk-nag pack for the faults in IAM policies and trust policies that tfsec cannot see, because it reads no conditions.
 *
 * It checks every policy in the app, and passes a wildcard that a tag, a condition or a name prefix really bounds.
 * Add it with `Validations.of(app).addPlugins(new LeastPrivilegeChecks(app))`.
 */
export class LeastPrivilegeChecks extends AppPack {
  /**
   * The name of the plugin in validation reports.
   */
  public readonly name: string = PACK_NAME;

  constructor(scope?: IConstruct, props: LeastPrivilegeChecksProps = {}) {
    super(scope, props, leastPrivilegePack(checked(props)));
  }
}

function checked(demands: Demands): Demands {
  for (const [prop, { pattern, fix }] of Object.entries(DEMAND_FORMATS)) {
    const value = demands[prop as keyof Demands];
    if (value !== undefined && !(typeof value === 'string' && pattern.test(value))) {
      throw new Error(`LeastPrivilegeChecks: ${prop} is ${quote(value)}. ${fix}`);
    }
  }
  return demands;
}
