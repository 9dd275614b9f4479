import { Ruling } from './ruling';
import { Principal } from '../../app-model/model';
import { covers } from '../../policy/compare';
import { isCertain, Statement } from '../../policy/document';
import { evaluate } from '../../policy/evaluate';
import { PARTITION, REGION, UNKNOWN } from '../../policy/text';
import { fieldsOf, Place } from '../place';

/**
 * The library's own grants that a boundary of the app takes away: `refused` where it takes all of one, and `unknown` where it
 * may take a part. No call needs to show it.
 */
export function limitedByBoundary({ permissions: { statements, boundary }, boundaries }: Principal, place: Place, placeholders: Record<string, string>): Ruling[] {
  if (boundary === undefined || boundary.unread?.length) {
    return [];
  }
  const name = `The permissions boundary ${boundaries[0].policy.path}`;
  return statements.filter(({ rationale }) => rationale).flatMap((grant) => grant.actions.flatMap((action) => grant.resources.flatMap((resource): Ruling[] => {
    const { verdict, deciding } = evaluate(boundary, { action, resource: resource.replace(/[*?]+/g, UNKNOWN), context: contextOf(grant, resource, place), placeholders });
    const isCovered = deciding.every(({ effect }) => effect === 'Allow') && covers(deciding, [{ ...grant, actions: [action], resources: [resource] }]);
    if (verdict === 'allow' || (verdict === 'unknown' && isCovered)) {
      return [];
    }
    const isSure = verdict !== 'unknown' && isCertain(boundary);
    const advice = `${name} ${isSure ? 'refuses what the construct grants. Allow it there.' : 'may refuse a part of what the construct grants. Check that it allows all of it.'}`;
    return [{ verdict: isSure ? 'refused' : 'unknown', action, resource, count: 0, advice }];
  })));
}

/** The keys that every request has which a grant allows. */
function contextOf({ conditions }: Statement, resource: string, place: Place): Record<string, string> {
  const fixed = conditions.filter(({ operator, values }) => /^(StringEquals|Bool)$/.test(operator) && values.length === 1);
  const isRegional = resource.includes(`:${REGION}:`) || fieldsOf(resource.replace(PARTITION, 'aws')).region === place.region;
  return {
    'aws:PrincipalAccount': place.account,
    'aws:SecureTransport': 'true',
    ...isRegional && { 'aws:RequestedRegion': place.region },
    ...Object.fromEntries(fixed.map(({ key, values }) => [key, values[0]])),
  };
}
