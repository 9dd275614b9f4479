import { matchesAction } from './patterns';

/** One key under one operator of a statement's `Condition`. */
export interface Condition {
  /** As written, such as `ForAllValues:StringEqualsIfExists`. */
  readonly operator: string;
  readonly key: string;
  readonly values: string[];
}

/** One entry of a statement's `Principal`. A bare `*` has the type `AWS`. */
export interface Principal {
  readonly type: string;
  readonly id: string;
}

/** A statement in which every element is a list of texts, with placeholders such as `<AWS::Partition>`. */
export interface Statement {
  readonly sid?: string;
  /** `Allow` also where only a deployment can tell. */
  readonly effect: 'Allow' | 'Deny';
  readonly actions: string[];
  readonly notActions: string[];
  readonly resources: string[];
  readonly notResources: string[];
  readonly principals: Principal[];
  readonly notPrincipals: Principal[];
  readonly conditions: Condition[];
  /** Whether there are more conditions, which only a deployment can tell. */
  readonly hasUnknownConditions: boolean;
}

/** What could be read of a policy document. */
export interface PolicyDocument {
  readonly statements: Statement[];
  /** Where the document breaks IAM's grammar, each as a clause: `the document has no Statement`. */
  readonly problems: string[];
  /** Whether there are more statements, which only a deployment can tell. */
  readonly hasUnknownStatements: boolean;
}

/** The statements that grant something. */
export function allows(document: PolicyDocument): Statement[] {
  return document.statements.filter((statement) => statement.effect === 'Allow');
}

/** Whether a statement's `Action` or `NotAction` takes in an action. */
export function appliesTo({ actions, notActions }: Statement, action: string): boolean {
  const matches = (pattern: string): boolean => matchesAction(pattern, action);
  return notActions.length > 0 ? !notActions.some(matches) : actions.some(matches);
}
