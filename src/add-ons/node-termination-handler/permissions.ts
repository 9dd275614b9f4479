import { NodeTerminationHandlerRoleProps } from './props';
import { autoscaling, ec2, kms, sqs } from '../../permissions/actions';
import { Context } from '../../permissions/context';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { clusterTag } from '../../permissions/tags';
import { useKey } from '../common/keys';
import { onNamedGroups } from '../common/scaling-groups';
import { grantsOf, Permission } from '../workload/permission';

const ANSWER_HOOK = autoscaling('CompleteLifecycleAction', 'RecordLifecycleActionHeartbeat');

/** The permissions of the node termination handler in queue mode. */
export function terminationHandlerPermissions(context: Context, props: NodeTerminationHandlerRoleProps): PermissionSet {
  const { env, inputs } = context;
  const clusterName = inputs.text('clusterName', props.clusterName, FORMATS.clusterName);
  const queueArn = inputs.resource('queue', props.queue, props.queue?.queueRef?.queueArn, FORMATS.queueArn);
  const always = [
    Permission.statement({ actions: sqs('DeleteMessage', 'ReceiveMessage'), resources: [queueArn], reason: 'The handler takes its events from the queue.' }),
    Permission.readInRegion({
      actions: [...autoscaling('DescribeLifecycleHooks'), ...ec2('DescribeInstances')],
      reason: 'The handler finds the node of an instance, and the timeout of a hook.',
    }),
    Permission.changeTagged({
      actions: ANSWER_HOOK,
      resourceTypes: ['autoScalingGroup'],
      tagKey: clusterTag(clusterName),
      reason: 'The handler keeps a lifecycle hook waiting while it drains a node, and then completes it.',
    }),
  ];
  return permissionSet(env, {
    policies: {
      TerminationPolicy: [
        ...grantsOf(context, always),
        ...onNamedGroups(context, props.autoScalingGroups, ANSWER_HOOK, 'The handler answers the hooks of these groups, which need no cluster tag.'),
        ...useKey(context, 'encryptionKey', props.encryptionKey, {
          actions: kms('Decrypt'),
          services: ['sqs'],
          reason: 'SQS decrypts a message with the rights of the caller.',
        }),
      ],
    },
  });
}
