import { Value } from '../../template/value';

/** The values that switch an option on or off. */
const FLAG = '(?:true|false|yes|no|on|off|enabled?|disabled?|always|never|auto|none|null|[01])';

/** What follows `password=` and is no password: a flag, a variable or a file. */
const NO_PASSWORD = `${FLAG}(?:$|[\\s"',;&|)}\\]\\\\])|["']${FLAG}["'\\\\]|["']?(?:%\\w+%|fileb?://)`;

/** The kinds of secret that tfsec looks for in text. */
const SECRET_PATTERNS = Object.entries({
  'AWS access key ID': /(?:A3T[A-Z\d]|A(?:KI|GP|ID|RO|IP|NP|NV|SI)A)[A-Z\d]{16}/,
  'AWS secret key': /aws_secre.{1,80}[=:]\s*[\dA-Z/+=]{40}/i,
  'legacy GitHub token': /github[_.-]?token[\s:,="'\]]+[\dA-Z]{35}/i,
  'GitHub token': /gh[oprsu]_\w{30}/,
  'Slack token': /xox[abprs]-|xox.-\d{12}-\d{12}-/,
  'Slack webhook': /hooks\.slack\.com\/services\/T\w{8}\/B\w{8}\/\w{24}/,
  'private key': /-----BEGIN (?:(?:DSA|EC|OPENSSH|PGP|RSA) )?PRIVATE KEY(?: BLOCK)?-----/,
  // Nor is a command's output or a deploy-time value a literal password.
  'password': new RegExp(`password[ \\t]?[:=][ \\t]?(?!${NO_PASSWORD})["']?[^\\s"'\`?$<{].`, 'i'),
});

/** The kinds of credential in the literal parts of a text. Text that is already Base64, as user data may be, is decoded too. */
export function secretsIn(value: Value): string[] {
  const texts = value.texts.flatMap((text) => (/^[\dA-Za-z+/=\s]+$/.test(text) ? [text, Buffer.from(text, 'base64').toString()] : [text]));
  return SECRET_PATTERNS.filter(([, pattern]) => texts.some((text) => pattern.test(text))).map(([kind]) => kind);
}

/** Whether a variable's name says that it holds a credential, and its value is a literal other than a flag or the ARN of a secret. */
export function isSecretVariable(name: Value, value: Value): boolean {
  return name.matches(/password|secret|private_key|aws_access_key_id|token|api_key/i) && !name.matches(/(token_type|version)$/i)
    && value.differsFrom(new RegExp(`^(${FLAG}$|arn:aws)`, 'i'));
}
