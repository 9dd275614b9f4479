// Hand-written templates, which keep these tests free of aws-cdk-lib.
import { readTemplates } from '../../../src/app-model/from-templates';
import { compareApps } from '../../../src/cli/diff/compare';
import { ACCOUNT } from '../../policy/support';

export const IAM = `arn:aws:iam::${ACCOUNT}`;
export const resource = (Type: string, Properties: object = {}, more: object = {}) => ({ Type, Properties, ...more });
export const document = (...Statement: unknown[]) => ({ Version: '2012-10-17', Statement });
export const trusting = (Principal: unknown, Condition?: object, Effect = 'Allow') => ({ Effect, Action: 'sts:AssumeRole', Principal, ...Condition && { Condition } });
export const EC2 = { Service: 'ec2.amazonaws.com' };
export const inline = (...statements: unknown[]) => (statements.length > 0 ? { Policies: [{ PolicyName: 'a', PolicyDocument: document(...statements) }] } : {});
export const role = (statements: unknown[] = [], more: object = {}) => (
  resource('AWS::IAM::Role', { AssumeRolePolicyDocument: document(trusting(EC2)), ...inline(...statements), ...more })
);
export const managed = (statements: unknown[], more: object = {}) => resource('AWS::IAM::ManagedPolicy', { PolicyDocument: document(...statements), ...more });
export const aws = (...names: string[]) => ({ ManagedPolicyArns: names.map((name) => `arn:aws:iam::aws:policy/${name}`) });
export const ifProd = (yes: unknown, no: unknown = { Ref: 'AWS::NoValue' }) => ({ 'Fn::If': ['IsProd', yes, no] });

/** Resources by logical ID, beside which other sections of the template may stand. */
export function template({ Parameters, Mappings, ...Resources }: any) {
  return {
    Parameters: { Env: { Type: 'String' }, ...Parameters },
    Conditions: { IsProd: { 'Fn::Equals': [{ Ref: 'Env' }, 'prod'] } },
    ...Mappings && { Mappings },
    Resources,
  };
}

export const appOf = (stacks: Record<string, object>) => (
  readTemplates(Object.fromEntries(Object.entries(stacks).map(([path, resources]) => [path, template(resources)])), { account: ACCOUNT, region: 'us-west-2' })
);

export const compare = (before: object, after: object) => compareApps(appOf({ Iam: before }), appOf({ Iam: after }));
