import { readPolicyDocument } from '../../src/template/policy-document';

export const ACCOUNT = '111122223333';

/** Statements in IAM's JSON, as the library holds them. Text such as `<Key.Arn>` is a deploy-time value, and `onlyIf` is kept. */
export function read(...statements: any[]) {
  return statements.flatMap(({ onlyIf, ...statement }) => (
    readPolicyDocument({ Version: '2012-10-17', Statement: statement }).statements.map((parsed) => ({ ...parsed, onlyIf }))
  ));
}

export const allow = (Action: any, Resource: any = '*', Condition?: any) => ({ Effect: 'Allow', Action, Resource, ...Condition && { Condition } });
export const deny = (Action: any, Resource: any = '*', Condition?: any) => ({ ...allow(Action, Resource, Condition), Effect: 'Deny' });
export const when = (operator: string, key: string, ...values: string[]) => ({ [operator]: { [key]: values } });
