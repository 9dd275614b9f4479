import { BoundIdentity } from '../identity/identity';

/** What a service account needs in order to assume the role: an annotation with IRSA, and nothing with any other identity. */
export function serviceAccountAnnotations({ role, webIdentity }: BoundIdentity): Record<string, string> {
  return webIdentity ? { 'eks.amazonaws.com/role-arn': role.roleArn } : {};
}

/** A chart's `serviceAccount` block, for the account that the role trusts. Empty when the role trusts no pods. */
export function serviceAccountValues(identity: BoundIdentity): Record<string, unknown> {
  const name = identity.workload?.serviceAccountNames[0];
  return name ? { serviceAccount: { name, annotations: serviceAccountAnnotations(identity) } } : {};
}
