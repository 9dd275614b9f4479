import type { IAutoScalingGroupRef } from 'aws-cdk-lib/aws-autoscaling';
import { Context } from '../../permissions/context';
import { Format } from '../../permissions/formats';
import { bounded } from '../../permissions/recipes';
import { Grant, whenGiven } from '../../permissions/statement';

const GROUP_NAME: Format = {
  description: 'an Auto Scaling group whose name has up to 255 letters, digits and +=,.@/_-',
  pattern: /^[\w+=,.@/-]+$/,
  longest: 255,
  local: ['region', 'account'],
};

/** Acts on the groups that `autoScalingGroups` lists, whatever their tags. A group's ARN has a random ID before its name. */
export function onNamedGroups(
  { env, inputs }: Context, groups: readonly IAutoScalingGroupRef[] | undefined, actions: readonly string[], reason: string,
): Grant[] {
  const names = inputs.list('autoScalingGroups', groups, (prop, group) =>
    inputs.resource(prop, group, group?.autoScalingGroupRef?.autoScalingGroupName, GROUP_NAME));
  return whenGiven('autoScalingGroups', names, (given) => [
    bounded({ actions, resources: given.map((name) => env.arn('autoscaling', `autoScalingGroup:*:autoScalingGroupName/${name}`)), reason }),
  ]);
}
