import { AppModel, AppResource, Policy } from '../../../app-model/model';
import { Action, actionTableDate, expandAction, globalConditionKeys, isKnownService, ResourceType } from '../../../policy/actions/action-table';
import { demandsKey, readsRequestTags, resourceTagOf } from '../../../policy/conditions';
import { allows, Statement } from '../../../policy/document';
import { matchesAction } from '../../../policy/patterns';
import { mayMatch, resourceIn } from '../../../policy/resource-types';
import { hasPlaceholder } from '../../../policy/text';
import { subjectId } from '../../finding-id';
import { Fault, Rule } from '../../rule';
import { grantingPolicies, principalPolicies } from '../holders';
import { PACK_NAME } from '../pack-name';
import { subjectOf, Verdict } from '../permit-rule';

/** The CDK's own grant methods list these beside the actions that do the work, on the same resource. */
const CDK_FILLERS = [
  'apigateway:POST', 'apigateway:PUT', 'cloudformation:ValidateTemplate', 'dynamodb:GetRecords', 'dynamodb:GetShardIterator', 'dynamodb:ListStreams',
  'kinesis:DescribeStreamConsumer', 'kinesis:ListStreams', 'kinesis:SubscribeToShard', 'logs:DescribeLogGroups', 'scheduler:ListSchedules',
  'ssm:DescribeParameters', 'states:ListStateMachines',
];

/** The table gives these no resource type, yet the CDK's integrations rely on granting them on an ARN of their service. */
const CDK_SCOPED = [
  'codedeploy:PutLifecycleEventHookExecutionStatus', 'kafka:GetBootstrapBrokers', 'states:SendTaskFailure', 'states:SendTaskHeartbeat', 'states:SendTaskSuccess',
];

/** The Systems Manager agent's calls. The table gives them no resource type, yet AWS authorizes them on the calling instance. */
const AGENT_CALL = /^(ssmmessages:|ec2messages:|ssm:(PutInventory|PutConfigurePackageResult|GetManifest|GetDeployablePatchSnapshotForInstance|ListAssociations)$)/;

/** The services that authorize an action without a resource type on `*` and nothing else. */
const STAR_ONLY_SERVICES = ['autoscaling', 'ec2', 'ecr', 'elasticloadbalancing'];

/** One `Action` entry of an Allow as it is written. It is dead only if it does nothing in every branch of an `Fn::If`. */
interface Entry {
  readonly pattern: string;
  readonly actions: Action[];
  readonly statement: Statement;
  readonly resource: AppResource;
}

export const unknownAction: Rule = {
  name: 'UnknownAction',
  summary: 'An action does not exist.',
  explanation: 'IAM accepts any name and grants nothing for it. Some API calls are authorized under another name: HeadBucket as s3:ListBucket.',
  check: eachEntry(principalPolicies, ({ pattern, actions, statement }) => (
    actions.length === 0 && pattern.includes(':') && !hasPlaceholder(pattern) && isKnownService(pattern.split(':')[0]) ? [{
      message: `${pattern} matches no IAM action as of ${actionTableDate()}, so it grants nothing. `
        + `Correct or remove it. If AWS has added it since, acknowledge ${PACK_NAME}-UnknownAction[${subjectId(subjectOf(pattern, statement))}].`,
    }] : []
  )),
};

export const unsupportedConditionKey: Rule = {
  name: 'UnsupportedConditionKey',
  summary: 'A condition demands a key that the action never has.',
  explanation: 'A condition that demands a key which the request never has is always false.',
  check: eachEntry(grantingPolicies, ({ pattern, actions, statement }) => statement.conditions
    .filter((condition) => actions.length > 0 && demandsKey(condition) && isCheckable(condition.key))
    .filter(({ key }) => !isGlobal(key) && !actions.some((action) => hasKey(action, key, statement.resources)))
    .map(({ key }) => ({
      detail: key,
      message: `${pattern} never has the condition key ${key} on these resources, so this grants nothing. Move the action to a statement without that condition.`,
    }))),
};

export const unsupportedResource: Rule = {
  name: 'UnsupportedResource',
  summary: 'An action applies to none of its statement\'s resources.',
  explanation: 'IAM matches a request against the resource types of its action, and against "*" alone where the action has none.',
  check: eachEntry(grantingPolicies, ({ pattern, actions, statement, resource }) => {
    const resources = statement.resources.map((entry) => withBucketArn(entry, resource));
    if (actions.length === 0 || resources.length === 0 || (CDK_FILLERS.includes(pattern) && statement.actions.length > 1)
      || actions.some((action) => resources.some((entry) => fits(action, entry)))) {
      return [];
    }
    const forms = actions.length === 1 ? actions[0].resourceTypes.flatMap(({ arns }) => arns).slice(0, 3) : ['a resource of its own service'];
    return [{ message: `${pattern} never applies to ${statement.resources.join(' or ')}, so this grants nothing. Give it ${forms.join(' or ') || '"*"'}.` }];
  }),
};

function eachEntry(policiesOf: (app: AppModel) => Policy[], judge: (entry: Entry) => Verdict[]): (app: AppModel) => Fault[] {
  return (app) => policiesOf(app).flatMap((policy) => allows(policy.written).flatMap((statement) => statement.actions.flatMap((pattern) => {
    const resource = policy.resource!;
    return judge({ pattern, actions: expandAction(pattern), statement, resource })
      .map(({ detail, message }) => ({ resource, statement, subject: subjectOf(pattern, statement, detail), message }));
  })));
}

/** An identity provider's keys, and those of services that are newer than the table, cannot be looked up. */
function isCheckable(key: string): boolean {
  const [prefix, name = ''] = key.split('/')[0].split(':');
  return !hasPlaceholder(key.split('/')[0]) && name !== '' && (prefix.toLowerCase() === 'aws' || isKnownService(prefix));
}

/** The tag keys are global in name only: each action has them or not. */
function isGlobal(key: string): boolean {
  return !readsRequestTags(key) && resourceTagOf(key) === undefined && globalConditionKeys().some((known) => matchesAction(known, key));
}

function hasKey(action: Action, key: string, resources: string[]): boolean {
  // Outside EC2, many calls show the tags of what they create as resource tags too, and the table does not say which.
  const spellings = action.service !== 'ec2' && resourceTagOf(key) !== undefined ? [key, `aws:RequestTag/${resourceTagOf(key)}`] : [key];
  const isIn = ({ conditionKeys }: Action | ResourceType): boolean => conditionKeys
    .some((known) => spellings.some((spelling) => matchesAction(known, spelling)));
  // EC2 judges a call once for each resource, with that type's keys alone: a new security group has no resource tag, though its VPC has.
  const isNamed = (type: ResourceType): boolean => action.service === 'ec2' && resources.some((entry) => mayMatch(entry, type));
  const named = action.resourceTypes.filter(isNamed);
  return isIn(action) || (named.length > 0 ? named : action.resourceTypes).some(isIn);
}

function fits(action: Action, entry: string): boolean {
  if (action.resourceTypes.length > 0) {
    return action.resourceTypes.some((type) => mayMatch(entry, type));
  }
  // A parameter can be "*", but another resource's ARN cannot.
  return /^(\*+|<(?![^>]*Arn>)[^>]*>)$/.test(entry) || mayHaveUnlistedArn(action, entry) || (AGENT_CALL.test(action.name) && isInstance(entry));
}

function isInstance(entry: string): boolean {
  return ['ec2', 'ssm'].some((service) => /^(\*|(managed-)?instance\/)/.test(resourceIn(service, entry) ?? ''));
}

/** AWS's own policies show that most services authorize a listing or a creation on an ARN that the table does not list. IAM takes a listing's path. */
function mayHaveUnlistedArn({ name, service }: Action, entry: string): boolean {
  const resource = resourceIn(service === 'ssmmessages' ? 'ssm' : service, entry);
  return resource !== undefined && !STAR_ONLY_SERVICES.includes(service)
    && (resource === '*' || CDK_SCOPED.includes(name) || (name.startsWith('iam:List') && /\/\*?$/.test(resource))
      || (service !== 's3' && (name.includes(':Create') || /^[\w-]+[/:]\*$/.test(resource))));
}

/** Spells out a bucket's ARN, since an object action on the bucket itself, or the reverse, is the commonest mistake of this kind. */
function withBucketArn(entry: string, { stack }: AppResource): string {
  return entry.replace(/^<(\w+)\.Arn>/, (found, logicalId) => (
    stack.template.resource(logicalId)?.type === 'AWS::S3::Bucket' ? 'arn:aws:s3:::bucket' : found
  ));
}
