import { PolicyFault } from './tfsec-rule';
import { findAction, isUnscopable } from '../../policy/actions/action-table';
import { allows, PolicyDocument, Statement } from '../../policy/document';

/** How `wildcardFaults` differs from tfsec, for each rule that uses it. */
export const WILDCARD_DIFFERENCE = 'The actions that may have a wildcard resource are those that AWS cannot scope today, in any letter case, '
  + 'not those on tfsec\'s fixed list. The exception for S3 objects holds in every partition.';

/** tfsec skips a document that it cannot parse. Here that is a fault, so that nothing passes unread. */
export function unreadableFaults(document: PolicyDocument): PolicyFault[] {
  return document.problems.map((problem) => ({
    subject: { name: 'Malformed', scope: problem },
    message: `The policy is malformed, so it cannot be checked in full: ${problem}.`,
  }));
}

/** Each wildcard action, resource and principal that a document allows. As in tfsec, conditions excuse nothing. */
export function wildcardFaults(document: PolicyDocument): PolicyFault[] {
  return [...unreadableFaults(document), ...allows(document).flatMap((statement) => {
    const { actions, resources, principals, conditions } = statement;
    const fault = (element: string, text: string, scope: unknown): PolicyFault => ({
      statement,
      subject: { name: `${element}::${text}`, scope: [scope, conditions] },
      message: `The policy allows the wildcard ${element.toLowerCase()} ${text}.`,
    });
    return [
      ...actions.filter(isWildcard).map((action) => fault('Action', action, resources)),
      ...resources.filter((resource) => isWildcard(resource) && !isExcused(resource, statement)).map((arn) => fault('Resource', arn, actions)),
      ...principals.filter(({ type, id }) => type === 'AWS' && isWildcard(id)).map(({ id }) => fault('Principal', id, [actions, resources])),
    ];
  })];
}

function isWildcard(text: string): boolean {
  return text.includes('*');
}

function isExcused(resource: string, { actions }: Statement): boolean {
  // A bucket's ARN is usually a deploy-time value, and then only the actions tell that it is a bucket's.
  const isInS3 = /^arn:(aws[a-z-]*|<[^>]+>):s3/.test(resource) || (resource.startsWith('<') && actions.every((action) => /^s3:/i.test(action)));
  return (isInS3 && resource.endsWith('/*')) || actions.map(findAction).every((action) => action !== undefined && isUnscopable(action));
}
