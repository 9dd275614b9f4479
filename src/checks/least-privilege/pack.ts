import { PACK_NAME } from './pack-name';
import { Pack } from '../rule';
import { administrator, administratorRoute } from './rules/administrator';
import { unknownAction, unsupportedConditionKey, unsupportedResource } from './rules/dead-grants';
import { requiredBoundary, requiredPath } from './rules/demands';
import { malformedPolicy, negatedAllow } from './rules/grammar';
import { policyCount, wideManagedPolicy } from './rules/managed-policies';
import { missingDependency } from './rules/missing-dependency';
import { policySize } from './rules/policy-size';
import { assumeRole, passRole, privilegeEscalation } from './rules/roles';
import { defeatableTagGuard } from './rules/tag-guard';
import { malformedTrustKey, unpinnedTrust } from './rules/trust';
import { unboundedRead } from './rules/unbounded-read';
import { unboundedWrite } from './rules/unbounded-write';

/** What a team can demand of every role and user. */
export interface Demands {
  readonly requiredPermissionsBoundary?: string;
  readonly requiredPath?: string;
}

/** The form of each demand, and how to put it right. */
export const DEMAND_FORMATS: Record<keyof Demands, { pattern: RegExp; fix: string }> = {
  requiredPermissionsBoundary: {
    pattern: /^(arn:[\w*-]+:iam::[\w*]+:policy\/[\w+=,.@*/-]+|[\w+=,.@*-]+)$/,
    fix: 'Give a policy\'s name or ARN as literal text, or "*" for any boundary.',
  },
  requiredPath: { pattern: /^\/([\w+=,.@-]+\/)*$/, fix: 'Give a literal path that starts and ends with a slash, such as "/platform/".' },
};

/** First what grants too much, then what grants less than it seems to, then what cannot be deployed. */
export function leastPrivilegePack({ requiredPermissionsBoundary: boundary, requiredPath: path }: Demands = {}): Pack {
  return {
    name: PACK_NAME,
    rules: [
      administrator, administratorRoute, passRole, assumeRole, privilegeEscalation, unboundedWrite, unboundedRead, wideManagedPolicy,
      defeatableTagGuard, negatedAllow, unpinnedTrust,
      ...boundary === undefined ? [] : [requiredBoundary(boundary)],
      ...path === undefined ? [] : [requiredPath(path)],
      malformedTrustKey, unknownAction, unsupportedConditionKey, unsupportedResource, missingDependency,
      policySize, policyCount, malformedPolicy,
    ],
  };
}
