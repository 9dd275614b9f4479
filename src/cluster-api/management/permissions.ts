import { ClusterApiManagementRoleProps } from './options';
import { Context } from '../../permissions/context';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { unscopable } from '../../permissions/recipes';
import { Grant, whenOn } from '../../permissions/statement';

/** The permissions of the controller in a management cluster that does all its work through other roles. */
export function managementPermissions({ env, inputs }: Context, options: ClusterApiManagementRoleProps, roleArns: readonly string[]): PermissionSet {
  return permissionSet(env, {
    policies: {
      AssumeRolePolicy: [assumeWorkloadRoles(roleArns)],
      MachineTemplatePolicy: whenOn('scaleFromZero', inputs.flag('scaleFromZero', options.scaleFromZero), [
        unscopable(['ec2:DescribeImages', 'ec2:DescribeInstanceTypes'], 'The controller records a machine template\'s capacity, in the region of its cluster.'),
      ]),
    },
  });
}

export function assumeWorkloadRoles(roleArns: readonly string[]): Grant {
  return {
    actions: ['sts:AssumeRole', 'sts:TagSession'],
    resources: roleArns,
    reason: 'The controller assumes each workload cluster\'s own role. Under Pod Identity, the session\'s tags go along.',
    risk: 'Whoever runs code in the controller\'s pod can act on every listed cluster.',
    prop: 'workloadClusters',
  };
}
