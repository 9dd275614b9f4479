import type { IEnvironmentAware } from 'aws-cdk-lib/interfaces';
import { Environment } from '../../permissions/environment';

/** The region and account of a resource: from its ARN where that is written out, or else those of the stack that defines it. */
export function placeOf(env: Environment, resource: IEnvironmentAware, arn: string | undefined): { region: string; account: string } {
  const [, , , region, account] = arn?.startsWith('arn:') ? arn.split(':') : [];
  return { region: region || (resource.env?.region ?? env.region), account: account || (resource.env?.account ?? env.account) };
}
