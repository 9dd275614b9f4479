import { Value } from '../../template/value';

/** The kinds of secret that tfsec looks for in text. */
const SECRET_PATTERNS = [
  /(?:A3T[A-Z\d]|A(?:KI|GP|ID|RO|IP|NP|NV|SI)A)[A-Z\d]{16}/, // an AWS access key ID
  /aws_secre.{1,80}[=:]\s*[\dA-Z/+=]{40}/i,
  /github[_.-]?token[\s:,="'\]]+[\dA-Z]{35}/i,
  /gh[oprsu]_\w{30}/,
  /xox[abprs]-|xox.-\d{12}-\d{12}-/, // a Slack token
  /hooks\.slack\.com\/services\/T\w{8}\/B\w{8}\/\w{24}/,
  /-----BEGIN (?:(?:DSA|EC|OPENSSH|PGP|RSA) )?PRIVATE KEY(?: BLOCK)?-----/,
  // A shell variable, a command's output and a deploy-time value are not literal passwords.
  /password\s?[:=]\s?["']?[^\s"'`?${<]./i,
];

/** Whether the literal parts of a text hold a credential. Text that is already Base64, as user data may be, is decoded too. */
export function holdsSecret(value: Value): boolean {
  return value.texts
    .flatMap((text) => (/^[\dA-Za-z+/=\s]+$/.test(text) ? [text, Buffer.from(text, 'base64').toString()] : [text]))
    .some((text) => SECRET_PATTERNS.some((pattern) => pattern.test(text)));
}

/** Whether a variable's name says that it holds a credential. */
export function isSecretName(name: Value): boolean {
  return name.matches(/password|secret|private_key|aws_access_key_id|token|api_key/i) && !name.matches(/(token_type|version)$/i);
}
