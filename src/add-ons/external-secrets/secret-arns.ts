import { Resource, Token, TokenComparison } from 'aws-cdk-lib';
import type { ISecretRef } from 'aws-cdk-lib/aws-secretsmanager';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { arnFormat, Format } from '../../permissions/formats';
import { endAtSeparator } from '../common/prefixes';

const SECRET_ARN: Format = arnFormat('secretsmanager', 'secret:', 'secret', 590);
const SECRET_NAME: Format = { description: 'a secret whose name has up to 512 letters, digits and /_+=.@-', pattern: /^[\w/+=.@-]+$/, longest: 512 };
const PREFIX: Format = {
  description: 'the start of secrets\' names, such as alpha/: up to 255 letters, digits and /_+=.@-',
  pattern: /^\/?[\w+=.@-][\w/+=.@-]*$/,
  longest: 255,
};

/** Secrets Manager ends each ARN with a hyphen and six random characters. */
const ANY_SUFFIX = '-??????';

/** Every secret whose name starts with the prefix. */
export function readSecretPrefix({ env, inputs }: Context, prop: string, value: string): string {
  return env.arn('secretsmanager', `secret:${endAtSeparator(inputs.text(prop, value, PREFIX))}*`);
}

/** One secret, whether its reference holds a whole ARN, an ARN without the suffix, or a name. */
export function readSecretArn({ env, inputs }: Context, prop: string, secret: ISecretRef): string {
  const id = secret?.secretRef?.secretId;
  if (typeof id === 'string' && !id.startsWith('arn:') && !Token.isUnresolved(id)) {
    return env.arn('secretsmanager', `secret:${inputs.text(prop, id, SECRET_NAME)}${ANY_SUFFIX}`);
  }
  const arn = inputs.text(prop, id, SECRET_ARN);
  return lacksSuffix(env, secret, arn) ? `${arn}${ANY_SUFFIX}` : arn;
}

function lacksSuffix(env: Environment, secret: ISecretRef, arn: string): boolean {
  if (!('secretFullArn' in secret)) {
    return !Token.isUnresolved(arn.split(':').at(-1)) && !/-[A-Za-z0-9]{6}$/.test(arn);
  }
  // To a stack in another region or account, a secret of this app shows only its name.
  const isElsewhere = [Token.compareStrings(secret.env.account, env.account), Token.compareStrings(secret.env.region, env.region)]
    .includes(TokenComparison.DIFFERENT);
  return secret.secretFullArn === undefined || (isElsewhere && Resource.isOwnedResource(secret));
}
