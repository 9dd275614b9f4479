import type { IEnvironmentAware } from 'aws-cdk-lib/interfaces';
import { Environment } from '../../permissions/environment';
import { placeOfResource } from '../../permissions/place';

/** The region and account of a resource, which are ours if nothing says otherwise. */
export function placeOf(env: Environment, resource: IEnvironmentAware, arn: string | undefined): { region: string; account: string } {
  const { region = env.region, account = env.account } = placeOfResource(resource, arn);
  return { region, account };
}
