import { unknownAction, unsupportedConditionKey, unsupportedResource } from './dead-grants';
import { malformedPolicy, negatedAllow } from './grammar';
import { missingDependency } from './missing-dependency';
import { policySize } from './policy-size';
import { assumeRole, passRole, privilegeEscalation } from './roles';
import { defeatableTagGuard } from './tag-guard';
import { malformedTrustKey, unpinnedTrust } from './trust';
import { unboundedWrite } from './unbounded-write';
import { Rule } from '../../rule';

/** First what grants too much, then what grants less than it seems to, then what cannot be deployed. */
export const LEAST_PRIVILEGE_RULES: Rule[] = [
  passRole, assumeRole, privilegeEscalation, unboundedWrite, defeatableTagGuard, negatedAllow, unpinnedTrust,
  malformedTrustKey, unknownAction, unsupportedConditionKey, unsupportedResource, missingDependency,
  policySize, malformedPolicy,
];
