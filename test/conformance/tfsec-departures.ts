// docs/tfsec-rules.md is generated from this file, and checks-tfsec.test.ts holds it to the examples.

/** tfsec's and trivy's own CloudFormation examples: those that `CfnInclude` can synthesize, and those that it refuses. */
export const EXAMPLES = { included: 334, refused: 117 };

const MISSPELT_KEY = 'The example is invalid CloudFormation: it spells the trail\'s `KMSKeyId` as `KmsKeyId`.';

/** The examples on which `TfsecChecks` does not give upstream's label. */
export const DEPARTURES = [
  { file: 'AVD-AWS-0015.good-1.yaml', reason: MISSPELT_KEY },
  { file: 'AVD-AWS-0015.good-2.yaml', reason: MISSPELT_KEY },
];

const PASSWORD_POLICY = 'CloudFormation has no resource for the account\'s password policy.';

/** The rules that tfsec runs and that CloudFormation cannot express. */
export const INEXPRESSIBLE = [
  { avdId: 'AVD-AWS-0056', id: 'aws-iam-no-password-reuse', reason: PASSWORD_POLICY },
  { avdId: 'AVD-AWS-0058', id: 'aws-iam-require-lowercase-in-passwords', reason: PASSWORD_POLICY },
  { avdId: 'AVD-AWS-0059', id: 'aws-iam-require-numbers-in-passwords', reason: PASSWORD_POLICY },
  { avdId: 'AVD-AWS-0060', id: 'aws-iam-require-symbols-in-passwords', reason: PASSWORD_POLICY },
  { avdId: 'AVD-AWS-0061', id: 'aws-iam-require-uppercase-in-passwords', reason: PASSWORD_POLICY },
  { avdId: 'AVD-AWS-0062', id: 'aws-iam-set-max-password-age', reason: PASSWORD_POLICY },
  { avdId: 'AVD-AWS-0063', id: 'aws-iam-set-minimum-password-length', reason: PASSWORD_POLICY },
  { avdId: 'AVD-AWS-0101', id: 'aws-ec2-no-default-vpc', reason: 'CloudFormation cannot manage the default VPC.' },
  { avdId: 'AVD-AWS-0134', id: 'aws-ssm-avoid-leaks-via-http', reason: 'It checks Terraform\'s `http` data source.' },
  { avdId: 'AVD-AWS-0140', id: 'aws-iam-limit-root-account-usage', reason: 'It needs the account\'s sign-in history.' },
];
