import { Call } from './call';
import { Action, findAction, isUnscopable, isWrite, ResourceType } from '../../policy/actions/action-table';
import { fieldsOf } from '../../policy/arns';
import { matchesPattern } from '../../policy/patterns';
import { textsIn } from '../../private/json';
import { NeededRequest, UNTOLD } from '../need';
import { requestTags } from '../requests';

/** The actions under which services authorize the tags of a new resource. */
const TAGGING_ACTIONS = ['TagResource', 'CreateTags', 'AddTags', 'AddTagsToResource'];

/** The requests of an operation that is in no table, from AWS's action data. What that cannot tell is untold, and never guessed. */
export function fallbackRequests(call: Call): NeededRequest[] {
  const action = findAction(call.action);
  const missing = { what: `all that IAM checks for ${call.event.name}, an operation that preflight knows only from AWS's list of actions` };
  if (action === undefined) {
    const doubt = { what: `the action that authorizes ${call.event.name}, which is not in AWS's list of actions` };
    return [{ action: call.action, resource: UNTOLD, missing, doubt }];
  }
  const given = textsIn(call.event.request);
  const resources = isUnscopable(action) ? ['*'] : resourcesOf(action, call, [...call.event.resources, ...given]);
  const mayTag = call.isBlind || call.request.names.some((name) => name.includes('tag'));
  const untoldKeys = mayTag ? ['aws:RequestTag/*', 'aws:TagKeys'] : [];
  const requests = resources.map((resource) => ({ action: action.name, resource, context: requestTags(call.tags), untoldKeys, missing }));
  if (!isWrite(action)) {
    return requests;
  }
  const tagging = mayTag && action.accessLevel !== 'Tagging' && /:(Create|Put|Run|Register|Import)/.test(action.name)
    ? TAGGING_ACTIONS.map((name) => findAction(`${action.service}:${name}`)).find(Boolean) : undefined;
  const roles = action.service === 'iam' ? [] : given.filter((text) => /^arn:[^:]+:iam::\d+:role\//.test(text));
  return [
    ...requests,
    ...tagging ? requests.map((request) => ({ ...request, action: tagging.name, untoldKeys: ['*'], doubt: missing })) : [],
    ...roles.map((resource) => ({ action: 'iam:PassRole', resource, untoldKeys: ['iam:PassedToService'], missing, doubt: missing })),
  ];
}

/** For each type that the call must or seems to name, the ARNs of that type in the record, or else one with untold parts. */
function resourcesOf({ resourceTypes }: Action, call: Call, texts: readonly string[]): string[] {
  const found = resourceTypes.map((type) => [...texts.filter((text) => type.arns.some((form) => matchesPattern(form, text))), ...byName(type, call)]);
  const isMentioned = ({ name }: ResourceType): boolean => call.request.names.some((parameter) => parameter.includes(asParameter(name)));
  const resources = resourceTypes.flatMap((type, index) => (
    found[index].length > 0 ? found[index] : type.isRequired || isMentioned(type) ? type.arns.map((form) => inPlace(form, call, UNTOLD)) : []
  ));
  return resources.length > 0 ? [...new Set(resources)] : [UNTOLD];
}

/** The ARN of a type whose only variable is a name that the call gives, as `streamName` does. IAM's ARNs also have a path. */
function byName({ name, arns: [form] }: ResourceType, call: Call): string[] {
  const { service, resource } = fieldsOf(form ?? '');
  const names = call.request.texts(`${asParameter(name)}Name|${asParameter(name)}Id`);
  const hasOneVariable = service !== 'iam' && resource.split('*').length === 2;
  return hasOneVariable ? names.filter((text) => !text.includes(':')).map((text) => inPlace(form, call, text)) : [];
}

function asParameter(type: string): string {
  return type.replace(/[-_]/g, '').toLowerCase();
}

function inPlace(form: string, { place }: Call, variable: string): string {
  const { service, region, account, resource } = fieldsOf(form);
  return `arn:${place.partition}:${service}:${region && place.region}:${account && place.account}:${resource.split('*').join(variable)}`;
}
