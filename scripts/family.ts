/** What a role and its twins have in common: `Karpenter`, for `KarpenterRole` and `KarpenterIrsaRole`. */
export function familyOf(construct: string): string {
  return construct.replace(/(Irsa)?(Role|User)$/, '');
}
