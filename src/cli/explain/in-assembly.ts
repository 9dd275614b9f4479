import { demand, testsRegion, testsRoute, testsTag, unmetDemand } from './demands';
import { APP_OWNER, Diagnosis, NamedDenial, nextStep, shown, titleOf } from './diagnosis';
import { hiddenBehind } from './hidden';
import { byConfiguration, grantByHand, propsInPlay, remedies } from './remedies';
import { requestOf } from './request';
import { LinkedStatement, Principal } from '../../app-model/model';
import { fieldsOf } from '../../policy/arns';
import { resourceTagOf } from '../../policy/conditions';
import { appliesTo } from '../../policy/document';
import { evaluate } from '../../policy/evaluate';
import { Request } from '../../policy/request';
import { RequestMatcher, StatementMatch } from '../../policy/statement-match';
import { replacePlaceholders } from '../../policy/text';
import { listOf, unique } from '../../private/words';

type Answer = Omit<Diagnosis, 'who'>;
type Match = StatementMatch<LinkedStatement>;

const DEPLOYED = 'This holds if the assembly is what is deployed: `cdk diff` shows whether it is.';

/** Compares a denial with what the assembly gives the caller. */
export function inAssembly(denial: NamedDenial, identity: Principal): Diagnosis {
  const request = requestOf(denial, identity);
  const matches = new RequestMatcher(request).match(identity.statements).filter(({ statement }) => statement.effect === 'Allow');
  const answer = matches.length === 0 ? actionIsMissing(denial, identity, request) : actionIsGranted(denial, identity, request, matches);
  return { ...answer, who: APP_OWNER };
}

/** The denial, with the Deny or the boundary of the assembly that surely refuses it, where the log blames no policy. */
export function withBlocker(denial: NamedDenial, identity: Principal): NamedDenial {
  if (denial.explicit || (denial.policyType ?? 'other') !== 'other') {
    return denial;
  }
  const { verdict, isByBoundary } = evaluate(identity.permissions, requestOf(denial, identity));
  return verdict === 'explicit-deny' || isByBoundary
    ? { ...denial, policyType: isByBoundary ? 'boundary' : 'identity', explicit: verdict === 'explicit-deny' }
    : denial;
}

function actionIsMissing(denial: NamedDenial, identity: Principal, request: Request): Answer {
  const hidden = hiddenBehind(denial, (call) => identity.statements.some((statement) => appliesTo(statement, call)));
  const unread = identity.resource ? identity.permissions.unread ?? [] : ['those that it has outside this app'];
  return {
    cause: hidden?.isCertain ? 'hidden-dependency' : 'missing-action',
    why: [
      `${titleOf(identity)} has no statement for ${denial.action}.`,
      ...hidden ? [hidden.sentence] : [],
      ...unread.length > 0 ? [`These policies could not be read: ${listOf(unread)}.`] : [],
    ],
    how: firstOf(remedies(request, identity, []), byConfiguration(denial, identity), [grantByHand(denial, identity)]),
  };
}

function actionIsGranted(denial: NamedDenial, identity: Principal, request: Request, matches: readonly Match[]): Answer {
  const { action, resource } = denial;
  const holder = `${titleOf(identity)} has ${action}`;
  const onResource = matches.filter((match) => match.resource !== false);
  if (onResource.length === 0) {
    const patterns = matches.flatMap(({ statement }) => statement.resources);
    const alike = patterns.filter((pattern) => typeOf(pattern) === typeOf(resource!));
    return {
      cause: 'resource-mismatch',
      why: [`${holder}, but on ${listOf(firstOf(alike, patterns, ['other resources']).map(shown))} and not on ${shown(resource!)}.`],
      how: firstOf(remedies(request, identity, matches), ['Check the cluster name, the account and the region that the construct was given.', grantByHand(denial, identity)]),
    };
  }

  const fitting = onResource.filter((match) => canApply(match, resource));
  const candidates = firstOf(fitting, onResource);
  const advice = (): string[] => firstOf(remedies(request, identity, [...candidates, ...matches.filter((match) => match.resource === false)]),
    ['Make the request or the resource meet that, and check the names that the construct was given.']);
  const possible = candidates.filter((match) => failedIn(match).length === 0);
  if (possible.length === 0) {
    // A tag can be put right. Any other failed condition shows that the statement is for another kind of call.
    const distance = (match: Match): number => failedIn(match).reduce((sum, { condition }) => sum + (testsTag(condition) ? 1 : 3), 0);
    const [nearest] = [...candidates].sort((a, b) => distance(a) - distance(b));
    return { cause: 'condition-mismatch', why: [`${holder}, but only if ${failedIn(nearest).map(unmetDemand).join(' and ')}.`], how: advice() };
  }

  const allowing = possible.find((match) => match.resource && openIn(match).every(testsRoute));
  if (allowing) {
    return isAllowed(holder, allowing, identity);
  }
  if (request.resource === undefined) {
    return {
      cause: 'unknown',
      why: [`${holder} on some resources and conditions, and the log does not say which resource was refused.`],
      how: [...propsInPlay(action, identity), nextStep(denial)],
    };
  }
  const demands = unique(possible.map((match) => [
    ...match.resource ? [] : [`the resource is ${listOf(match.statement.resources.map(shown), 'or')}`],
    ...openIn(match).map(demand),
  ].join(' and ')));
  return {
    cause: possible.every((match) => openIn(match).length > 0) && possible.some((match) => match.resource) ? 'condition-mismatch' : 'unknown',
    why: [`${holder}, but only if ${demands.join(', or if ')}.`, DEPLOYED],
    how: [...advice(), ...denial.encodedMessage !== undefined && !denial.context ? [nextStep(denial)] : []],
  };
}

function isAllowed(holder: string, match: Match, { boundaries: [boundary] }: Principal): Answer {
  const provisos = [...openIn(match).map(demand), ...match.statement.onlyIf ?? []];
  return {
    cause: 'unknown',
    why: [`${holder}, and as far as the log shows, the assembly allows this call${provisos.length > 0 ? `, provided that ${provisos.join(' and ')}` : ''}.`],
    how: [
      'Run `cdk diff`, and deploy if the stack is behind. IAM takes some seconds to apply a change.',
      `Otherwise look at the region of the call, at ${boundary ? `the boundary ${boundary.policy.path}, at ` : ''}SCPs, and at the resource's own policy.`,
    ],
  };
}

/** Tagging at creation is not for what exists, and a resource's tags are not for what is being created. */
function canApply({ conditions }: Match, resource = ''): boolean {
  return !conditions.some(({ condition: { key }, holds }) => (
    /:CreateAction$/i.test(key) ? holds === false : resource.endsWith('/*') && resourceTagOf(key) !== undefined && holds !== true
  ));
}

function failedIn({ conditions }: Match): Match['conditions'] {
  return conditions.filter(({ holds }) => holds === false);
}

function openIn({ conditions }: Match): LinkedStatement['conditions'] {
  return conditions.filter(({ condition, holds }) => holds === undefined && !testsRegion(condition)).map(({ condition }) => condition);
}

/** The first of these lists that is not empty. */
function firstOf<Item>(...lists: Item[][]): Item[] {
  return lists.find((list) => list.length > 0) ?? [];
}

/** `ec2 instance`, from an ARN. */
function typeOf(arn: string): string {
  const { service, resource } = fieldsOf(replacePlaceholders(arn, () => '*'));
  return `${service} ${service === 's3' ? '' : resource.split('/')[0]}`;
}
