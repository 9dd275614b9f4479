import { ArnPrincipal } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { ClusterApiManagementRoleProps, ClusterApiWorkloadCluster } from './options';
import { assumeWorkloadRoles, managementPermissions } from './permissions';
import { RoleIdentities } from './role-identities';
import { contextOf } from '../../identity/component';
import { documentText } from '../../identity/fixed-document';
import { growingList } from '../../identity/growing-list';
import { Identity } from '../../identity/identity';
import { checkPolicySize } from '../../identity/policy-size';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { Context } from '../../permissions/context';
import { formatYaml } from '../../private/yaml';
import { CONTROLLER_WORKLOAD } from '../workload';

/** The controller's own role in a management cluster. It can assume one role for each workload cluster, and do nothing else. */
export class ClusterApiManagementRole extends ServiceAccountRole {
  /** The `identity` for a workload cluster's controller role, which then trusts this role alone. */
  public readonly workloadIdentity: Identity;

  private readonly identities: RoleIdentities;
  private readonly context: Context;

  constructor(scope: Construct, id: string, props: ClusterApiManagementRoleProps) {
    // A workload cluster's role trusts this one, so it usually comes later.
    const identities = new RoleIdentities();
    const roleArns = growingList(() => identities.roleArns);
    super(scope, id, {
      construct: 'ClusterApiManagementRole',
      identity: props.identity,
      options: props,
      component: (context) => ({ permissions: managementPermissions(context, props, roleArns), workload: CONTROLLER_WORKLOAD }),
    });
    this.identities = identities;
    this.context = contextOf(this);
    this.workloadIdentity = Identity.assumedBy(new ArnPrincipal(this.role.roleArn).withSessionTags());

    this.context.inputs.list('workloadClusters', props.workloadClusters, (prop, cluster) => this.add(prop, cluster));
    this.node.addValidation({
      validate: () => identities.roleArns.length > 0 ? [] : ['workloadClusters is empty. List at least one, or call addWorkloadCluster().'],
    });
  }

  /** Lets the controller assume one more cluster's role, and adds that cluster's manifest. */
  public addWorkloadCluster(cluster: ClusterApiWorkloadCluster): void {
    this.add('cluster', cluster);
  }

  /** An `AWSClusterRoleIdentity` for each workload cluster added so far, to apply to the management cluster. */
  public get manifests(): Record<string, any>[] {
    return this.identities.manifests;
  }

  /** The manifests as a YAML stream. It may hold deploy-time values, so give it to a `CfnOutput`, not to a file. */
  public toYaml(): string {
    return formatYaml(this.manifests);
  }

  private add(prop: string, cluster: ClusterApiWorkloadCluster): string {
    const name = this.identities.add(this.context.inputs, prop, cluster);
    const statements = [assumeWorkloadRoles(this.identities.roleArns)];
    checkPolicySize(this.context, 'AssumeRolePolicy', documentText(statements), 'workloadClusters');
    return name;
  }
}
