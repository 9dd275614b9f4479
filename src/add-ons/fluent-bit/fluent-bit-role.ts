import { Stack } from 'aws-cdk-lib';
import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { fluentBitPermissions, readLogGroupPrefix } from './permissions';
import { FluentBitRoleProps } from './props';
import { IHelmChartRole, IManagedAddonRole } from '../../identity/interfaces';
import { ServiceAccountRole } from '../../identity/service-account-role';
import { Inputs } from '../../permissions/inputs';

/** The role of Fluent Bit's CloudWatch Logs output. It creates and writes the log groups of one cluster. */
export class FluentBitRole extends ServiceAccountRole implements IHelmChartRole, IManagedAddonRole {
  /** Values for the `aws-for-fluent-bit` chart, whose own default group is in us-east-1 and is the same for every cluster. */
  public readonly helmValues: Record<string, any>;

  private readonly logGroupName: string;

  constructor(scope: Construct, id: string, props: FluentBitRoleProps) {
    super(scope, id, {
      construct: 'FluentBitRole',
      identity: props.identity,
      options: props,
      component: (context) => ({
        permissions: fluentBitPermissions(context, props),
        workload: { namespace: 'kube-system', serviceAccountNames: ['aws-for-fluent-bit'] },
      }),
    });
    this.logGroupName = `${readLogGroupPrefix(new Inputs(this), props)}application`;
    this.helmValues = { cloudWatchLogs: { region: Stack.of(this).region, logGroupName: this.logGroupName }, ...this._serviceAccountValues() };
  }

  /**
   * The props of the `fluent-bit` add-on, with an output to the same group as `helmValues`. Make the add-on depend on this construct, so
   * that its pods start with credentials.
   *
   * The add-on runs as `fluent-bit` in `fluent-bit`, which `identity` must name. It takes no role, so use `Identity.podIdentity()` with its
   * own association.
   *
   * @param cluster the cluster that gets the add-on
   */
  public addonProps(cluster: IClusterRef): CfnAddonProps {
    const settings = [
      'Name cloudwatch_logs',
      'Match *',
      `region ${Stack.of(this).region}`,
      `log_group_name ${this.logGroupName}`,
      'log_stream_prefix fluentbit-',
      'auto_create_group true',
    ];
    return this._addonProps(cluster, {
      addonName: 'fluent-bit',
      namespace: 'fluent-bit',
      serviceAccountName: 'fluent-bit',
      configuration: { config: { outputs: `[OUTPUT]\n${settings.map((setting) => `    ${setting}\n`).join('')}` } },
      takesNoRole: true,
    });
  }
}
