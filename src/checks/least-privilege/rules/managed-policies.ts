import { administratorsIn } from './administrator';
import { assumesEveryRole, escalates, passesEveryRole } from './roles';
import { readsEverything } from './unbounded-read';
import { writesEverything } from './unbounded-write';
import { Policy } from '../../../app-model/model';
import { isCertain } from '../../../policy/document';
import { memoize } from '../../../private/memoize';
import { ownAttachments } from '../../lookups';
import { Rule } from '../../rule';
import { heldAlone, Holder, holderOf, Permit, permitsOf } from '../holders';
import { Verdict } from '../permit-rule';

/** IAM's default quota of managed policies on one role, user or group. */
const POLICY_QUOTA = 10;

/** The gravest first. */
const JUDGES = [escalates, passesEveryRole, assumesEveryRole, readsEverything, writesEverything];

/** The CDK attaches these by itself, for the work that a service does with a role. */
const ATTACHED_BY_CDK = new RegExp(`/(${[
  'AWSLambda\\w+ExecutionRole', 'AWSCloudFrontLogger', 'CloudWatchLambda\\w+', 'AWSXRayDaemonWriteAccess', 'AmazonSSMManagedInstanceCore',
  'AmazonEKS(Cluster|Compute|BlockStorage|LoadBalancing|Networking|WorkerNode|WorkerNodeMinimal|FargatePodExecutionRole|_CNI_)Policy',
  'AmazonEKSVPCResourceController', 'AmazonEC2ContainerRegistry(ReadOnly|PullOnly)', 'AmazonElasticContainerRegistryPublicReadOnly',
  'AmazonECSTaskExecutionRolePolicy', 'AmazonEC2ContainerServiceforEC2Role', 'AmazonECSInfrastructureRolePolicy\\w+', 'AmazonEC2SpotFleetTaggingRole',
  'AWSBatchServiceRole', 'AmazonAPIGatewayPushToCloudWatchLogs', 'AWSAppSyncPushToCloudWatchLogs', 'AmazonRDS(EnhancedMonitoringRole|DirectoryServiceAccess)',
  'AWSCodeDeployRole\\w*', 'AWSBackupServiceRolePolicy\\w+', 'AWSConfigRulesExecutionRole', 'AWSGlueServiceRole',
].join('|')})$`);

export const wideManagedPolicy: Rule = {
  name: 'WideManagedPolicy',
  summary: 'An attached AWS managed policy allows what the other rules would report in a policy of the app.',
  explanation: 'AWS writes its policies for every account, so they seldom name a resource.',
  onlyWarns: true,
  check: (app) => {
    // Most holders have nothing that narrows a policy, so its permits are sifted once.
    const widePermitsOf = memoize((policy: Policy): Permit[] => {
      const alone = heldAlone(app, policy, app.stacks[0]);
      return policy.statements.flatMap(permitsOf).filter((permit) => JUDGES.some((judge) => judge(permit, alone).length > 0));
    });
    return app.principals.flatMap((principal) => ownAttachments(principal)
      .filter(({ policy }) => policy.origin === 'aws' && !ATTACHED_BY_CDK.test(policy.path))
      .filter(({ policy }) => !administratorsIn(app).get(principal)?.some((grant) => grant.policy === policy))
      .flatMap(({ policy, by }) => {
        const name = policy.path.replace(/.*\//, '');
        const verdict = gravest(widePermitsOf(policy), holderOf(app, principal));
        return verdict ? [{
          resource: by,
          subject: { name, scope: [] },
          message: `In the AWS managed policy ${name}, ${verdict.message.split('. ')[0]}. Grant what the ${principal.kind} needs in its place.`,
        }] : [];
      }));
  },
};

export const policyCount: Rule = {
  name: 'PolicyCount',
  summary: 'A role, user or group has more managed policies than IAM\'s default quota.',
  explanation: 'CloudFormation finds out only while it deploys, fails with LimitExceeded, and rolls the stack back.',
  onlyWarns: true,
  check: (app) => app.principals.flatMap((principal) => {
    const attachments = ownAttachments(principal).filter((each) => each.policy.kind === 'managed' && isCertain(each));
    const count = new Set(attachments.map(({ policy }) => policy)).size;
    return count <= POLICY_QUOTA ? [] : [{
      resource: principal.resource ?? attachments[0].by,
      subject: { name: principal.kind, scope: count },
      message: `The ${principal.kind} has ${count} managed policies, and IAM's default quota is ${POLICY_QUOTA}. Merge some, or acknowledge a raised quota.`,
    }];
  }),
};

function gravest(permits: Permit[], holder: Holder): Verdict | undefined {
  for (const judge of JUDGES) {
    const permit = permits.find((candidate) => judge(candidate, holder).length > 0);
    if (permit) {
      return judge(permit, holder)[0];
    }
  }
  return undefined;
}
