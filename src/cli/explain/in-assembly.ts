import { offersOf } from './catalogue';
import { coversResource, passes, testsRegion, testsRoute, valuesOf } from './coverage';
import { APP_OWNER, Diagnosis, NamedDenial, nextStep, props, shown } from './diagnosis';
import { hiddenBehind } from './hidden';
import { acceptsAnyValue, demandsAbsence, isNegated, requestTagOf, resourceTagOf } from '../../policy/conditions';
import { appliesTo, Condition } from '../../policy/document';
import { Grant, Identity, titleOf } from '../../app-model/identity';
import { asPattern } from '../../app-model/linker';
import { listOf, unique } from '../words';

type Answer = Omit<Diagnosis, 'who'>;

const DEPLOYED = 'This holds if the assembly is what is deployed: `cdk diff` shows whether it is.';

/** Compares a denial with what the assembly gives the caller. */
export function inAssembly(denial: NamedDenial, identity: Identity, identities: readonly Identity[]): Diagnosis {
  const grants = identity.grants.filter((grant) => grant.effect === 'Allow' && appliesTo(grant, denial.action));
  const answer = grants.length === 0 ? actionIsMissing(denial, identity) : actionIsGranted(denial, identity, grants, identities);
  return { ...answer, who: APP_OWNER };
}

/** The advice to set the props that are off and would grant the call. */
export function setProps({ action, resource }: NamedDenial, { components }: Identity): string[] {
  return components.flatMap(({ path, available }) => {
    const fitting = available.filter(({ actions, resources }) => (
      actions.includes(action) && coversResource({ resources: [...resources], notResources: [] }, resource, []) !== false
    ));
    const names = unique(fitting.flatMap(({ prop }) => prop ?? []));
    const advice = fitting.every(({ inverse }) => inverse)
      ? `${props(names)} on ${path} takes this away. Remove it and deploy, or configure the program to do without the call.`
      : `Set ${props(names)} on ${path}, and deploy.`;
    return names.length > 0 ? [advice, ...names.length === 1 ? [fitting[0].reason] : []] : [];
  });
}

function actionIsMissing(denial: NamedDenial, identity: Identity): Answer {
  const { action } = denial;
  const hidden = hiddenBehind(denial, (call) => identity.grants.some((grant) => appliesTo(grant, call)));
  const byProp = setProps(denial, identity);
  const byConfiguration = identity.components.flatMap(({ construct, path }) => offersOf(action)
    .filter(({ entry }) => entry.constructs.includes(construct) && entry.decidedBy[action])
    .flatMap(({ entry, statements }) => [
      `${props(entry.decidedBy[action]!)} on ${path} decides whether it is granted. Make that match what runs in the cluster, and deploy.`,
      statements[0].reason,
    ]));
  const unseen = identity.definedAs ? identity.outsidePolicies : ['those that it has outside this app'];
  return {
    cause: hidden?.isCertain ? 'hidden-dependency' : 'missing-action',
    why: [
      `${titleOf(identity)} has no statement for ${action}.`,
      ...hidden ? [hidden.sentence] : [],
      ...unseen.length > 0 ? [`These policies could not be read: ${listOf(unseen)}.`] : [],
    ],
    how: byProp.length > 0 ? byProp : byConfiguration.length > 0 ? byConfiguration : [grantByHand(denial, identity)],
  };
}

function actionIsGranted(denial: NamedDenial, identity: Identity, grants: readonly Grant[], identities: readonly Identity[]): Answer {
  const { action, resource } = denial;
  const holder = `${titleOf(identity)} has ${action}`;
  const byProp = setProps(denial, identity);
  const checks = grants.map((grant) => ({
    grant,
    onResource: coversResource(grant, resource, identities),
    failed: grant.conditions.filter((condition) => passes(condition, denial) === false),
    open: grant.conditions.filter((condition) => passes(condition, denial) === undefined && !testsRegion(condition)),
  }));
  const propsOf = (candidates: readonly Grant[]): string => listOf(candidates.flatMap(({ component, rationale }) => (
    rationale?.prop && !rationale.inverse ? `\`${rationale.prop}\` on ${component!.path}` : []
  )), 'or');
  const widen = (candidates: readonly Grant[]): string[] => (
    [...byProp, ...propsOf(candidates) ? [`If the call is right, ${propsOf(candidates)} must take it in. Change that, and deploy.`] : []]
  );
  // A statement's prop may decide its resources or its presence, and have no say in its conditions.
  const loosen = (candidates: readonly Grant[]): string[] => [...byProp, ...propsOf(candidates) ? [`See also ${propsOf(candidates)}.`] : []];

  const onResource = checks.filter((check) => check.onResource !== false);
  if (onResource.length === 0) {
    const isAlike = (pattern: string): boolean => !pattern.startsWith('arn:') || typeOf(pattern) === typeOf(resource!);
    const alike = grants.filter((grant) => grant.resources.some(isAlike));
    const nearest = alike.length > 0 ? alike : grants;
    const patterns = nearest.flatMap(({ resources }) => resources).filter((pattern) => alike.length === 0 || isAlike(pattern));
    const how = alike.length > 0 || byProp.length === 0 ? widen(nearest) : byProp;
    return {
      cause: 'resource-mismatch',
      why: [`${holder}, but on ${listOf(patterns.map(shown))} and not on ${shown(resource!)}.`],
      how: how.length > 0 ? how : ['Check the cluster name, the account and the region that the construct was given.', grantByHand(denial, identity)],
    };
  }

  const possible = onResource.filter(({ failed }) => failed.length === 0);
  const comply = 'Make the request or the resource meet that, and check the names that the construct was given.';
  if (possible.length === 0) {
    const [{ grant, failed }] = [...onResource].sort((a, b) => a.failed.length - b.failed.length);
    return {
      cause: 'condition-mismatch',
      why: [`${holder}, but only if ${failed.map((condition) => `${demand(condition)} (${found(valuesOf(condition, denial)!)})`).join(' and ')}.`],
      how: [comply, ...loosen([grant])],
    };
  }

  const allowing = possible.find((check) => check.onResource && check.open.every(testsRoute));
  if (allowing) {
    const proviso = allowing.open.length > 0 ? `, provided that ${allowing.open.map(demand).join(' and ')}` : '';
    return {
      cause: 'unknown',
      why: [`${holder}, and as far as the log shows, the assembly allows this call${proviso}.`],
      how: [
        'Run `cdk diff`, and deploy if the stack is behind. IAM takes some seconds to apply a change.',
        `Otherwise look at the region of the call, at ${identity.boundary ? `the boundary ${identity.boundary.arn}, at ` : ''}SCPs, and at the resource's own policy.`,
      ],
    };
  }

  const demands = unique(possible.map(({ grant, onResource: isCertain, open }) => [
    ...isCertain || resource === undefined ? [] : [`the resource is ${listOf(grant.resources.map(shown), 'or')}`],
    ...open.map(demand),
  ].join(' and '))).filter((text) => text !== '');
  const isCondition = resource !== undefined && possible.every(({ open }) => open.length > 0) && possible.some((check) => check.onResource);
  return {
    cause: isCondition ? 'condition-mismatch' : 'unknown',
    why: resource === undefined
      ? [`${holder} on some resources and conditions, and the log does not say which resource was refused.`]
      : [`${holder}, but only if ${demands.join(', or if ')}.`, DEPLOYED],
    how: [
      ...resource === undefined ? [] : [comply],
      ...resource === undefined ? propsInPlay(identity, action) : (isCondition ? loosen : widen)(possible.map(({ grant }) => grant)),
      ...resource === undefined || denial.encodedMessage !== undefined ? [nextStep(denial)] : [],
    ],
  };
}

function propsInPlay({ components }: Identity, action: string): string[] {
  const names = components.flatMap(({ available }) => available.flatMap(({ actions, prop }) => (prop && actions.includes(action) ? prop : [])));
  return names.length > 0 ? [`If the call names something that ${props(names)} would list or turn on, set that prop.`] : [];
}

function grantByHand({ action, resource }: NamedDenial, { kind, path, components }: Identity): string {
  const target = resource?.startsWith('arn:') && !resource.includes('*') ? resource : 'the resources that it needs';
  return `${components.length > 0 ? 'No prop grants this. ' : ''}If the call is right, add ${action} on ${target} to ${path} `
    + `with \`${kind}.addToPrincipalPolicy()\`, and deploy.`;
}

/** `ec2 instance`, from an ARN. */
function typeOf(arn: string): string {
  const [, , service, , , resource = ''] = asPattern(arn).split(':');
  return `${service} ${service === 's3' ? '' : resource.split('/')[0]}`;
}

/** A condition in words. */
function demand(condition: Condition): string {
  const { operator, key, values } = condition;
  const [resourceTag, requestTag] = [resourceTagOf(key), requestTagOf(key)];
  const subject = resourceTag ? `the resource's tag ${resourceTag}` : requestTag ? `the request's tag ${requestTag}` : key;
  if (acceptsAnyValue(condition)) {
    return `${subject} is ${demandsAbsence(condition) || isNegated(condition) ? 'absent' : 'present'}`;
  }
  const verb = (operator.startsWith('ForAllValues:') ? ['holds only', 'never holds'] : ['is', 'is not'])[Number(isNegated(condition))];
  return `${subject} ${verb} ${listOf(values.map(shown), 'or', 8)}${operator.endsWith('IfExists') ? ' or absent' : ''}`;
}

function found(values: readonly string[]): string {
  return values.length === 0 ? 'it was absent' : `it was ${listOf(values.map(shown))}`;
}
