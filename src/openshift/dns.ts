import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import { Context } from '../permissions/context';
import { Grant, whenGiven } from '../permissions/statement';

/** Reaches a private zone that another account owns. */
export function assumePrivateZoneRole({ inputs }: Context, role: IRoleRef | undefined): Grant[] {
  return whenGiven('privateZoneRole', role === undefined ? [] : [inputs.roleArn('privateZoneRole', role)], (resources) => [{
    actions: ['sts:AssumeRole'],
    resources,
    reason: 'The private zone belongs to the account that shares the VPC, and is written through a role there.',
  }]);
}
