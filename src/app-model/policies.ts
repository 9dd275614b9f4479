import { PolicyDocument } from '../policy/document';
import { readPolicyDocument } from '../template/policy-document';
import { member } from '../private/json';
import { memoize } from '../private/memoize';
import { entries } from '../template/intrinsics';
import { Resource } from '../template/template';

export const ROLE = 'AWS::IAM::Role';
export const USER = 'AWS::IAM::User';
export const GROUP = 'AWS::IAM::Group';
export const MANAGED_POLICY = 'AWS::IAM::ManagedPolicy';

/** The types that hold policies. */
export const IDENTITY_TYPES = [ROLE, USER, GROUP];

/** The types that are one policy each. */
export const POLICY_TYPES = ['AWS::IAM::Policy', MANAGED_POLICY, 'AWS::IAM::RolePolicy', 'AWS::IAM::UserPolicy', 'AWS::IAM::GroupPolicy'];

/** A policy document and where it is written. */
export interface Policy {
  readonly resource: Resource;
  readonly kind: 'inline' | 'managed' | 'trust';
  /** The document as the template has it. */
  readonly raw: unknown;
  readonly document: PolicyDocument;
}

/** The permission policies that are written in a resource: its own document, or an identity's inline ones. */
export const policiesIn = memoize((resource: Resource): Policy[] => {
  if (POLICY_TYPES.includes(resource.type)) {
    return [policy(resource, resource.type === MANAGED_POLICY ? 'managed' : 'inline', resource.properties.get('PolicyDocument').raw)];
  }
  const inline = IDENTITY_TYPES.includes(resource.type) ? entries(resource.properties.get('Policies').raw, resource.template.json) : [];
  return inline.map((entry) => policy(resource, 'inline', typeof entry === 'string' ? entry : member(entry, 'PolicyDocument')));
});

/** A role's trust policy, as a list of one. Other types have none. */
export const trustPoliciesIn = memoize((resource: Resource): Policy[] => (
  resource.type === ROLE ? [policy(resource, 'trust', resource.properties.get('AssumeRolePolicyDocument').raw)] : []
));

function policy(resource: Resource, kind: Policy['kind'], raw: unknown): Policy {
  let document: PolicyDocument | undefined;
  return {
    resource,
    kind,
    raw,
    // Read on first use: a rule that only asks who holds a policy never needs it.
    get document(): PolicyDocument {
      return document ??= readPolicyDocument(raw, resource.template.json);
    },
  };
}
