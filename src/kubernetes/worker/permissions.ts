import { WorkerInstanceRoleProps } from './props';
import { Context } from '../../permissions/context';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { regionalReads } from '../../permissions/recipes';
import { BOOTSTRAP_SECRET_KEY, nodeFeatures } from '../node-permissions';

/** The permissions of a worker node, which any pod that reaches the metadata service shares. */
export function workerPermissions(context: Context, options: WorkerInstanceRoleProps): PermissionSet {
  const { env, inputs } = context;
  const clusterName = inputs.optionalText('clusterName', options.clusterName, FORMATS.clusterName);
  return permissionSet(env, {
    policies: {
      NodePolicy: [
        regionalReads(env, ['ec2:DescribeInstances'], 'The kubelet looks up its own instance.'),
        ...nodeFeatures(context, options, { clusterName, role: 'node' }),
      ],
    },
    ruledOut: BOOTSTRAP_SECRET_KEY,
  });
}
