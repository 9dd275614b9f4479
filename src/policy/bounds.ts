import { Action, ResourceType } from './actions/action-table';
import { coversResource, someResourceOf } from './arns';
import { demandsSome, isPresenceTest, isUnless, readsRequestTags, requestTagOf, resourceTagOf } from './conditions';
import { Condition, coversAction, existsWith, Permissions, Statement } from './document';
import { evaluate } from './evaluate';
import { findOperator } from './operators';
import { coversEvery, Home, inPartition, namesNoResource, resourcesOfType } from './resource-types';
import { and, not, Truth } from './truth';
import { variablesIn } from './variables';
import { memoize } from '../private/memoize';

/** Tells whether a condition is of a kind that can single out the resources that an action may touch. */
export type BoundTest = (condition: Condition, action: Action) => boolean;

/** Keys that tie a call to one that an AWS service makes for the caller, or to what that service manages. */
const ROUTE_KEY = /:(CalledVia\w*|ViaService|GrantIsForAWSResource|CreateAction|AWSServiceName|AuthorizedService|ManagedBy|ManagedResourceOperator)$/i;

/** Keys whose values are names or IDs, as opposed to settings such as a type, a size or a mode, which any resource can have. */
const NAMING_KEY = new RegExp('(Arn|Id|Identifier|Name|Namespace|Alias|Aliases|Prefix|Url|Address|Principal|Owner|Boundary|Vpc|Subnet|Group|Template'
  + '|Profile|Snapshot|Volume|Cluster|:Service|:Task|Definition|:Source|:(HTTP)?Endpoint|Recipient|LeadingKey)s?$|:EncryptionContext:', 'i');

/** Named like the above, but about the caller, the place, the account or the manner of a write. */
const UNSELECTIVE_KEY = /:(AvailabilityZoneId|SourceInstanceArn|SourceFunctionArn|versionid|x-amz-.*)$|(Account|Org)Id$/i;

/** The keys that bound an ordinary write. */
export const selectsResources: BoundTest = ({ key, values }, action) => {
  if (readsRequestTags(key)) {
    // They confine what a call creates, but not which resource a tagging call writes them on.
    return action.accessLevel !== 'Tagging';
  }
  if (resourceTagOf(key) !== undefined || ROUTE_KEY.test(key)) {
    return true;
  }
  if (/^aws:/i.test(key) || UNSELECTIVE_KEY.test(key)) {
    return /^aws:ARN$/i.test(key);
  }
  // An owner that is an account fits all of that account's resources.
  return (NAMING_KEY.test(key) || values.every((value) => value.startsWith('arn:'))) && !(/:Owner$/i.test(key) && values.some((value) => /^([\d<$]|self$)/.test(value)));
};

/** Whether a condition's key and values tell some resources from the rest. It does not ask whether a request must pass it. */
function singlesOut(condition: Condition, action: Action, bounds = selectsResources): boolean {
  return bounds(condition, action) && (isSelectiveByPresence(condition) || choosesValues(condition));
}

/** Not every resource has a given tag, unless that is `Name`, and not every call is part of a creation. */
function isSelectiveByPresence({ key }: Condition): boolean {
  const tag = resourceTagOf(key) ?? requestTagOf(key);
  return tag === undefined ? /:CreateAction$/i.test(key) : tag.toLowerCase() !== 'name';
}

function choosesValues(condition: Condition): boolean {
  const { operator, key, values } = condition;
  const comparison = findOperator(operator)?.comparison;
  const fitsAll = (value: string): boolean => variablesIn(value).some((variable) => variable.toLowerCase() === key.toLowerCase())
    || (comparison?.type === 'boolean' && /^false$/i.test(value))
    || (comparison?.extent === 'pattern' && namesNothing(value, key));
  return !isPresenceTest(condition) && !values.some(fitsAll);
}

/** Wildcards alone, or after what every value of the key starts with. */
function namesNothing(pattern: string, key: string): boolean {
  const rest = pattern.replace(/^ec2:(.*Id|Vpc|Subnet)$/i.test(key) ? /^\*?[a-z][a-z/-]*0?/ : /^(alias\/|arn:|https?:?)/, '');
  return /^[*?/:.@-]*[*?][*?/:.@-]*$/.test(rest) || namesNoResource(pattern) || /^[*.]+amazonaws\.com$/.test(pattern);
}

/** Whether an Allow's own conditions hold it to chosen resources. Unknown where only a deployment can tell what they are. */
export function isBounded(allow: Statement, action: Action, bounds = selectsResources): Truth {
  return demandsSome(allow, (condition) => singlesOut(condition, action, bounds));
}

/** The permissions of a role or user in their place. */
export interface PlacedPermissions extends Permissions {
  readonly home: Home;
}

/** One action of an Allow, on one of the action's types of resource. */
export interface Use {
  readonly allow: Statement;
  readonly action: Action;
  readonly type: ResourceType;
}

/** Whether an Allow lets its holder use an action on every resource of a type, at least in one region, in spite of its Denies and its boundary. */
export function reachesEvery(holder: PlacedPermissions, use: Use, bounds = selectsResources): Truth {
  const wide = entriesOf(use, holder.home).filter((entry) => coversEvery(entry, use.type));
  return wide.length > 0 && and(not(isBounded(use.allow, use.action, bounds)), wide.some((entry) => !isConfined(holder, use, entry, bounds)));
}

/** Whether a Deny or the boundary surely refuses a use on all that one `Resource` entry names, or on all but chosen resources. */
export function isConfined(holder: PlacedPermissions, use: Use, entry: string, bounds = selectsResources): boolean {
  const { boundary, home } = holder;
  const admitsAll = (allow: Statement): boolean => allow.effect === 'Allow' && coversAction(allow, use.action.name.toLowerCase()) !== false
    && reachesEvery({ statements: [], home }, { ...use, allow }, bounds) !== false;
  return confiningDenies(holder, use, entry, bounds).length > 0
    || (boundary !== undefined && existsWith(boundary, use.allow) && !boundary.unread?.length && !boundary.statements.some(admitsAll));
}

/** The Denies that do so, the boundary's too. Their conditions say which resources are chosen. */
export function confiningDenies(holder: PlacedPermissions, use: Use, entry: string, bounds = selectsResources): Statement[] {
  const { allow, action, type } = use;
  const { statements, boundary, home } = holder;
  return [...deniesIn(statements), ...boundary && existsWith(boundary, allow) ? deniesIn(boundary.statements) : []].filter((deny) => (
    existsWith(deny, allow) && coversAction(deny, action.name.toLowerCase()) === true
    && isUnless(deny) && deny.conditions.every((condition) => singlesOut(condition, action, bounds))
    && (deny.notResources.length > 0 ? !deny.notResources.some((spared) => coversEvery(spared, type)) : hasAll(deny.resources, use, entry, home))
  ));
}

const deniesIn = memoize((statements: readonly Statement[]) => statements.filter(({ effect }) => effect === 'Deny'));

/** An Allow's `Resource` entries. With `NotResource` it has `*`, unless that leaves out the whole type. */
function entriesOf(use: Use, home: Home): string[] {
  const { resources, notResources } = use.allow;
  return notResources.length === 0 ? resources : hasAll(notResources, use, '*', home) ? [] : ['*'];
}

/** Other accounts' resources do not count, since their owners must agree to each use. But roles are made to be assumed from outside. */
function hasAll(entries: readonly string[], { action, type }: Use, entry: string, home: Home): boolean {
  return resourcesOfType(entry, type, action.service === 'sts' ? { ...home, account: '*' } : home)
    .every((named) => entries.some((outer) => coversResource(inPartition(outer, home.partition), named)));
}

/** Whether a Deny or the boundary surely refuses every request for an action on what a `Resource` entry names. */
export function isWithheld({ statements, boundary }: Permissions, action: string, entry: string): boolean {
  const { verdict } = evaluate({ statements, boundary, unread: ['whatever may allow it'] }, { action, resource: someResourceOf(entry) });
  return verdict !== 'unknown';
}
