import { Principal } from './grants';
import { Action, ResourceType } from '../../policy/actions/action-table';
import { coversEvery, namesNoResource } from '../../policy/arns';
import { acceptsAnyValue, demands, demandsAbsence, isNegated, readsRequestTags, requestTagOf, resourceTagOf } from '../../policy/conditions';
import { appliesTo, Condition, Statement } from '../../policy/document';
import { isPlaceholder } from '../../policy/text';

/** Tells whether a condition is of a kind that can single out the resources that an action may touch. */
export type BoundTest = (condition: Condition, action: Action) => boolean;

/** Services' keys that describe the caller, the connection, the place, the account or the manner of a write, and so fit every resource alike. */
const UNSELECTIVE_KEY = new RegExp(':(Region|AvailabilityZone(Id)?|Tenancy|ResourceAccount|CallerAccount|SourceInstanceArn|SourceFunctionArn|RoleDelivery'
  + '|TlsVersion|authType|signatureAge|signatureversion|x-amz-(acl|content-sha256|server-side-encryption)'
  + '|ChangeResourceRecordSets(Actions|RecordTypes))$', 'i');

/** The keys that bound an ordinary write. */
const selectsResources: BoundTest = ({ key }, action) => {
  if (readsRequestTags(key)) {
    // They confine what a call creates, but not which resource a tagging call writes them on.
    return action.accessLevel !== 'Tagging';
  }
  return /^aws:/i.test(key) ? /^aws:(ResourceTag\/|CalledVia|ARN$)/i.test(key) : !UNSELECTIVE_KEY.test(key);
};

/** Whether a statement lets the principal use an action on every resource of a type. */
export function isUnbounded(statement: Statement, action: Action, type: ResourceType, principal: Principal, bounds = selectsResources): boolean {
  return statement.resources.some((entry) => coversEvery(entry, type)) && !isBounded(statement, action, type, principal, bounds);
}

/** Whether a condition or a Deny holds a statement back, whatever its resources. */
export function isBounded(statement: Statement, action: Action, type: ResourceType, principal: Principal, bounds = selectsResources): boolean {
  return hasBound(statement, action, bounds) || principal.denies.some((deny) => confines(deny, action, type, bounds));
}

/** Whether a request must have a key of the given kind, with a value that the statement chooses. */
function hasBound(statement: Statement, action: Action, bounds: BoundTest): boolean {
  return statement.hasUnknownConditions || demands(statement).some((condition) => (
    isPlaceholder(condition.key) || (bounds(condition, action) && (choosesValues(condition) || isSelectiveByPresence(condition)))
  ));
}

function choosesValues(condition: Condition): boolean {
  return !acceptsAnyValue(condition) && !condition.values.some(namesNoResource);
}

/** Not every resource has a given tag, and not every call is part of a creation. */
function isSelectiveByPresence({ key }: Condition): boolean {
  return (resourceTagOf(key) ?? requestTagOf(key)) !== undefined || /:CreateAction$/i.test(key);
}

/** Whether a Deny refuses the action everywhere, or everywhere but on chosen resources. */
export function confines(deny: Statement, action: Action, type: ResourceType, bounds = selectsResources): boolean {
  const coversType = (entry: string): boolean => coversEvery(entry, type);
  return appliesTo(deny, action.name)
    && (deny.notResources.length > 0 ? !deny.notResources.some(coversType) : deny.resources.some(coversType))
    && deny.conditions.every((condition) => (isNegated(condition) || demandsAbsence(condition)) && bounds(condition, action));
}
