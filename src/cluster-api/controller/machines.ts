import { namesOf, owned, RETAG_RISK, tagsAsOwned, WorkloadCluster } from './cluster';
import { ec2 } from '../../permissions/actions';
import { bounded, createTagged, regionalReads, residual } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

/** A machine takes its security groups at launch, and later through its interface. */
export const JOIN_SECURITY_GROUPS = ec2('ModifyNetworkInterfaceAttribute', 'RunInstances');

export function machines(cluster: WorkloadCluster): Grant[] {
  const { env } = cluster;
  const resources = env.everyEc2('instance', 'network-interface', 'volume');
  return [
    regionalReads(env, ec2(
      'DescribeDhcpOptions', 'DescribeImages', 'DescribeInstances', 'DescribeInstanceTypes', 'DescribeNetworkInterfaceAttribute',
      'DescribeNetworkInterfaces',
    ), 'The controller resolves a machine\'s image and type, and reads its instance, interfaces and DNS domain.'),
    ...namesOf(cluster).flatMap((name) => [
      ...createTagged({
        actions: ec2('RunInstances'),
        resources,
        tags: tagsAsOwned(name),
        reason: 'The controller launches machines and the bastion, and tags each instance, interface and volume as this cluster\'s.',
      }),
      bounded({
        actions: ec2('CreateTags', 'DeleteTags', 'ModifyInstanceMetadataOptions', 'ModifyNetworkInterfaceAttribute', 'TerminateInstances'),
        resources,
        conditions: owned(name),
        reason: 'The controller keeps a machine\'s tags, security groups and metadata options current, and terminates one that is deleted.',
        risk: RETAG_RISK,
      }),
    ]),
    bounded({
      actions: JOIN_SECURITY_GROUPS,
      resources: env.everyEc2('security-group'),
      conditions: owned(cluster.name),
      reason: 'Machines join the cluster\'s security groups, which also fixes their VPC.',
    }),
    residual({
      actions: ec2('RunInstances'),
      resources: [env.ownerlessEc2('image/*'), env.ec2('key-pair/*')],
      reason: 'A launch names an image and perhaps a key pair, neither of which has a cluster tag.',
      risk: 'A machine can use any image and key pair that the account can.',
    }),
  ];
}

export function launchInManagedSubnets({ env, name }: WorkloadCluster): Grant {
  return bounded({
    actions: ec2('RunInstances'),
    resources: env.everyEc2('subnet'),
    conditions: owned(name),
    reason: 'Machines launch in the subnets that the controller created.',
  });
}
