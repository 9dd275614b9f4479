import { AppModel, AppResource, Policy, Principal } from '../../app-model/model';
import { iamArn } from '../../app-model/resources';
import { matchesResource } from '../../policy/arns';
import { shareResource } from '../../policy/resource-types';
import { placeholdersIn, UNKNOWN } from '../../policy/text';

/** Something in the app that a `Resource` entry can name. */
export interface Target {
  /** The ways to write its ARN. */
  readonly arns: string[];
  readonly resource?: AppResource;
}

export function principalTarget({ arn, kind, name, iamPath, resource, stack }: Principal): Target {
  const spelt = name ?? (resource && generatedName(resource));
  return { resource, arns: spelt === undefined ? [arn] : [arn, iamArn(kind, `${iamPath?.slice(1) ?? ''}${spelt}`, stack)] };
}

export function policyTarget({ arn, resource }: Policy): Target {
  const spelt = resource && `${resource.texts('Path')[0]?.slice(1) ?? ''}${resource.texts('ManagedPolicyName')[0] ?? generatedName(resource)}`;
  return { resource, arns: [...arn ? [arn] : [], ...resource ? [iamArn('policy', spelt!, resource.stack)] : []] };
}

/** The name that CloudFormation makes up, as far as it can be foreseen. */
export function generatedName({ stack, logicalId }: AppResource): string {
  return `${stack.name}-${logicalId}-${UNKNOWN}`;
}

/** Whether an entry surely or probably takes in a target. A deploy-time value is taken to be something else. */
export function reaches(app: AppModel, entry: string, { arns, resource }: Target): boolean {
  return arns.some((arn) => shareResource(entry, arn) && matchesResource(entry, arn) !== false)
    || (resource !== undefined && placeholdersIn(entry).some((part) => app.resourcesNamed(part, resource.stack).includes(resource)));
}
