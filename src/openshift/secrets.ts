const TOKEN_FILE = '/var/run/secrets/openshift/serviceaccount/token';

/**
 * Where in the cluster an operator looks for its credentials.
 *
 * @internal
 */
export interface SecretRef {
  readonly namespace: string;
  readonly name: string;
}

export function secretFileName({ namespace, name }: SecretRef): string {
  return `${namespace}-${name}-credentials.yaml`;
}

/** The Secret for STS mode. No character of a role's ARN needs escaping in JSON, so a deploy-time ARN can go in as it is. */
export function webIdentityManifest(secret: SecretRef, roleArn: string, tokenFile: string = TOKEN_FILE): string {
  const profile = ['[default]', 'sts_regional_endpoints = regional', `role_arn = ${roleArn}`, `web_identity_token_file = ${tokenFile}`];
  return JSON.stringify({ ...emptySecret(secret), stringData: { credentials: profile.join('\n') } });
}

/** A pipeline that prints the Secret for static keys. Some operators read the two keys and some the profile, so it has all three. */
export function accessKeyCommand(secret: SecretRef, secretArn: string, region: string): string {
  const profile = '"[default]\\naws_access_key_id = \\(.aws_access_key_id)\\naws_secret_access_key = \\(.aws_secret_access_key)"';
  const filter = `${JSON.stringify(emptySecret(secret))} + {stringData: {aws_access_key_id, aws_secret_access_key, credentials: ${profile}}}`;
  // `input` fails when AWS gives nothing, so that a refusal fails the whole pipeline.
  return `aws secretsmanager get-secret-value --region '${region}' --secret-id '${secretArn}' --query SecretString --output text | jq -n 'input | ${filter}'`;
}

function emptySecret({ namespace, name }: SecretRef): object {
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, type: 'Opaque' };
}
