import type { ILogGroupRef } from 'aws-cdk-lib/aws-logs';
import { FluentBitRoleProps } from './props';
import { logs } from '../../permissions/actions';
import { Context } from '../../permissions/context';
import { Format, FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { placeOfResource } from '../../permissions/place';
import { bounded } from '../../permissions/recipes';
import { whenGiven } from '../../permissions/statement';
import { quote } from '../../private/prop-error';
import { placeOf } from '../common/place';
import { endAtSeparator } from '../common/prefixes';

const GROUP_NAME: Format = { description: 'a log group whose name has up to 512 letters, digits and #./_-', pattern: /^[\w#./-]+$/, longest: 512 };
const GROUP_PREFIX: Format = {
  description: 'the start of log groups\' names, such as /alpha/logs/: up to 255 letters, digits and #._- between single slashes',
  pattern: /^\/?[\w#.-]+(\/[\w#.-]+)*\/?$/,
  longest: 255,
};

/** Prefixes of `/aws/eks/NAME/cluster`, where a control plane keeps its audit log. */
const HOLDS_AUDIT_LOG = /^\/aws\/(eks\/([^/]+\/?)?)?$/;

const WRITE_EVENTS = logs('CreateLogStream', 'PutLogEvents');

/** The prefix of the groups that Fluent Bit may create, with its final separator. */
export function readLogGroupPrefix(inputs: Inputs, props: FluentBitRoleProps): string {
  const clusterName = inputs.text('clusterName', props.clusterName, FORMATS.clusterName);
  if (props.logGroupPrefix === undefined) {
    return `/aws/containerinsights/${clusterName}/`;
  }
  const prefix = endAtSeparator(inputs.text('logGroupPrefix', props.logGroupPrefix, GROUP_PREFIX));
  if (HOLDS_AUDIT_LOG.test(prefix)) {
    const problem = `is ${quote(props.logGroupPrefix)}, which covers /aws/eks/NAME/cluster, the audit log of a control plane`;
    inputs.fail('logGroupPrefix', problem, 'Give a longer prefix, such as /aws/eks/NAME/workloads/, or list groups in logGroups.');
  }
  return prefix;
}

/** The permissions of Fluent Bit's `cloudwatch_logs` output. It creates groups without tags, so only names can bound them. */
export function fluentBitPermissions(context: Context, props: FluentBitRoleProps): PermissionSet {
  const { env, inputs } = context;
  const prefixed = [env.arn('logs', `log-group:${readLogGroupPrefix(inputs, props)}*`)];
  const named = inputs.list('logGroups', props.logGroups, (prop, group) => readGroupArn(context, prop, group));
  return permissionSet(env, {
    policies: {
      LogPolicy: [
        bounded({ actions: WRITE_EVENTS, resources: prefixed, reason: 'Fluent Bit opens a stream for each source, and writes to it.', prop: 'logGroupPrefix' }),
        bounded({
          actions: logs('CreateLogGroup', 'PutRetentionPolicy'),
          resources: prefixed,
          reason: 'With auto_create_group, Fluent Bit creates a group that is missing, and gives it log_retention_days.',
          risk: 'It can shorten the retention of any group under the prefix, which erases older events.',
          prop: 'logGroupPrefix',
        }),
        // A bare asterisk after the name would admit every group whose name starts with it.
        ...whenGiven('logGroups', named, (arns) => [
          bounded({ actions: WRITE_EVENTS, resources: arns.flatMap((arn) => [arn, `${arn}:*`]), reason: 'Fluent Bit writes to these groups, which exist already.' }),
        ]),
      ],
    },
  });
}

/** Made from the name, because some references end their ARN in `:*` and others do not. */
function readGroupArn({ env, inputs }: Context, prop: string, group: ILogGroupRef): string {
  const name = inputs.text(prop, group?.logGroupRef?.logGroupName, GROUP_NAME);
  // A group of another region needs only an output of its own, but one of another account needs a role there.
  inputs.warnIfForeign(prop, placeOfResource(group, group.logGroupRef.logGroupArn), ['account']);
  return env.arn('logs', `log-group:${name}`, placeOf(env, group, group.logGroupRef.logGroupArn));
}
