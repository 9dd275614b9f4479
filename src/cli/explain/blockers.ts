import { Cause, Diagnosis, nextStep, POLICY_OWNER } from './diagnosis';
import { Principal } from '../../app-model/model';
import { appliesTo } from '../../policy/document';
import { listOf } from '../../private/words';
import { AwsDenial, PolicyType } from '../log/denial';

interface Blocker {
  readonly policy: string;
  readonly who: string;
  /** Where it is absent, a Deny is an `explicit-deny` and anything else `unknown`. */
  readonly cause?: Cause;
}

const ORGANIZATION = 'the administrators of the AWS organization';

/** The policies that stand above or beside an identity's own. */
const BLOCKERS: Partial<Record<PolicyType, Blocker>> = {
  scp: { policy: 'a service control policy (SCP)', who: ORGANIZATION, cause: 'scp' },
  rcp: { policy: 'a resource control policy', who: ORGANIZATION, cause: 'scp' },
  boundary: { policy: 'the caller\'s permissions boundary', who: 'whoever owns the boundary, usually the security team', cause: 'boundary' },
  session: { policy: 'the policy that was passed when the role was assumed', who: 'whoever configures the program that assumes the role' },
  endpoint: { policy: 'the policy of a VPC endpoint', who: 'whoever owns the VPC endpoint' },
  resource: { policy: 'the resource\'s own policy', who: 'whoever owns the resource' },
};

const DENIERS: Partial<Record<PolicyType, Blocker>> = {
  identity: { policy: 'one of the caller\'s own policies', who: POLICY_OWNER },
  trust: { policy: 'the role\'s trust policy', who: 'whoever owns the role' },
};

const UNNAMED: Blocker = { policy: 'a policy that the log does not name', who: 'the account\'s administrators' };

/** Explains a refusal that no further permission can lift, and so never proposes one. */
export function blocked(denial: AwsDenial, identity: Principal | undefined): Diagnosis | undefined {
  const { policyType = 'other', explicit, deniedBy, action, context } = denial;
  if (policyType === 'public-access') {
    return {
      cause: 'unknown',
      why: ['S3 Block Public Access, on the bucket or the account, stops this call. More permissions for the caller would change nothing.'],
      who: 'whoever configures the program that made the call',
      how: ['Keep the bucket private. If its contents must be public, as an OIDC issuer\'s are, serve them through CloudFront.'],
    };
  }
  const blocker = BLOCKERS[policyType] ?? (explicit ? DENIERS[policyType] ?? UNNAMED : undefined);
  if (!blocker) {
    return undefined;
  }
  const name = deniedBy ?? (policyType === 'boundary' ? identity?.boundaries[0]?.policy.path : undefined);
  const ownDenies = policyType in BLOCKERS ? [] : identity?.statements.filter((each) => each.effect === 'Deny' && action && appliesTo(each, action)) ?? [];
  return {
    cause: blocker.cause ?? (explicit ? 'explicit-deny' : 'unknown'),
    why: [
      `This call is stopped by ${explicit ? 'an explicit Deny in ' : ''}${blocker.policy}${name ? ` (${name})` : ''}.`,
      ...blocker === UNNAMED ? ['It may be an SCP, a permissions boundary, the caller\'s own policy or the resource\'s.'] : [],
      ...ownDenies.length > 0 ? [`In the assembly, ${listOf(ownDenies.map(({ policy }) => policy.path))} denies this action.`] : [],
      'More permissions for the caller would change nothing.',
    ],
    who: blocker.who,
    how: [
      'Show them the action, the resource and the principal, and ask which rule applies. Then make the request comply, or ask for an exemption.',
      ...action?.startsWith('iam:Create') ? ['Such rules often demand a boundary or a path on what is created: see the props `permissionsBoundary` and `path`.'] : [],
      ...action === 'ec2:RunInstances' && (explicit || policyType === 'scp') ? ['Such rules often demand certain tags, IMDSv2, encrypted volumes, or approved images or types.'] : [],
      ...denial.encodedMessage !== undefined && !context ? [nextStep(denial)] : [],
    ],
  };
}
