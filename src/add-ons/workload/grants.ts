import { PassRolesOptions, ReadInRegionOptions, StatementOptions, UseKeysOptions } from './options';
import { PermissionReader } from './reader';
import { allOf, condition, Conditions, equals } from '../../permissions/conditions';
import { Format } from '../../permissions/formats';
import { Grant } from '../../permissions/statement';
import { isWrite } from '../../policy/actions/action-table';
import { isKnownOperator } from '../../policy/conditions';
import { quote } from '../../private/prop-error';
import { useKeys } from '../common/keys';

/** Services that answer in a region of their own, whichever region the caller is in. */
const GLOBAL_SERVICES = [
  'account', 'budgets', 'ce', 'cloudfront', 'cur', 'globalaccelerator', 'health', 'iam', 'networkmanager', 'organizations', 'pricing', 'route53',
  'route53domains', 'savingsplans', 'shield', 'support', 'trustedadvisor', 'waf',
];

const SERVICE_PRINCIPAL: Format = { description: 'a service principal, such as ec2.amazonaws.com', pattern: /^[a-z0-9.-]+\.amazonaws\.com(\.cn)?$/, longest: 128 };
const KEY_SERVICE: Format = { description: 'a service\'s name alone, such as s3', pattern: /^(?!.*amazonaws)[a-z0-9][a-z0-9.-]*$/, longest: 64 };
const RESOURCE: Format = { description: 'an ARN, or "*"', pattern: /^(\*|arn:[^:]+:[^:]+:[^:]*:[^:]*:\S.*)$/, longest: 2048 };
const CONDITION_KEY: Format = { description: 'one condition key, such as aws:ResourceTag/team, with no wildcard', pattern: /^[^:*]+:[^\s*][^*]*$/, longest: 512 };
const CONDITION_VALUE: Format = { description: 'one line of text', pattern: /^.*$/, longest: 2048 };

export function regionalRead(reader: PermissionReader, options: ReadInRegionOptions): Grant[] {
  const actions = reader.knownActions(options.actions);
  for (const action of actions) {
    if (isWrite(action)) {
      reader.fail('actions', `has ${action.name}, which is no read`, 'Grant it with Permission.changeTagged() or Permission.statement().');
    }
    if (GLOBAL_SERVICES.includes(action.service)) {
      const problem = `has ${action.name}, whose service answers in a region of its own, so the call would get AccessDenied`;
      reader.fail('actions', problem, 'Grant it with Permission.statement().');
    }
  }
  return [{ actions: actions.map(({ name }) => name), resources: ['*'], conditions: reader.context.env.inRegion(), ...reader.rationale(options) }];
}

export function rolePassing(reader: PermissionReader, options: PassRolesOptions): Grant[] {
  const { reason, risk } = reader.rationale(options);
  return [{
    actions: ['iam:PassRole'],
    resources: reader.list('roles', options.roles, (prop, role) => reader.context.inputs.roleArn(prop, role, ['account'])),
    conditions: equals('iam:PassedToService', reader.texts('services', options.services, SERVICE_PRINCIPAL)),
    reason,
    risk: risk ?? 'It can run code with the permissions of these roles.',
  }];
}

export function keyUse(reader: PermissionReader, options: UseKeysOptions): Grant[] {
  const { context } = reader;
  const { reason, risk } = reader.rationale(options);
  const services = reader.texts('services', options.services, KEY_SERVICE);
  const actions = reader.knownActions(options.actions).map(({ name, service, resourceTypes }) => (
    service === 'kms' && resourceTypes.length > 0 ? name : reader.fail('actions', `has ${name}, which uses no key`, 'Give KMS actions, such as kms:Decrypt.')
  ));
  // A bucket may be in any region, and its key with it.
  const regions = services.includes('s3') ? [undefined] : undefined;
  reader.list('keys', options.keys, (prop, key) => context.inputs.keyArn(prop, key, regions));

  const through = (names: string[], limit?: Conditions): Grant[] => (names.length === 0 ? [] : (
    useKeys(context, reader.nameOf('keys'), options.keys, { actions: names, services, regions, reason })
      .map(({ resources, conditions }) => ({ actions: names, resources, conditions: allOf(conditions, limit), reason, risk }))
  ));
  const isGrant = (name: string): boolean => name === 'kms:CreateGrant';
  return [
    ...through(actions.filter((name) => !isGrant(name))),
    ...through(actions.filter(isGrant), condition('Bool', 'kms:GrantIsForAWSResource', 'true')),
  ];
}

export function plainStatement(reader: PermissionReader, options: StatementOptions): Grant[] {
  return [{
    actions: reader.actionPatterns(options.actions),
    resources: reader.list('resources', options.resources, (prop, resource) => reader.pattern(prop, resource, RESOURCE)),
    conditions: options.conditions === undefined ? undefined : readConditions(reader, options.conditions),
    ...reader.rationale(options),
  }];
}

function readConditions(reader: PermissionReader, conditions: Record<string, Record<string, string[]>>): Conditions | undefined {
  const tests = entriesOf(reader, 'conditions', conditions).flatMap(([operator, keys]) => {
    if (!isKnownOperator(operator)) {
      reader.fail('conditions', `has ${quote(operator)}, which is no condition operator`, 'Give one such as StringEquals or ArnLike.');
    }
    const option = `conditions.${operator}`;
    const entries = entriesOf(reader, option, keys);
    if (entries.length === 0) {
      reader.fail(option, 'is empty', 'Give it a key, or remove it.');
    }
    // As in IAM, one value may stand without a list.
    return entries.map(([key, values]) => condition(
      operator,
      reader.pattern(reader.nameOf(option), key, CONDITION_KEY),
      reader.list(`${option}[${quote(key)}]`, typeof values === 'string' ? [values] : values, (prop, value) => reader.pattern(prop, value, CONDITION_VALUE)),
    ));
  });
  return tests.length > 0 ? allOf(...tests) : undefined;
}

/** Anything but a plain map, such as a `CfnJson`, would hide its conditions or lose them. */
function entriesOf<T>(reader: PermissionReader, option: string, map: Record<string, T>): [string, T][] {
  const isPlain = typeof map === 'object' && map !== null && [undefined, 'Object'].includes(Object.getPrototypeOf(map)?.constructor.name);
  return isPlain ? Object.entries(map) : reader.fail(option, `is ${quote(map)}, and not a plain map`, 'Give { Operator: { key: [values] } }.');
}
