import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { CredentialsRequestOptions } from './options';
import { FORMATS } from '../../permissions/formats';
import { InputError } from '../../private/input-error';
import { isObject, JsonObject } from '../../private/json';
import { quote } from '../../private/prop-error';
import { Operator } from '../operator';
import { CredentialsRequest, Manifest, readRequestFile, STATEMENTS } from '../release/credentials-requests';

const ACTION = /^(\*|[A-Za-z0-9-]+:[A-Za-z0-9*]+)$/;
const RESOURCE = /^(\*|arn:.+)$/;
const TOKEN_FILE = /^(\/[\w.-]+)+$/;
/** What the CDK or CloudFormation would replace with something else. */
const NOT_PLAIN_TEXT = /[$#]\{Token\[|\{\{resolve:/;

/** What one CredentialsRequest asks for. */
export interface RequestedAccess {
  readonly operator: Operator;
  readonly statements: readonly PolicyStatement[];
}

/** Reads the one request that the options name. Its text ends up in policies, in a Secret and in a shell command, so all of it is checked. */
export function readRequestedAccess({ file, requestName }: CredentialsRequestOptions): RequestedAccess {
  const { manifest, secret, serviceAccountNames, actions } = selectRequest(file, requestName);
  const matching = (field: string, pattern: RegExp, expected: string): string => checkText(manifest, field, manifest.at(field), pattern, expected);
  matching('spec.secretRef.namespace', FORMATS.namespace.pattern, 'a namespace');
  matching('spec.secretRef.name', FORMATS.serviceAccountName.pattern, 'an object\'s name');
  const tokenFile = manifest.at('spec.cloudTokenPath') ? matching('spec.cloudTokenPath', TOKEN_FILE, 'an absolute path') : undefined;

  const entries = manifest.at(STATEMENTS) as JsonObject[];
  if (entries.length === 0) {
    manifest.fail(STATEMENTS, entries, 'a list of one statement or more');
  }
  return {
    operator: { secret, serviceAccountNames, tokenFile, leftOut: {}, grantedAsWritten: actions },
    statements: entries.map((entry, index) => statementOf(manifest, `${STATEMENTS}[${index}]`, entry)),
  };
}

function selectRequest(file: string, requestName: string | undefined): CredentialsRequest {
  if (typeof file !== 'string' || file === '') {
    throw new InputError('file', `It is ${quote(file)}. Give the path of a file that holds a CredentialsRequest.`);
  }
  const requests = readRequestFile(file);
  if (requests.length === 0) {
    throw new InputError(file, 'It holds no CredentialsRequest for AWS. Give a file with one whose providerSpec is an AWSProviderSpec.');
  }
  const matches = requests.filter(({ name }) => name === (requestName ?? name));
  if (matches.length !== 1) {
    const names = requests.map(({ name }) => quote(name)).join(', ');
    throw new InputError(file, `It holds ${names}, and requestName is ${requestName === undefined ? 'missing' : quote(requestName)}. Name exactly one of them.`);
  }
  return matches[0];
}

function statementOf(manifest: Manifest, field: string, { effect, action, resource, policyCondition, ...others }: JsonObject): PolicyStatement {
  // A misspelt condition would otherwise be dropped, and the policy would be wider than the file reads.
  for (const [name, value] of Object.entries(others)) {
    manifest.fail(`${field}.${name}`, value, 'left out: a statement has only effect, action, resource and policyCondition');
  }
  const conditions = policyCondition ?? undefined;
  if (conditions !== undefined && !isConditionBlock(conditions)) {
    manifest.fail(`${field}.policyCondition`, conditions, 'a map from operators to keys and their plain values');
  }
  const texts = (name: string, value: unknown, pattern: RegExp, expected: string): string[] =>
    (Array.isArray(value) && value.length > 0 ? value : [value]).map((item) => checkText(manifest, `${field}.${name}`, item, pattern, expected));
  return PolicyStatement.fromJson({
    Effect: effect,
    Action: texts('action', action, ACTION, 'a list of actions, such as s3:GetObject'),
    Resource: texts('resource', resource, RESOURCE, 'an ARN or *'),
    Condition: conditions,
  });
}

function isConditionBlock(block: unknown): boolean {
  const isValue = (value: unknown): boolean => [value].flat().every((item) => typeof item !== 'object');
  return isObject(block) && Object.values(block).every((tests) => isObject(tests) && Object.values(tests).every(isValue)) &&
    !NOT_PLAIN_TEXT.test(JSON.stringify(block));
}

function checkText(manifest: Manifest, field: string, value: unknown, pattern: RegExp, expected: string): string {
  return typeof value === 'string' && pattern.test(value) && !NOT_PLAIN_TEXT.test(value) ? value : manifest.fail(field, value, expected);
}
