import { Ruling } from './ruling';
import { Principal } from '../../app-model/model';
import { fieldsOf } from '../../policy/arns';
import { covers } from '../../policy/compare';
import { demandsKey, isPresenceTest } from '../../policy/conditions';
import { isCertain, Statement } from '../../policy/document';
import { evaluate } from '../../policy/evaluate';
import { findOperator } from '../../policy/operators';
import { REGION, UNKNOWN } from '../../policy/text';
import { Place } from '../place';

/**
 * The library's own grants that a boundary of the app takes away: `refused` where it takes all of one, and `unknown` where it
 * may take a part. No call needs to show it.
 */
export function limitedByBoundary(principal: Principal, place: Place, placeholders: Record<string, string>): Ruling[] {
  const { statements, boundary } = principal.permissions;
  if (boundary === undefined || boundary.unread?.length) {
    return [];
  }
  const name = `The permissions boundary ${principal.boundaries[0].policy.path}`;
  const parts = statements.filter(({ rationale }) => rationale)
    .flatMap((grant) => grant.actions.flatMap((action) => grant.resources.map((resource) => ({ grant, action, resource }))));
  return parts.flatMap(({ grant, action, resource }): Ruling[] => {
    const request = { action, resource: resource.replace(/[*?]+/g, UNKNOWN), context: contextOf(grant, resource, place), placeholders };
    const { verdict, deciding } = evaluate(boundary, request);
    const part = { ...grant, actions: [action], resources: [resource] };
    if (verdict === 'allow' || (verdict === 'unknown' && deciding.every(({ effect }) => effect === 'Allow') && covers(deciding, [part]))) {
      return [];
    }
    return [verdict !== 'unknown' && isCertain(boundary)
      ? { verdict: 'refused', action, resource, count: 0, advice: `${name} refuses what the construct grants. Allow it there.` }
      : { verdict: 'unknown', action, resource, count: 0, advice: `${name} may refuse a part of this grant. Check that it allows all of it.` }];
  });
}

/** The keys that every request has which a grant allows. */
function contextOf({ conditions }: Statement, resource: string, place: Place): Record<string, string> {
  const fixed = conditions.filter((condition) => (
    condition.values.length === 1 && demandsKey(condition) && findOperator(condition.operator)?.comparison.extent === 'itself'
    && !isPresenceTest(condition)
  ));
  return {
    'aws:PrincipalAccount': place.account,
    'aws:SecureTransport': 'true',
    ...[REGION, place.region].includes(fieldsOf(resource).region) && { 'aws:RequestedRegion': place.region },
    ...Object.fromEntries(fixed.map(({ key, values }) => [key, values[0]])),
  };
}
