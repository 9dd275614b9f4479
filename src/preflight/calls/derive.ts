import { Call } from './call';
import { fallbackRequests } from './fallback';
import { Launch } from './launch';
import { Creation, Operation, Operations, resourcesOf } from './operation';
import { iamArn } from '../place';
import { requestTags, Tags } from '../requests';
import { COMPUTE } from './operations/compute';
import { DNS } from './operations/dns';
import { EC2 } from './operations/ec2';
import { IAM } from './operations/iam';
import { KMS } from './operations/kms';
import { LOAD_BALANCING } from './operations/load-balancing';
import { STORAGE } from './operations/storage';
import { actionFor, prefixFor } from '../../input/cloudtrail/actions';
import { findAction, isUnscopable } from '../../policy/actions/action-table';
import { fieldsOf } from '../../policy/arns';
import { Facts } from '../facts/facts';
import { NeededRequest, Reference, UNTOLD } from '../need';

const OPERATIONS: Operations = { ...EC2, ...LOAD_BALANCING, ...IAM, ...KMS, ...COMPUTE, ...DNS, ...STORAGE };

/** Operations that no action is named after, each with the first action that it needs. */
const ACTIONS: Record<string, string> = {
  'kms:ReEncrypt': 'kms:ReEncryptFrom',
  'sqs:DeleteMessageBatch': 'sqs:DeleteMessage',
  'sqs:SendMessageBatch': 'sqs:SendMessage',
};

/** The services that say in `CreateAction` which call the tags come with. */
const WITH_CREATE_ACTION = ['ec2', 'elasticloadbalancing', 'elasticfilesystem'];

/** What a call needs. Its launches become requests once their templates are known. */
export interface Derived {
  readonly requests: readonly NeededRequest[];
  readonly launches: readonly Launch[];
}

/** What is known of an event from its source and its name alone. */
export interface EventKind {
  /** For an event that AWS's list of actions lacks, the likeliest name. */
  readonly action: string;
  /** Whether its only request is the action on `*`, whatever its parameters. Most calls are such reads. */
  readonly isPlain: boolean;
  /** Whether `learn` can find anything in it. */
  readonly teaches: boolean;
}

export function kindOf(source: string, name: string): EventKind {
  const likeliest = `${prefixFor(source)}:${name}`;
  const action = ACTIONS[likeliest] ?? actionFor(source, name) ?? likeliest;
  const { creates, tags, shows } = OPERATIONS[action] ?? {};
  return { action, isPlain: isPlain(action), teaches: Boolean(creates ?? tags ?? shows) };
}

/** Whether all the requests of an action's calls are known, and not only estimated from AWS's action data. */
export function isKnownOperation(action: string): boolean {
  return action in OPERATIONS || isPlain(action);
}

function isPlain(action: string): boolean {
  const known = action in OPERATIONS ? undefined : findAction(action);
  return known !== undefined
    && (isUnscopable(known) || (action.startsWith('ec2:Describe') && !known.resourceTypes.some(({ isRequired }) => isRequired)))
    && !known.conditionKeys.some((key) => key.startsWith('aws:RequestTag'));
}

/** All that IAM is asked for a call. */
export function derive(call: Call): Derived {
  const operation: Operation | undefined = OPERATIONS[call.action];
  if (operation === undefined) {
    return { requests: isPlain(call.action) ? [{ action: call.action, resource: '*' }] : fallbackRequests(call), launches: [] };
  }
  // A call that failed often has no parameters in its record, which does not show that it had no tags.
  if (call.isBlind || (call.event.request === null && (operation.launches ?? operation.creates ?? operation.tags))) {
    const needsMore = operation.creates ?? operation.implies ?? operation.launches;
    const { action, unrecorded: missing } = call;
    const doubt = findAction(action) ? undefined : missing;
    const blind = { action, resource: UNTOLD, untoldKeys: ['*'], missing, doubt, caveat: needsMore && missing };
    return { requests: needsMore || operation.on ? [blind] : [], launches: [] };
  }
  const { on = [], creates, tags, context, implies, launches } = operation;
  const own = context && Object.fromEntries(Object.entries(context(call)).filter(([, value]) => value !== undefined)) as NeededRequest['context'];
  // Outside EC2, a creation's tags go with its one request, also where that is on the parent.
  const written = tags === 'tag' || (creates && call.service !== 'ec2') ? requestTags(call.tags) : tags === 'untag' ? removal(call.removedTags) : {};
  const requests = [
    ...on.flatMap((target) => resourcesOf(target, call)).map((resource) => ({ action: call.action, resource, context: { ...own, ...written } })),
    ...creates ? creationRequests(call, creates, own) : [],
    ...implies?.(call) ?? [],
  ];
  return {
    requests: requests.map((request) => (isUntold(request) ? { ...request, missing: call.unrecorded } : request)),
    launches: launches?.(call) ?? [],
  };
}

/** Records what a successful call shows. */
export function learn(call: Call, facts: Facts): void {
  const { on = [], creates, tags: kind, shows } = OPERATIONS[call.action] ?? {};
  if (creates) {
    const [tags] = resourcesOf(creates.arn, call).map((arn) => tagsOfNew(call, String(arn)));
    for (const made of resourcesOf(creates.made ?? creates.arn, call)) {
      facts.resources.changeTags(String(made), { ...call.moment, kind: 'create', tags, isWhole: !call.isBlind });
    }
  }
  if (kind) {
    const tags = kind === 'tag' ? call.tags : call.removedTags;
    // DeleteTags with no keys removes them all.
    const isWhole = call.action === 'ec2:DeleteTags' && Object.keys(tags).length === 0 && !call.isBlind;
    on.flatMap((target) => resourcesOf(target, call)).flatMap((resource) => taggable(resource, call))
      .forEach((arn) => facts.resources.changeTags(arn, { ...call.moment, kind, tags, isWhole }));
  }
  shows?.(call, facts);
}

/** Whether an action changes the tags of its own resource. */
export function changesTags(action: string): boolean {
  return OPERATIONS[action]?.tags !== undefined;
}

function creationRequests(call: Call, { arn, taggedBy, isChild }: Creation, own: NeededRequest['context']): NeededRequest[] {
  return resourcesOf(arn, call).flatMap((resource) => {
    const tags = tagsOfNew(call, String(resource));
    const context = requestTags(tags);
    // EFS authorizes a new access point on its file system.
    const isNew = call.service !== 'elasticfilesystem';
    const onCreation = WITH_CREATE_ACTION.includes(call.service) ? { [`${call.service}:CreateAction`]: call.action.split(':')[1] }
      // IAM counts a resource as tagged while it is being created.
      : call.service === 'iam' ? Object.fromEntries(Object.entries(tags).map(([key, value]) => [`aws:ResourceTag/${key}`, value])) : {};
    return [
      ...isChild ? [] : [{ action: call.action, resource, isNew, context: { ...own, ...context } }],
      ...taggedBy && Object.keys(tags).length > 0 ? [{ action: taggedBy, resource, isNew, context: { ...context, ...onCreation } }] : [],
    ];
  });
}

function tagsOfNew(call: Call, arn: string): Tags {
  return call.service === 'ec2' ? call.tagsByType[fieldsOf(arn).resource.split('/')[0]] ?? {} : call.tags;
}

function removal(tags: Tags): Record<string, string | string[]> {
  const keys = Object.keys(tags);
  const withValues = Object.fromEntries(Object.entries(tags).filter(([, value]) => value !== ''));
  return keys.length > 0 ? { ...requestTags(withValues), 'aws:TagKeys': keys } : {};
}

/** Facts know IAM's resources by their names, whatever their paths. */
function taggable(resource: string | Reference, { place }: Call): string[] {
  if (typeof resource === 'string') {
    return resource === '*' ? [] : [resource];
  }
  return [iamArn(place, `${resource.kind === 'instanceProfile' ? 'instance-profile' : resource.kind}/${resource.name}`)];
}

function isUntold({ resource, context = {} }: NeededRequest): boolean {
  return (typeof resource === 'string' ? resource : resource.name).includes(UNTOLD) || Object.values(context).some((value) => value.includes(UNTOLD));
}
