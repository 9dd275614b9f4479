import { aws_secretsmanager, SecretValue, Token } from 'aws-cdk-lib';
import { AccessKey, IUser } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { acknowledge } from './acknowledge';
import { AccessKeyOptions } from './options';
import { Inputs } from '../permissions/inputs';
import { placeOfResource } from '../permissions/place';
import { quote } from '../private/prop-error';

/** Creates an access key whose secret half goes straight into Secrets Manager, under the names that operators read. */
export function createAccessKey(scope: Construct, inputs: Inputs, user: IUser, options: AccessKeyOptions): aws_secretsmanager.ISecret {
  const { serial, encryptionKey } = options;
  if (!(Number.isSafeInteger(serial) && serial >= 0) && !(typeof serial === 'number' && Token.isUnresolved(serial))) {
    inputs.fail('accessKey.serial', `is ${quote(serial)}`, 'Give a whole number from 0 up, and raise it to rotate the key.');
  }
  inputs.warnIfForeign('accessKey.encryptionKey', encryptionKey && placeOfResource(encryptionKey, encryptionKey.keyArn), ['region']);
  const key = new AccessKey(scope, 'AccessKey', { user, serial });
  const secret = new aws_secretsmanager.Secret(scope, 'AccessKeySecret', {
    encryptionKey,
    secretObjectValue: {
      // The ID is no secret: it appears in every signed request.
      aws_access_key_id: SecretValue.unsafePlainText(key.accessKeyId),
      aws_secret_access_key: key.secretAccessKey,
    },
  });

  acknowledge(secret, ['AwsSolutions-SMG4'], 'The cluster holds a copy of this key, which automatic rotation would break. Raise accessKey.serial to rotate it.');
  if (!encryptionKey) {
    acknowledge(secret, ['Tfsec-aws-ssm-secret-use-customer-key'], 'The secret is encrypted with the AWS managed key. Set accessKey.encryptionKey for a customer key.');
  }
  return secret;
}
