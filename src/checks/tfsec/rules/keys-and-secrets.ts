import { TfsecRule } from '../tfsec-rule';

export const KEY_AND_SECRET_RULES: TfsecRule[] = [
  {
    id: 'aws-kms-auto-rotate-keys',
    avdId: 'AVD-AWS-0065',
    severity: 'MEDIUM',
    types: ['AWS::KMS::Key'],
    problem: 'The key is not rotated.',
    fix: 'Set enableKeyRotation: true on the Key.',
    fails: (key) => key.get('KeyUsage').isNot('SIGN_VERIFY') && key.get('EnableKeyRotation').isOff,
  },
  {
    id: 'aws-ssm-secret-use-customer-key',
    avdId: 'AVD-AWS-0098',
    severity: 'LOW',
    types: ['AWS::SecretsManager::Secret'],
    problem: 'The secret is not encrypted with a customer managed key.',
    fix: 'Set encryptionKey on the Secret.',
    fails: (secret) => secret.get('KmsKeyId').isMissing || secret.get('KmsKeyId').isAlias('aws/secretsmanager'),
  },
];
