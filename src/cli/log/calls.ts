import { phrase } from './readings';
import { actionFor } from '../../input/cloudtrail/actions';

/** Where to look for an operation when the message names no service. */
const USUAL_SERVICES = ['ec2', 'elasticloadbalancing', 'iam', 'sts', 's3', 'kms', 'eks', 'autoscaling', 'route53', 'sqs', 'ssm', 'ecr', 'secretsmanager'];

const CALL = phrase(new RegExp([
  /operation error ([A-Z][\w\s-]{1,40}): (\w{3,80})/, // The SDK for Go, v2
  /when calling the (\w{3,80}?) operation/, // The CLI and boto
  /\bAPI: ([\w-]{2,40}):(\w{3,80})/, // CloudFormation
  /\b([a-z\d-]{2,40})\.amazonaws\.com["',|\s]{1,4}([A-Z]\w{2,80})/, // CloudTrail's events as a table
  /(?:using|calling|Response) ([a-z][a-z\d]{1,40})[./]([A-Z]\w{2,80})/, // The SDK for Go, v1, and programs that name its methods
].map(({ source }) => source).join('|'), 'g'));

/** The action of an operation whose service is not named, if only one of the usual services has it. */
export function onlyActionFor(operation: string, code: string | undefined): string | undefined {
  const actions = (code === 'UnauthorizedOperation' ? ['ec2'] : USUAL_SERVICES).flatMap((prefix) => actionFor(prefix, operation) ?? []);
  return actions.length === 1 ? actions[0] : undefined;
}

/** The action of the last API call that a text names. An SDK names the innermost call last. */
export function lastCallIn(text: string, code: string | undefined): string | undefined {
  const last = [...text.matchAll(CALL)].pop();
  // The SDK for Go, v1, does not name the call by which it fetches credentials.
  if (text.includes('WebIdentityErr', last?.index)) {
    return 'sts:AssumeRoleWithWebIdentity';
  }
  // In a table, a call on an earlier row is not the one that failed.
  if (last?.[0].includes('.amazonaws.com') && text.includes('\n', last.index + last[0].length)) {
    return undefined;
  }
  const [operation, service] = last?.slice(1).filter((group) => group !== undefined).reverse() ?? [];
  return operation && (service === undefined ? onlyActionFor(operation, code) : actionFor(service, operation));
}
