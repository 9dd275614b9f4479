import { splitArn } from './arns';
import { demandsSome, isPresenceTest, isUnless } from './conditions';
import { Condition, coversAction, existsWith, Statement } from './document';
import { findOperator } from './operators';
import { isWildcard, Pattern } from './patterns';
import { isAnyone } from './principals';
import { Truth } from './truth';
import { variablesIn, withVariables } from './variables';

/** The keys that say who calls, each with the part of a value that must be spelt out. */
const CALLER_KEYS: [key: RegExp, identifying: (value: Pattern) => Pattern][] = [
  [/^(aws:(Principal|Source)(Account|OrgID)|aws:(SourceOwner|PrincipalServiceName(sList)?)|kms:CallerAccount)$/i, (value) => value],
  [/^aws:(Principal|Source)OrgPaths$/i, (value) => before('/', value)],
  [/^aws:userid$/i, (value) => before(':', value)],
  [/^aws:(Principal|Source)Arn$/i, ownerIn],
];

/**
 * Whether an Allow of a trust policy or a resource policy admits only a literal account, organization or identity, whatever its `Principal`.
 * A tag, a name without its account or an address does not count, since anyone can come by one.
 *
 * @param others the rest of the policy, in which a Deny can do the same
 */
export function pinsCaller(allow: Statement, others: readonly Statement[] = []): Truth {
  return others.some((deny) => refusesStrangers(deny, allow)) || demandsSome(allow, namesCaller);
}

function refusesStrangers(deny: Statement, allow: Statement): boolean {
  return deny.effect === 'Deny' && existsWith(deny, allow) && deny.principals.some(isAnyone)
    && deny.notResources.length === 0 && (deny.resources.includes('*') || allow.resources.every((entry) => deny.resources.includes(entry)))
    && allow.notActions.length === 0 && allow.actions.every((action) => coversAction(deny, action.toLowerCase()) && deny.notActions.length === 0)
    && isUnless(deny) && deny.conditions.every(namesCaller);
}

function namesCaller(condition: Condition): boolean {
  const [, identifying] = CALLER_KEYS.find(([key]) => key.test(condition.key)) ?? [];
  const comparison = findOperator(condition.operator)?.comparison;
  return identifying !== undefined && comparison !== undefined && !isPresenceTest(condition) && condition.values.every((value) => (
    // The caller chooses what any other variable gives.
    variablesIn(value).every((key) => /^aws:Resource(Account|OrgID)$/i.test(key))
    && !identifying(withVariables(value, comparison.read)!).some(isWildcard)
  ));
}

function before(separator: string, value: Pattern): Pattern {
  return value.includes(separator) ? value.slice(0, value.indexOf(separator)) : value;
}

/** The account, or else the name of a bucket, which has one owner. */
function ownerIn(arn: Pattern): Pattern {
  const [, , , , account, resource] = splitArn(arn);
  return account === undefined ? arn : account.length > 0 ? account : before('/', resource ?? arn);
}
