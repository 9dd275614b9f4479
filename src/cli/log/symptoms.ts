import { AwsDenial, Symptom } from './denial';

/** Words by which AWS or a program reports a symptom. */
interface Wording {
  readonly symptom: Symptom;
  readonly pattern: RegExp;
  /** The action that the words imply. */
  readonly action?: string;
  /** What the text before must have, where the words also occur in failures of other kinds. */
  readonly after?: RegExp;
}

const WEB_IDENTITY = 'sts:AssumeRoleWithWebIdentity';

/** No pattern has a group that captures. Each needs one of the words that `log.ts` filters by. */
export const WORDINGS: readonly Wording[] = [
  { symptom: 'volume-key', pattern: /InvalidKMSKey|KMSKeyNotAccessible|CustomerKeyHasBeenRevoked|KMS key provided is in an incorrect state/ },
  { symptom: 'volume-key', pattern: /inaccessible (?:AWS )?KMS (?:encryption )?key|unable to access the KMS key/ },
  { symptom: 'key', pattern: /ciphertext refers to a|Access to KMS is not allowed/ },
  { symptom: 'launch-error', pattern: /Client error on launch/ },
  {
    symptom: 'vanished-volume',
    pattern: /InvalidVolume\.NotFound|idempotent request are inconsistent|IdempotentParameterMismatch/,
    after: /creat\w{1,3}\s?volume|provision\w{0,3}\s?volume/i,
  },
  {
    symptom: 'spot-role',
    pattern: /ServiceLinkedRoleCreationNotPermitted|permission to create the (?:Spot ServiceLinkedRole|service-linked role for EC2 Spot)/,
    action: 'iam:CreateServiceLinkedRole',
  },
  { symptom: 'foreign-role', pattern: /Cross-account pass role is not allowed/, action: 'iam:PassRole' },
  { symptom: 'token', pattern: /InvalidIdentityToken|No OpenIDConnect provider found|IDPRejectedClaim/, action: WEB_IDENTITY },
  { symptom: 'role-arn', pattern: /Request ARN is invalid/, action: WEB_IDENTITY, after: /WebIdentity/ },
  { symptom: 'pod-identity', pattern: /EKS does not have permissions to assume/ },
  { symptom: 'credentials', pattern: /NoCredentialProviders|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|UnrecognizedClient/ },
  { symptom: 'credentials', pattern: /no EC2 IMDS role found|Unable to locate credentials|not able to validate the provided access credentials/ },
  { symptom: 'image', pattern: /Not authorized for images|not authorized for AMI/ },
  { symptom: 'image-pull', pattern: /no basic auth credentials|40[13] (?:Forbidden|Unauthorized)/, after: /\.dkr\.ecr[.-]/ },
  { symptom: 'launch-template', pattern: /not authorized to use launch template/ },
  { symptom: 'log-bucket', pattern: /Access Denied for bucket/ },
  { symptom: 'queue', pattern: /queue does not exist or you do not have access/ },
  { symptom: 'simulation', pattern: /Action not allowed with tested creds/ },
  { symptom: 'simulation', pattern: /credentials insufficient for performing|creds are insufficient to satisfy/ },
];

const SIMULATED_ACTION = /\baction"?[=:]\s?"?([\w-]{2,40}:\w{1,80})/;

/** What a wording says, given the text around it. */
export function readSymptom({ symptom, action, after: lead }: Wording, before: string, after: string): Omit<AwsDenial, 'type'> | undefined {
  if (symptom === 'simulation') {
    return { symptom, action: (SIMULATED_ACTION.exec(after.slice(0, 100)) ?? SIMULATED_ACTION.exec(before))?.[1] };
  }
  return !lead || lead.test(before) ? { symptom, action } : undefined;
}
