import { knownCause } from './known-causes';
import { Advice, ANY_VALUE, Offer, propRemoving, Step, stepsTo, takenAwayBy } from './remedies';
import { taggingCommand } from './tagging';
import { LinkedStatement, Principal } from '../../app-model/model';
import { fieldsOf } from '../../policy/arns';
import { requestTagOf, resourceTagOf } from '../../policy/conditions';
import { Decision } from '../../policy/evaluate';
import { Request, RequestContext } from '../../policy/request';
import { RequestMatcher, StatementMatch } from '../../policy/statement-match';
import { asWritten, hasPlaceholder, REGION, UNKNOWN } from '../../policy/text';
import { listOf, unique } from '../../private/words';

type TagStep = Extract<Step, { key: string }>;

/** The advice for a request that `evaluate` has refused. */
export function adviceFor(principal: Principal, request: Request, decision: Decision<LinkedStatement>): Advice {
  const removedBy = decision.nearMisses.length === 0 ? propRemoving(request.action, principal.constructs) : undefined;
  const { advice, prop, command } = decision.verdict === 'explicit-deny' || decision.isByBoundary
    ? { advice: blocked(principal, decision) } as Advice
    : remedyFor(principal, request, decision.nearMisses)
      ?? (removedBy ? takenAwayBy(removedBy) : { advice: noRemedy(principal, request, decision.nearMisses) });
  return { advice: asWritten(advice), prop, command: command && asWritten(command) };
}

/** The change of props or tags that would allow a request, if there is one. */
export function remedyFor(
  principal: Pick<Principal, 'constructs' | 'statements'>, request: Request, nearMisses: Decision<LinkedStatement>['nearMisses'],
): Advice | undefined {
  return knownCause(principal, request) ?? remedy(principal, request, nearMisses);
}

function blocked({ boundaries }: Principal, { verdict, deciding }: Decision<LinkedStatement>): string {
  return verdict === 'explicit-deny'
    ? `A Deny in ${listOf(deciding.map(({ policy }) => policy.path))} refuses it. No prop overrides that.`
    : `The permissions boundary ${boundaries[0].policy.path} does not allow it. Allow it there.`;
}

/** The least change of props, and the least change of tags, after which some statement allows the request. */
function remedy({ constructs }: Pick<Principal, 'constructs'>, request: Request, nearMisses: Decision<LinkedStatement>['nearMisses']): Advice | undefined {
  const { fill } = new RequestContext(request);
  const arn = fill(request.resource ?? UNKNOWN);
  const offered = new RequestMatcher(request).match<Offer>(constructs.flatMap(({ available }) => available));
  const ways = [...nearMisses.map((match) => stepsTo(match, arn, true, fill)), ...offered.map((match) => stepsTo(match, arn, false, fill))]
    .filter((steps): steps is Step[] => steps !== undefined && steps.length > 0)
    .sort((a, b) => cost(a) - cost(b));
  const byProps = ways.find((steps) => steps.some(({ kind }) => kind === 'prop'));
  const byTags = ways.find((steps) => steps.every(({ kind }) => kind !== 'prop'));
  // A prop that needs the same tags as well adds nothing.
  const isOnlyTags = byProps === undefined || (byTags !== undefined && byProps.some(({ kind }) => kind !== 'prop'));
  const props = isOnlyTags ? [] : byProps.flatMap((step) => (step.kind === 'prop' ? [step] : []));
  const tags = (byTags ?? byProps ?? []).filter((step): step is TagStep => step.kind !== 'prop');
  const tagging = tags.length > 0 ? tagAdvice(tags, arn, request, props.length > 0 && byTags !== undefined) : undefined;
  return ways.length === 0 ? undefined : {
    advice: [...unique(props.map(({ text }) => text)), ...tagging ? [tagging.advice] : []].join(' '),
    prop: props[0]?.prop,
    command: tagging?.command,
  };
}

/** Of equally few steps, a prop that names the resource is the narrowest, and a tag that has one right value the surest. */
function cost(steps: readonly Step[]): number {
  return steps.length + steps.filter((step) => (step.kind === 'prop' ? !step.isExact : step.value === ANY_VALUE)).length / 2;
}

function tagAdvice(steps: readonly TagStep[], arn: string, request: Request, isAlternative: boolean): Advice {
  const [onResource, inRequest] = (['resourceTag', 'requestTag'] as const).map((kind) => steps.filter((step) => step.kind === kind));
  const spelt = (tags: readonly TagStep[]): string => listOf(tags.map(({ key, value }) => (value === ANY_VALUE ? key : `${key}=${value}`)));
  const rival = steps.map((step) => rivalTag(step, request)).find(Boolean);
  if (rival) {
    return { advice: `It has the tag ${rival}, so it is another cluster's. Give that one its own role, or correct the name in the construct.` };
  }
  if (inRequest.length > 0) {
    return { advice: `The call must write the tag ${spelt(inRequest)}. Configure the controller to, with the construct's Helm values if it has any.` };
  }
  const isListener = /:listener(-rule)?\//.test(arn) && onResource[0].key.startsWith('elbv2.');
  const hint = isListener ? ' The controller does that itself while its feature gate ListenerRulesTagging is on.' : '';
  const tags = Object.fromEntries(onResource.map(({ key, value }) => [key, value]));
  const own = onResource.some(({ value }) => value === ANY_VALUE) ? `, with a value of your own for ${ANY_VALUE}` : '';
  return {
    advice: `${isAlternative ? 'Or, if' : 'If'} the resource is this cluster's, give it the tag ${spelt(onResource)}${own}.${hint}`,
    command: hasPlaceholder(arn) || arn.endsWith('/*') ? undefined : taggingCommand(arn, tags),
  };
}

/** A tag by which another cluster owns what ours would need this tag on. */
function rivalTag({ kind, key, value }: TagStep, { context = {} }: Request): string | undefined {
  const tagOf = kind === 'resourceTag' ? resourceTagOf : requestTagOf;
  const [prefix] = /^.*\/cluster\//i.exec(key) ?? [];
  return Object.entries(context).map(([name, values]) => [tagOf(name)?.toLowerCase(), [values].flat()[0]])
    .filter(([other, found]) => (prefix === undefined
      ? other === key.toLowerCase() && /cluster/i.test(key) && found !== undefined && found !== value
      : other?.startsWith(prefix.toLowerCase()) && other !== key.toLowerCase() && found === 'owned'))
    .map(([other, found]) => `${other}=${found}`)[0];
}

function noRemedy({ constructs, kind, stack }: Principal, request: Request, [nearest]: readonly StatementMatch<LinkedStatement>[]): string {
  const { fill, valuesOf } = new RequestContext(request);
  const isWorkload = constructs.some(({ type }) => type === 'WorkloadRole');
  const ownGrant = isWorkload
    ? 'If the call is needed, add a Permission with its reason to `permissions`.'
    : `If the call is needed, grant it yourself with ${kind}.addToPrincipalPolicy().`;
  if (nearest === undefined) {
    const types = isWorkload ? [] : constructs.map(({ type }) => type);
    return `${types.length > 0 ? `No prop of ${listOf(types, 'or')}` : 'No statement'} grants ${request.action}. `
      + `Check whether another program shares the old ${kind}. ${ownGrant}`;
  }
  const region = fieldsOf(fill(request.resource ?? '')).region || valuesOf('aws:RequestedRegion')?.[0];
  const failed = nearest.conditions.filter(({ holds }) => holds === false).map(({ condition }) => condition);
  const home = stack.region ?? request.placeholders?.[REGION];
  if (region && home && region !== home && (fieldsOf(request.resource ?? '').region || failed.some(({ key }) => key === 'aws:RequestedRegion'))) {
    return `The call goes to ${region}, and the ${kind} is for ${home}. A cluster in another region needs a ${kind} of its own.`;
  }
  const limit = nearest.resource === false
    ? `on ${listOf(nearest.statement.resources.map(fill))}`
    : `where ${listOf(failed.map(({ key, operator, values }) => fill(`${key} ${operator} ${values.join(', ')}`)))}`;
  return `It is granted only ${limit}, and no prop widens that. ${ownGrant}`;
}
