import { Plan, toCreate, toCreateOrDestroy, toDestroy } from './plan';
import { ec2 } from '../../permissions/actions';
import { condition } from '../../permissions/conditions';
import { DEFEATABLE_TAG_GUARD, UNBOUNDED_WRITE } from '../../permissions/findings';
import { bounded, residual } from '../../permissions/recipes';
import { Grant, whenGiven } from '../../permissions/statement';

const JOIN_GROUPS = ec2('CreateNetworkInterface', 'ModifyNetworkInterfaceAttribute', 'RunInstances');

/** The bootstrap and control-plane machines, and at the end whatever the cluster's controllers made. */
export function machines(plan: Plan): Grant[] {
  const { env, cluster, vpcId } = plan;
  // An interface that is being created has no VPC yet.
  const inOurVpc = vpcId === undefined ? undefined : condition('ArnLikeIfExists', 'ec2:Vpc', env.sharedEc2(`vpc/${vpcId}`));
  return [
    ...toCreate(plan, [
      ...cluster.created({
        actions: ec2('RunInstances'),
        resources: env.everyEc2('instance'),
        reason: 'The installer launches the bootstrap and control-plane machines.',
      }),
      ...cluster.mayTagOnCreate(ec2('RunInstances'), env.everyEc2('volume')),
      residual({
        actions: ec2('RunInstances'),
        resources: [env.ownerlessEc2('image/*'), env.sharedEc2('subnet/*'), ...env.everyEc2('network-interface', 'volume')],
        reason: 'A launch names an image and a subnet that need have no cluster tag, and makes an interface and, in early 4.16, a volume without one.',
        risk: 'A machine can use any image or unattached network interface, and any subnet of its security groups\' VPC.',
      }),
      ...cluster.ownedNetwork({
        actions: JOIN_GROUPS,
        resources: env.everyEc2('security-group'),
        reason: 'Machines join the cluster\'s security groups, which also fixes their VPC.',
      }),
      ...cluster.owned({
        actions: ec2(
          'AttachNetworkInterface', 'CreateTags', 'DeleteTags', 'DescribeInstanceAttribute', 'GetConsoleOutput', 'ModifyInstanceAttribute',
          'ModifyInstanceMetadataOptions', 'ModifyNetworkInterfaceAttribute',
        ),
        resources: env.everyEc2('instance', 'volume'),
        reason: 'The installer finishes each machine\'s settings, and gathers its console output when an installation fails.',
      }),
      residual({
        actions: ec2('AttachNetworkInterface', 'CreateNetworkInterface', 'CreateTags', 'ModifyNetworkInterfaceAttribute'),
        resources: env.everyEc2('network-interface'),
        conditions: inOurVpc,
        reason: 'Depending on its release, the installer makes a machine\'s interface before the launch or tags it afterwards.',
        risk: 'It can tag any network interface of the VPC, or without vpc of the region, and change its settings.',
        findings: [UNBOUNDED_WRITE],
      }),
      residual({
        actions: ec2('CreateNetworkInterface'),
        resources: [env.sharedEc2('subnet/*')],
        reason: 'A new interface is also authorized on its subnet.',
        risk: 'An interface can be in any subnet of its security groups\' VPC.',
      }),
    ]),
    ...toCreateOrDestroy(plan, cluster.owned({
      actions: ec2('TerminateInstances'),
      resources: env.everyEc2('instance'),
      reason: 'The bootstrap machine goes once the control plane is up, and every machine goes with the cluster.',
    })),
    ...toDestroy(plan, [
      ...cluster.owned({
        actions: ec2('DeletePlacementGroup', 'DeleteSnapshot', 'DeleteVolume', 'DeregisterImage', 'ReleaseHosts'),
        resources: [...env.everyEc2('dedicated-host', 'placement-group', 'volume'), env.ownerlessEc2('image/*'), env.ownerlessEc2('snapshot/*')],
        reason: 'Volumes, snapshots and the like go with the cluster that made them.',
      }),
      ...cluster.owned({
        actions: ec2('CreateTags'),
        resources: [env.ownerlessEc2('snapshot/*')],
        reason: 'Before it deregisters an image of the cluster, such as a backup, the installer copies the image\'s tags to its snapshots.',
      }),
      residual({
        actions: ec2('DeleteNetworkInterface'),
        resources: env.everyEc2('network-interface'),
        conditions: inOurVpc,
        reason: 'An untagged interface that is left over would keep its subnet and security groups from being deleted.',
        risk: 'It can delete any unattached network interface of the VPC, or without vpc of the region.',
        findings: [UNBOUNDED_WRITE],
      }),
    ]),
  ];
}

export function joinSecurityGroups(plan: Plan, groupIds: readonly string[]): Grant[] {
  return toCreate(plan, whenGiven('securityGroups', groupIds, (ids) => [bounded({
    actions: JOIN_GROUPS,
    resources: ids.map((id) => plan.env.sharedEc2(`security-group/${id}`)),
    reason: 'Control-plane machines join these security groups, which have no cluster tag.',
  })]));
}

export function copyImage(plan: Plan): Grant[] {
  const { env } = plan;
  const types = ['image/*', 'snapshot/*'];
  return toCreateOrDestroy(plan, [residual({
    actions: ec2('CopyImage', 'CreateTags'),
    // A copy is also authorized on its source, in another region.
    resources: types.map((type) => env.arn('ec2', type, { region: '*', account: '' })),
    reason: 'The installer copies the RHCOS image, and only afterwards tags the copy and its snapshot.',
    risk: 'It can copy any image, and can tag any image or snapshot as this cluster\'s and then delete it.',
    findings: [DEFEATABLE_TAG_GUARD, UNBOUNDED_WRITE],
  })]);
}
