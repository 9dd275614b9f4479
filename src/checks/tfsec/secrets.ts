import { Value } from '../../template/value';

/** The values that switch an option on or off. */
const FLAG = '(?:true|false|yes|no|on|off|enabled|disabled|none|null|[01])';

/** The kinds of secret that tfsec looks for in text. */
const SECRET_PATTERNS = [
  /(?:A3T[A-Z\d]|A(?:KI|GP|ID|RO|IP|NP|NV|SI)A)[A-Z\d]{16}/, // an AWS access key ID
  /aws_secre.{1,80}[=:]\s*[\dA-Z/+=]{40}/i,
  /github[_.-]?token[\s:,="'\]]+[\dA-Z]{35}/i,
  /gh[oprsu]_\w{30}/,
  /xox[abprs]-|xox.-\d{12}-\d{12}-/, // a Slack token
  /hooks\.slack\.com\/services\/T\w{8}\/B\w{8}\/\w{24}/,
  /-----BEGIN (?:(?:DSA|EC|OPENSSH|PGP|RSA) )?PRIVATE KEY(?: BLOCK)?-----/,
  // A flag, a variable, a command's output and a deploy-time value are not literal passwords.
  new RegExp(`password\\s?[:=]\\s?["']?(?!${FLAG}(?:$|[\\s"',;)}\\\\])|%\\w+%)[^\\s"'\`?$<{].`, 'i'),
];

/** Whether the literal parts of a text hold a credential. Text that is already Base64, as user data may be, is decoded too. */
export function holdsSecret(value: Value): boolean {
  return value.texts
    .flatMap((text) => (/^[\dA-Za-z+/=\s]+$/.test(text) ? [text, Buffer.from(text, 'base64').toString()] : [text]))
    .some((text) => SECRET_PATTERNS.some((pattern) => pattern.test(text)));
}

/** Whether a variable's name says that it holds a credential, and its value is a literal other than a flag or the ARN of a secret. */
export function isSecretVariable(name: Value, value: Value): boolean {
  return name.matches(/password|secret|private_key|aws_access_key_id|token|api_key/i) && !name.matches(/(token_type|version)$/i)
    && value.differsFrom(new RegExp(`^(${FLAG}$|arn:aws)`, 'i'));
}
