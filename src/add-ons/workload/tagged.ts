import { TaggedOptions } from './options';
import { PermissionReader } from './reader';
import { Conditions, requestTag, resourceTag } from '../../permissions/conditions';
import { Environment } from '../../permissions/environment';
import { Format } from '../../permissions/formats';
import { tagOnCreate } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { Action, expandAction, ResourceType } from '../../policy/actions/action-table';
import { quote } from '../../private/prop-error';
import { listOf, unique } from '../../private/words';

const TAG_KEY: Format = { description: 'a tag\'s key: up to 128 letters, digits, inner spaces and +=.@:/_-', pattern: /^[\w+=.@:/-]+( +[\w+=.@:/-]+)*$/, longest: 128 };
const TAG_VALUE: Format = {
  description: 'an exact value of up to 256 letters, digits, spaces and +=.@:/_-. For any value, leave tagValues out',
  pattern: /^[\w+=.@:/ -]*$/,
  longest: 256,
};

const TYPE_NAME: Format = { description: 'the name of a resource type, such as snapshot', pattern: /^[\w/ -]+$/, longest: 128 };

/** One of the two ways in which a tag bounds a call. */
interface TagTest {
  /** The key, as the action table writes it. */
  readonly key: string;
  readonly condition: (key: string, values?: readonly string[]) => Conditions;
  readonly otherFactory: string;
}

const IN_REQUEST: TagTest = { key: 'aws:RequestTag/*', condition: requestTag, otherFactory: 'changeTagged' };
const ON_RESOURCE: TagTest = { key: 'aws:ResourceTag/*', condition: resourceTag, otherFactory: 'createTagged' };

export function taggedChange(reader: PermissionReader, options: TaggedOptions): Grant[] {
  return [byTag(reader, options, reader.knownActions(options.actions), ON_RESOURCE)];
}

export function taggedCreation(reader: PermissionReader, options: TaggedOptions): Grant[] {
  const actions = reader.knownActions(options.actions);
  for (const { name } of actions.filter(({ accessLevel }) => accessLevel === 'Tagging')) {
    reader.fail('actions', `has ${name}, which could put the tag on any resource that exists`, 'List only the calls that create.');
  }
  const [service, ...others] = unique(actions.map((action) => action.service));
  if (others.length > 0) {
    reader.fail('actions', `mixes the services ${listOf([service, ...others])}`, 'Give each its own permission.');
  }
  const creation = byTag(reader, options, actions, IN_REQUEST);
  const tagging = taggingActionsOf(service).find(({ conditionKeys }) => conditionKeys.includes(`${service}:CreateAction`));
  if (tagging === undefined) {
    return [creation];
  }
  return [creation, { ...tagOnCreate({ ...creation, tags: creation.conditions }, tagging.name), neededBy: creation.actions[0] }];
}

/** The actions that put tags on a service's resources. */
export function taggingActionsOf(service: string): Action[] {
  return expandAction(`${service}:*`).filter(({ name, accessLevel }) => accessLevel === 'Tagging' && !/:(Untag|Remove|Delete)/.test(name));
}

function byTag(reader: PermissionReader, options: TaggedOptions, actions: readonly Action[], test: TagTest): Grant & { conditions: Conditions } {
  const { env, inputs } = reader.context;
  const key = inputs.text(reader.nameOf('tagKey'), options.tagKey, TAG_KEY);
  const values = options.tagValues === undefined ? undefined : reader.texts('tagValues', options.tagValues, TAG_VALUE);
  return {
    actions: actions.map(({ name }) => name),
    resources: unique(taggedTypes(reader, options, actions, test).flatMap((type) => everyResourceOf(env, type))),
    conditions: test.condition(key, values),
    ...reader.rationale(options),
  };
}

/** Fails unless AWS sends the tag for each action on each listed type that it has, because it would otherwise refuse every call. */
function taggedTypes(reader: PermissionReader, options: TaggedOptions, actions: readonly Action[], test: TagTest): ResourceType[] {
  const names = reader.texts('resourceTypes', options.resourceTypes, TYPE_NAME);
  const isNamed = (type: ResourceType, name: string): boolean => type.name.toLowerCase() === name.toLowerCase();
  const choices = (some: readonly Action[]): string => {
    const types = unique(some.flatMap(({ resourceTypes }) => resourceTypes.map(({ name }) => name)));
    return types.length > 0 ? `Choose from ${types.join(', ')}.` : 'AWS cannot scope it to a resource, so use Permission.statement().';
  };

  const types = actions.flatMap((action) => {
    const listed = action.resourceTypes.filter((type) => names.some((name) => isNamed(type, name)));
    if (listed.length === 0) {
      reader.fail('resourceTypes', `has no type of ${action.name}`, choices([action]));
    }
    for (const type of listed.filter(({ conditionKeys }) => ![...conditionKeys, ...action.conditionKeys].includes(test.key))) {
      const problem = `has ${type.name}, on which ${action.name} never has ${test.key}, so every call would get AccessDenied`;
      reader.fail('resourceTypes', problem, `Grant that with Permission.${test.otherFactory}() or Permission.statement().`);
    }
    return listed;
  });
  for (const unused of names.filter((name) => !types.some((type) => isNamed(type, name)))) {
    reader.fail('resourceTypes', `has ${quote(unused)}, which none of the actions has`, choices(actions));
  }
  return types;
}

/** The type's ARNs in our region and account, where they have those parts. */
function everyResourceOf(env: Environment, type: ResourceType): string[] {
  return type.arns.map((form) => {
    const [, , service, region, account, ...resource] = form.split(':');
    return env.arn(service, resource.join(':'), { region: region === '*' ? env.region : region, account: account === '*' ? env.account : account });
  });
}
