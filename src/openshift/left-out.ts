/** The same reason for leaving out each of several actions. */
export function because(reason: string, actions: readonly string[]): Record<string, string> {
  return Object.fromEntries(actions.map((action) => [action, reason]));
}

/** What the requests of the machine API and the EBS CSI driver ask of KMS, beyond `useVolumeKeys`. */
export const UNUSED_KEY_ACTIONS = because(
  'The operator never calls KMS itself, and EBS does not make this call as the caller.',
  ['kms:Encrypt', 'kms:GenerateDataKey', 'kms:ListGrants', 'kms:RevokeGrant'],
);
