import { Stack } from 'aws-cdk-lib';
import { WildcardKind } from '../../app-model/record';
import { knownText } from '../../permissions/known-text';
import { Grant } from '../../permissions/statement';
import { Action, findAction, isUnscopable } from '../../policy/actions/action-table';
import { BoundTest, reachesEvery, selectsResources } from '../../policy/bounds';
import { resourceTagOf } from '../../policy/conditions';
import { Statement } from '../../policy/document';
import { hasWildcard } from '../../policy/patterns';
import { ACCOUNT, literal, PARTITION, placeholder } from '../../policy/text';
import { replaceTokens } from '../../private/tokens';

/** Gives the text that the policy model reads for one deploy-time value. */
type Reveal = (marker: string) => string;

/** IAM's own keys say what is done to a role or a user, such as which policy it gets, and not which one it is. */
const bounds: BoundTest = (test, action) => (
  ['iam', 'sts'].includes(action.service) ? resourceTagOf(test.key) !== undefined || test.key === 'iam:AWSServiceName' : selectsResources(test, action)
);

/**
 * Gives a user's statement the kind of wildcard that the policy model finds in it, whatever its author says.
 *
 * One that the model cannot call unscopable or bounded is `unacknowledged`, and so left to the checks, even if it states its risk.
 */
export function withWildcardKind(grant: Grant): Grant {
  const wildcard = kindOf(toStatement(grant, placeholder));
  return wildcard === 'residual' ? { ...grant, wildcard: grant.risk === undefined ? undefined : wildcard, unacknowledged: true } : { ...grant, wildcard };
}

/** A lazy value or a join shows its text only during synthesis, and may then turn out to bound nothing. Gives an error for each such statement. */
export function falseBounds(stack: Stack, grants: readonly Grant[]): string[] {
  return grants.filter(({ wildcard }) => wildcard === 'bounded')
    .map((grant) => toStatement(grant, (marker) => knownText(stack.resolve(marker))))
    .filter((allow) => kindOf(allow) === 'residual')
    .map(({ actions, resources }) => (
      `permissions grants ${actions.join(', ')} on ${resources.join(', ')}, where a lazy or joined value only seemed to bound it. Write it as plain text.`
    ));
}

function kindOf(allow: Statement): WildcardKind | undefined {
  if (![...allow.actions, ...allow.resources].some(hasWildcard)) {
    return undefined;
  }
  // A pattern also grants whatever AWS adds later, and nothing is known of an action that is newer than the table.
  const actions = allow.actions.flatMap((name) => findAction(name) ?? []);
  if (actions.length < allow.actions.length || !actions.every((action) => isUnscopable(action) || isBounded(allow, action))) {
    return 'residual';
  }
  return actions.every(isUnscopable) ? 'unscopable' : 'bounded';
}

/** By the statement alone. A Deny or a boundary elsewhere is for the checks to weigh. */
function isBounded(allow: Statement, action: Action): boolean {
  const holder = { statements: [allow], home: { partition: PARTITION, account: ACCOUNT } };
  return action.resourceTypes.every((type) => reachesEvery(holder, { allow, action, type }, bounds) === false);
}

function toStatement({ actions, resources, conditions = {} }: Grant, reveal: Reveal): Statement {
  const toText = (text: string): string => replaceTokens(literal(text), reveal);
  return {
    effect: 'Allow',
    actions: [...actions],
    notActions: [],
    resources: resources.map(toText),
    notResources: [],
    principals: [],
    notPrincipals: [],
    conditions: Object.entries(conditions).flatMap(([operator, tests]) => Object.entries(tests).map(([key, values]) => (
      { operator, key: toText(key), values: [values].flat().map(toText) }
    ))),
    hasUnknownConditions: false,
  };
}
