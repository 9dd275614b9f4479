import { entryFor, offersOf } from './catalogue';
import { NamedDenial, props, shown } from './diagnosis';
import { isExisting, TAG_KEYS } from './request';
import { AvailableStatement, LibraryConstruct, LinkedStatement, Principal } from '../../app-model/model';
import { requestTagOf } from '../../policy/conditions';
import { appliesTo } from '../../policy/document';
import { Request } from '../../policy/request';
import { RequestMatcher, StatementMatch } from '../../policy/statement-match';
import { remedyFor } from '../../preflight/advice/advice';
import { knownCause } from '../../preflight/advice/known-causes';
import { NAMING_PROPS } from '../../preflight/advice/props';
import { Advice, propRemoving } from '../../preflight/advice/remedies';
import { listOf, unique } from '../../private/words';

/** What to call the value of a key that only a decoded message or the request's parameters would show. */
const UNSEEN = {
  'ec2:owner': 'the image\'s owner',
  'ec2:vpc': 'another VPC',
  'route53:changeresourcerecordsetsnormalizedrecordnames': 'the record\'s domain',
};

/**
 * The least change that would allow a refused request: a tag, a setting of the controller, or a prop.
 *
 * @param fitting the held statements that the request may have been meant for
 */
export function remedies(request: Request, identity: Principal, fitting: readonly StatementMatch<LinkedStatement>[]): string[] {
  // The call was refused, so what the log does not show is taken to be what failed.
  const assumed: Request = {
    ...request,
    // A controller writes a tag because the resource lacks it. Once that is put right, it writes none.
    context: { ...UNSEEN, ...Object.fromEntries(Object.entries(request.context ?? {}).filter(([key]) => key !== 'aws:tagkeys' || !isExisting(request.resource))) },
    absentKeys: [...request.absentKeys ?? [], ...TAG_KEYS],
  };
  const nearMisses = new RequestMatcher(assumed).match(fitting.map(({ statement }) => statement))
    .map((match) => ({ ...match, resource: match.resource ?? (request.resource === undefined ? undefined : false) }));
  const known = knownCause(identity, assumed);
  const onResource = nearMisses.filter(({ resource }) => resource !== false);
  const lacksRequestTag = onResource.some(({ conditions }) => conditions.some(({ condition, holds }) => !holds && requestTagOf(condition.key)));
  const describe = ({ advice, prop, command }: Advice): string[] => [
    ...prop === undefined ? [shown(advice)] : aboutProp(prop, shown(advice), request.action, identity),
    ...command === undefined ? [] : [`The command for that: \`${command}\``],
    ...prop === undefined && command === undefined && lacksRequestTag ? clusterSettings(identity) : [],
  ];
  // What meets a statement that the role already has comes before what widens the role.
  const [meeting, widening] = known ? [known] : [
    remedyFor({ constructs: [], statements: [] }, assumed, onResource),
    remedyFor(identity, assumed, nearMisses.filter(({ resource }) => resource === false)),
  ];
  if (!meeting) {
    return widening ? describe(widening) : [];
  }
  const isOtherWay = widening?.prop !== undefined && widening.prop !== meeting.prop && widening.command === undefined;
  return [...describe(meeting), ...isOtherWay ? ['Otherwise the role must be widened.', ...describe(widening)] : []];
}

/** The props that would grant an action, or that list what it is granted on. For a log that does not show the resource. */
export function propsGranting(action: string, identity: Principal): string[] {
  return propsOf(action, identity).map((prop) => aboutProp(prop, undefined, action, identity)[0]);
}

export function propsInPlay(action: string, identity: Principal): string[] {
  const names = propsOf(action, identity).filter((prop) => !identity.constructs.some((construct) => wasTurnedOff(construct, prop)));
  return names.length > 0 ? [`If the call names something that ${props(names, 8)} would list or turn on, set that prop or add to it.`] : [];
}

/** Whether a prop is on by default, and so is off only because the user wants a narrower role. */
export function wasTurnedOff({ type, props: on }: LibraryConstruct, prop: string): boolean {
  return !on.includes(prop) && (entryFor(type)?.onByDefault.includes(prop) ?? false);
}

/** For the actions that a prop takes away whatever their resource, or that come and go with one such as `version`. */
export function byConfiguration({ action }: NamedDenial, identity: Principal): string[] {
  const { constructs } = identity;
  const removedBy = propRemoving(action, constructs);
  return removedBy ? aboutProp(removedBy, undefined, action, identity) : constructs.flatMap(({ type, path }) => offersOf(action)
    .filter(({ entry }) => entry.constructs.includes(type) && entry.decidedBy[action])
    .flatMap(({ entry, statements }) => [
      `${props(entry.decidedBy[action]!)} on ${path} decides whether it is granted. Check that the cluster is set up as that prop says.`,
      statements[0].reason,
    ]));
}

export function grantByHand({ action, resource }: NamedDenial, { kind, path, constructs }: Principal): string {
  const grant = `${action} on ${isExisting(resource) ? resource : 'the resources that it needs'}`;
  return constructs.some(({ type }) => type === 'WorkloadRole')
    ? `If the call is right, add a Permission for ${grant} to \`permissions\` on ${path}, and deploy.`
    : `${constructs.length > 0 ? 'No prop grants this. ' : ''}If the call is right, add ${grant} to ${path} with \`${kind}.addToPrincipalPolicy()\`, and deploy.`;
}

function propsOf(action: string, { statements, constructs }: Principal): string[] {
  const lists = statements.filter(({ rationale }) => NAMING_PROPS.has(rationale?.prop ?? '') && !NAMING_PROPS.get(rationale!.prop!)!.isSingle);
  return unique([...constructs.flatMap(({ available }) => available), ...lists]
    .flatMap((statement) => (appliesTo(statement, action) ? statement.rationale?.prop ?? [] : [])));
}

/** Says on which construct the prop is, and never to undo a narrowing. */
function aboutProp(prop: string, advice: string | undefined, action: string, { constructs }: Principal): string[] {
  const isOffered = (statement: AvailableStatement): boolean => statement.rationale.prop === prop && appliesTo(statement, action);
  const construct = constructs.find((each) => each.available.some(isOffered) || each.props.includes(prop)) ?? constructs[0];
  const offered = construct.available.find(isOffered);
  const named = `\`${prop}\` on ${construct.path}`;
  if (offered && (offered.rationale.inverse || wasTurnedOff(construct, prop))) {
    return [
      `${named} takes this away, as you chose. Configure the program to do without the call, or let the identity that is meant for it make it.`,
      `The permission was for this: ${offered.rationale.reason}`,
    ];
  }
  // Where the advice has no value to add, it says no more than the first sentence.
  const details = advice === undefined || /^Set `[^`]*`\.$/.test(advice) ? [] : [advice];
  return offered
    ? [`Set ${named}, and deploy.`, ...details, offered.rationale.reason]
    : [`If the call is right, ${named} must take it in. Change that, and deploy.`, ...details];
}

function clusterSettings({ constructs }: Principal): string[] {
  const values = constructs.flatMap(({ type }) => entryFor(type)?.clusterValues ?? []);
  return values.length > 0 ? [`Set the Helm value ${listOf(values.map((value) => `\`${value}\``))} as \`helmValues\` has it. The role needs no change.`] : [];
}
