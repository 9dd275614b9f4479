import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import { Context } from '../../permissions/context';
import { Grant, whenGiven } from '../../permissions/statement';

/** Assumes the roles that `assumableRoles` lists. Pod Identity's session tags are transitive, so a chained call also needs to pass them on. */
export function assumeRoles({ inputs }: Context, roles: readonly IRoleRef[] | undefined, reason: string): Grant[] {
  const arns = inputs.list('assumableRoles', roles, (prop, role) => inputs.roleArn(prop, role));
  return whenGiven('assumableRoles', arns, (resources) => [{
    actions: ['sts:AssumeRole', 'sts:TagSession'],
    resources,
    reason,
    risk: 'It can do all that these roles can.',
  }]);
}
