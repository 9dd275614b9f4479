import { IAM_RULES } from './iam';
import { KEY_AND_SECRET_RULES } from './keys-and-secrets';
import { MESSAGING_RULES } from './messaging';
import { S3_RULES } from './s3';
import { TfsecRule } from '../tfsec-rule';

/** Every rule that tfsec runs and that CloudFormation can express. */
export const TFSEC_RULES: TfsecRule[] = [
  ...IAM_RULES,
  ...KEY_AND_SECRET_RULES,
  ...MESSAGING_RULES,
  ...S3_RULES,
];
