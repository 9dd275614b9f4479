import { Principal } from '../app-model/model';
import { matchesText } from '../policy/patterns';
import { isPlaceholder } from '../policy/text';

const IAM_ARN = /^arn:([^:]+):(?:iam|sts)::([^:]*):(?:assumed-(role)\/([^/]+)|(role|user)\/(?:.*\/)?([^/]+)$)/;
const LONGEST_NAME = 64;

/** A role or a user, as a record or the command line names it. */
export interface CallerName {
  readonly name: string;
  /** These are absent where only a name was given. */
  readonly kind?: string;
  readonly partition?: string;
  readonly account?: string;
}

/** Reads the ARN of a role, a user or a session. */
export function callerNamed(arn: string): Required<CallerName> | undefined {
  const [, partition, account, assumed, assumedName, kind = assumed, name = assumedName] = IAM_ARN.exec(arn) ?? [];
  return name === undefined ? undefined : { partition, account, kind, name };
}

/** Whether a caller can be a principal of the app, once that is deployed. */
export function isPrincipal(caller: CallerName, { kind, name, resource, stack }: Principal): boolean {
  if (caller.kind !== kind || !isSameOrUnknown(caller.account, stack.account)) {
    return false;
  }
  if (name === undefined) {
    return resource !== undefined && isGeneratedName(caller.name, stack.name, resource.logicalId);
  }
  // A name that is nothing but a deploy-time value would fit anyone.
  return !isPlaceholder(name) && matchesText(name.toLowerCase(), caller.name.toLowerCase()) !== false;
}

/** Whether a caller is the one that a name or an ARN stands for. A bare name means the one in `account`, if that is known. */
export function isCaller(caller: CallerName, wanted: CallerName, account: string | undefined): boolean {
  return caller.name.toLowerCase() === wanted.name.toLowerCase()
    && isSameOrUnknown(caller.kind, wanted.kind)
    && isSameOrUnknown(caller.account, wanted.account ?? account);
}

function isSameOrUnknown(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

/** CloudFormation writes `stack-LogicalId-RANDOM`, and shortens the first two to fit. A nested stack's name has a random end too. */
function isGeneratedName(actual: string, stackName: string, logicalId: string): boolean {
  const [, stack, id] = /^(.+)-([A-Za-z\d]+)-[A-Za-z\d]{12,13}$/.exec(actual) ?? [];
  if (stack === undefined) {
    return false;
  }
  const fits = (part: string, whole: string): boolean => part === whole || (actual.length >= LONGEST_NAME - 1 && whole.startsWith(part));
  return fits(id, logicalId) && (fits(stack, stackName) || stack.replace(/-[A-Z\d]{0,13}$/, '') === stackName);
}
