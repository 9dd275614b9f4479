import { Holder, holdersIn, Permit, permitsOf, seenFrom } from './holders';
import { Action } from '../../policy/actions/action-table';
import { Statement } from '../../policy/document';
import { hasWildcard } from '../../policy/patterns';
import { memoize } from '../../private/memoize';
import { holderPart } from '../lookups';
import { Fault, Rule, Subject } from '../rule';

/** What a rule says about a permit. */
export interface Verdict extends Pick<Fault, 'message' | 'cause'> {
  /** Tells several verdicts on one permit apart, and appears in the finding's ID. */
  readonly detail?: string;
}

/** Judges a permit in the light of all else that its holder may do. */
export type Judge = (permit: Permit, holder: Holder) => Verdict[];

/** `NegatedAllow` alone reports a statement with `NotResource`. */
const writtenPermitsOf = memoize(({ statements }: Holder) => (
  statements.filter(({ policy, notResources }) => policy.resource && notResources.length === 0).flatMap(permitsOf)
));

/** A rule that judges each permit that the app writes. */
export function permitRule(rule: Omit<Rule, 'check'>, judge: Judge): Rule {
  const faultsOf = (permit: Permit, holder: Holder): Fault[] => judge(permit, holder).map(({ detail, ...verdict }) => {
    const { policy, written, resources } = permit.statement;
    const resource = policy.resource!;
    // What shows only once the stacks are linked and managed policies are read is a warning.
    const showsInTemplate = written.actions.includes(permit.pattern) && (written.resources.some(hasWildcard) || !resources.some(hasWildcard))
      && judge(permit, seenFrom(resource.stack, holder)).length > 0;
    const parts = [holderPart(resource, holder.principal)];
    return { ...verdict, resource, statement: written, subject: subjectOf(permit.pattern, written, detail), parts, isWarning: !showsInTemplate };
  });
  return {
    ...rule,
    check: (app) => holdersIn(app).flatMap((holder) => writtenPermitsOf(holder).flatMap((permit) => faultsOf(permit, holder))),
  };
}

/** It changes with the statement's resources and conditions, but not with its other actions. */
export function subjectOf(pattern: string, { resources, principals, conditions }: Statement, detail?: string): Subject {
  return { name: detail ? `${pattern},${detail}` : pattern, scope: [resources, principals, conditions] };
}

/** How a message names an action that a permit may have only through a wildcard. */
export function describe({ pattern }: Permit, action: Action): string {
  return pattern.toLowerCase() === action.name.toLowerCase() ? action.name : `${pattern} (which includes ${action.name})`;
}
