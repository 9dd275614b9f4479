import { AppModel, LinkedStatement, Policy, Principal } from '../../app-model/model';
import { Action, expandAction } from '../../policy/actions/action-table';
import { PlacedPermissions } from '../../policy/bounds';
import { Home } from '../../policy/resource-types';
import { ACCOUNT, PARTITION } from '../../policy/text';
import { memoize } from '../../private/memoize';
import { Stack } from '../../template/stack';
import { isIdentityPolicy } from '../lookups';

/** One `Action` entry of an Allow. */
export interface Permit {
  /** The entry, which may hold wildcards. */
  readonly pattern: string;
  /** The known actions that it matches. */
  readonly actions: Action[];
  readonly statement: LinkedStatement;
}

/** Everything that a principal holds. A policy that nobody holds counts as a holder of its own. */
export interface Holder extends PlacedPermissions {
  readonly app: AppModel;
  readonly principal?: Principal;
  readonly stack: Stack;
  readonly statements: readonly LinkedStatement[];
  /** Whether it may be allowed more than `statements` show. */
  readonly hasUnreadPolicies: boolean;
  /** Whether it is seen through one template, without other stacks and without the content of managed policies. */
  readonly isPartial?: boolean;
}

export const permitsOf = memoize((statement: LinkedStatement): Permit[] => (
  statement.effect === 'Allow' ? statement.actions.map((pattern) => ({ pattern, actions: expandAction(pattern), statement })) : []
));

export const allowsOf = memoize(({ statements }: Holder) => statements.filter(({ effect }) => effect === 'Allow'));

/** A group is judged through its members, who may hold more. */
export const holdersIn = memoize((app: AppModel): Holder[] => [
  ...app.principals.filter(({ members }) => members.length === 0).map((principal) => holderOf(app, principal)),
  ...grantingPolicies(app).filter(({ attachments }) => attachments.length === 0).map((policy) => heldAlone(app, policy, policy.resource!.stack)),
]);

export function holderOf(app: AppModel, principal: Principal): Holder {
  const { stack, statements, hasUnreadPolicies, permissions: { boundary } } = principal;
  return { app, principal, stack, home: homeOf(stack), statements, boundary, hasUnreadPolicies };
}

export function heldAlone(app: AppModel, { statements, isUnread }: Policy, stack: Stack): Holder {
  return { app, stack, home: homeOf(stack), statements, hasUnreadPolicies: isUnread };
}

/** The permission and trust policies that the app writes. */
export function principalPolicies(app: AppModel): Policy[] {
  return app.policies.filter(({ resource, kind }) => resource && kind !== 'resource');
}

/** The app's own permission policies. One that serves only as a permissions boundary grants nothing, however wide it is. */
export function grantingPolicies(app: AppModel): Policy[] {
  return principalPolicies(app).filter((policy) => isIdentityPolicy(policy) && (policy.attachments.length > 0 || policy.boundaryOf.length === 0));
}

/** What one template shows of a holder. */
export function seenFrom(stack: Stack, holder: Holder): Holder {
  const statements = holder.statements.filter(({ policy }) => policy.resource?.stack === stack);
  // The CDK attaches this one to every function, and it only writes logs.
  const isHidden = ({ policy }: LinkedStatement): boolean => policy.resource?.stack !== stack && !policy.arn?.endsWith('/AWSLambdaBasicExecutionRole');
  return { ...holder, statements, hasUnreadPolicies: holder.hasUnreadPolicies || holder.statements.some(isHidden), isPartial: true };
}

export function homeOf({ partition = PARTITION, account = ACCOUNT }: Stack): Home {
  return { partition, account };
}
