import { CloudNetworkConfigOptions } from './options';
import { ec2 } from '../../permissions/actions';
import { condition } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads, residual } from '../../permissions/recipes';

/** The permissions of the cloud network config controller. */
export function cloudNetworkConfigPermissions({ env, inputs }: Context, options: CloudNetworkConfigOptions): PermissionSet {
  const vpcId = inputs.vpcId(options.vpc);
  // The machine API tags no network interface, so a tag condition would refuse every worker.
  const moveAddresses = {
    actions: ec2('AssignIpv6Addresses', 'AssignPrivateIpAddresses', 'UnassignIpv6Addresses', 'UnassignPrivateIpAddresses'),
    resources: env.everyEc2('network-interface'),
    reason: 'An egress IP is a secondary address on the first network interface of a node.',
    prop: 'vpc',
  };

  return permissionSet(env, {
    policies: {
      EgressIpPolicy: [
        regionalReads(
          env,
          ec2('DescribeInstances', 'DescribeInstanceTypes', 'DescribeSubnets'),
          'The controller reads each node\'s addresses, how many more it can take, and its subnet\'s range.',
        ),
        vpcId === undefined
          ? residual({
            ...moveAddresses,
            risk: 'It can add and remove secondary addresses on any network interface in the region. vpc narrows that.',
            findings: [UNBOUNDED_WRITE],
          })
          : bounded({
            ...moveAddresses,
            conditions: condition('ArnLike', 'ec2:Vpc', env.sharedEc2(`vpc/${vpcId}`)),
            risk: 'It can add and remove secondary addresses on any network interface in the cluster\'s VPC.',
          }),
      ],
    },
  });
}
