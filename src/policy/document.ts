import { hasWildcard, like, lowerCase, matches, matchesPattern } from './patterns';
import { hasPlaceholder } from './text';
import { not, some, Truth } from './truth';
import { memoize } from '../private/memoize';

/** One key under one operator of a statement's `Condition`. */
export interface Condition {
  /** As written, such as `ForAllValues:StringEqualsIfExists`. */
  readonly operator: string;
  readonly key: string;
  readonly values: string[];
}

/** One entry of a statement's `Principal`. A bare `*` has the type `AWS`. */
export interface PrincipalEntry {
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
  readonly principals: PrincipalEntry[];
  readonly notPrincipals: PrincipalEntry[];
  readonly conditions: Condition[];
  /** Whether there are more conditions, which only a deployment can tell. */
  readonly hasUnknownConditions: boolean;
  /**
   * What must be so at deployment for the statement to exist, such as a CloudFormation condition. Equal texts mean the same.
   * Left out or empty where it always exists.
   */
  readonly onlyIf?: readonly string[];
}

/** Every action on every resource. */
export const ALLOW_ALL: Statement = {
  effect: 'Allow',
  actions: ['*'],
  notActions: [],
  resources: ['*'],
  notResources: [],
  principals: [],
  notPrincipals: [],
  conditions: [],
  hasUnknownConditions: false,
};

/** Statements that hold together, such as all of one role's. */
export interface PolicySet<Held extends Statement = Statement> {
  readonly statements: readonly Held[];
  /** What may hold further statements and could not be read, such as the ARN of an imported managed policy. */
  readonly unread?: readonly string[];
}

/** What decides the requests of one role or user. */
export interface Permissions<Held extends Statement = Statement> extends PolicySet<Held> {
  /** `onlyIf` is set where the boundary may be missing. */
  readonly boundary?: PolicySet<Held> & Pick<Statement, 'onlyIf'>;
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

/** Whether a statement or a boundary exists in every deployment. */
export function isCertain({ onlyIf = [] }: Pick<Statement, 'onlyIf'>): boolean {
  return onlyIf.length === 0;
}

/** Whether a statement or a boundary exists in every deployment in which another does. */
export function existsWith({ onlyIf = [] }: Pick<Statement, 'onlyIf'>, other: Pick<Statement, 'onlyIf'>): boolean {
  return onlyIf.every((clause) => other.onlyIf?.includes(clause));
}

/** Whether a statement's `Action` or `NotAction` surely takes in an action. */
export function appliesTo(statement: Statement, action: string): boolean {
  return coversAction(statement, action.toLowerCase()) === true;
}

/** Whether a statement's `Action` or `NotAction` takes in an action, which is given in lower case. */
export function coversAction({ actions, notActions }: Statement, action: string): Truth {
  return notActions.length > 0 ? not(actionTest(notActions)(action)) : actionTest(actions)(action);
}

/** Every request is held against every statement, so each list of actions is sorted once by how it must be searched. */
const actionTest = memoize((listed: string[]): (action: string) => Truth => {
  const unknown = listed.filter(hasPlaceholder).map((pattern) => lowerCase(like(pattern)));
  const known = listed.filter((pattern) => !hasPlaceholder(pattern)).map((pattern) => pattern.toLowerCase());
  const [names, wildcards] = [new Set(known), known.filter(hasWildcard)];
  return (action) => names.has(action) || wildcards.some((pattern) => matchesPattern(pattern, action))
    || some(unknown, (pattern) => matches(pattern, like(action)));
});

/** Every text of a statement's resources and conditions, which is where placeholders and policy variables can stand. */
export function textsOf({ resources, notResources, conditions }: Statement): string[] {
  return [...resources, ...notResources, ...conditions.flatMap(({ key, values }) => [key, ...values])];
}
