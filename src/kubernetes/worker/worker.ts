import { Construct } from 'constructs';
import { workerPermissions } from './permissions';
import { WorkerInstanceRoleProps } from './props';
import { ComponentRole } from '../../identity/component-role';
import { Identity } from '../../identity/identity';

/** The role and instance profile of a worker node. By default it can describe instances in its region, and nothing else. */
export class WorkerInstanceRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: WorkerInstanceRoleProps = {}) {
    super(scope, id, {
      construct: 'WorkerInstanceRole',
      identity: props.identity ?? Identity.ec2(),
      options: props,
      component: (context) => ({ permissions: workerPermissions(context, props) }),
    });
  }
}
