import { readTemplates } from '../../src/app-model/from-templates';
import { resource, WITH_ENV } from '../template/functions';
import { ENV } from '../template/stacks';

export const IAM = `arn:aws:iam::${ENV.account}:`;

export const allow = (Action: unknown, Resource: unknown = '*', more: object = {}) => ({ Effect: 'Allow', Action, Resource, ...more });
export const deny = (Action: unknown, Resource: unknown = '*', more: object = {}) => ({ ...allow(Action, Resource, more), Effect: 'Deny' });
export const document = (...Statement: unknown[]) => ({ Version: '2012-10-17', Statement });
export const trusting = (Principal: unknown, Condition?: object) => document({ Effect: 'Allow', Action: 'sts:AssumeRole', Principal, Condition });

export const role = (properties: object = {}, more: object = {}) => (
  resource('AWS::IAM::Role', { AssumeRolePolicyDocument: trusting({ Service: 'ec2.amazonaws.com' }), ...properties }, more)
);
export const inline = (...statements: unknown[]) => ({ Policies: [{ PolicyName: 'p', PolicyDocument: document(...statements) }] });
export const policy = (statement: unknown, properties: object, more: object = {}) => (
  resource('AWS::IAM::Policy', { PolicyDocument: document(statement), ...properties }, more)
);
export const managed = (statement: unknown, properties: object = {}, more: object = {}) => (
  { ...policy(statement, properties, more), Type: 'AWS::IAM::ManagedPolicy' }
);

/** The model of stacks with these resources, by the stacks' paths. */
export function appOf(resourcesByStack: Record<string, object>, env: object = ENV) {
  return readTemplates(Object.fromEntries(Object.entries(resourcesByStack).map(([path, Resources]) => [path, { ...WITH_ENV, Resources }])), env);
}
