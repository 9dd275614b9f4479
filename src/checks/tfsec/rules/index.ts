import { ANALYTICS_RULES } from './analytics';
import { API_GATEWAY_RULES } from './api-gateway';
import { AUDITING_RULES } from './auditing';
import { COMPUTE_RULES } from './compute';
import { CONTAINER_RULES } from './containers';
import { DATA_STORE_RULES } from './data-stores';
import { EDGE_RULES } from './edge';
import { IAM_RULES } from './iam';
import { KEY_AND_SECRET_RULES } from './keys-and-secrets';
import { MESSAGING_RULES } from './messaging';
import { NETWORK_RULES } from './network';
import { RDS_RULES } from './rds';
import { S3_RULES } from './s3';
import { SAM_RULES } from './sam';
import { TfsecRule } from '../tfsec-rule';

/** Every rule that tfsec runs and that CloudFormation can express. */
export const TFSEC_RULES: TfsecRule[] = [
  ...ANALYTICS_RULES,
  ...API_GATEWAY_RULES,
  ...AUDITING_RULES,
  ...COMPUTE_RULES,
  ...CONTAINER_RULES,
  ...DATA_STORE_RULES,
  ...EDGE_RULES,
  ...IAM_RULES,
  ...KEY_AND_SECRET_RULES,
  ...MESSAGING_RULES,
  ...NETWORK_RULES,
  ...RDS_RULES,
  ...S3_RULES,
  ...SAM_RULES,
];
