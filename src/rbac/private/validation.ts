import { quote } from '../../private/prop-error';

/** Refuses a prop. The constructs and the command each name it in their own way; the arguments are those of `PropError`. */
export type Refuse = (prop: string, problem: string, fix: string) => never;

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const DNS_LABEL = new RegExp(`^${LABEL}$`);
const DNS_SUBDOMAIN = new RegExp(`^${LABEL}(?:\\.${LABEL})*$`);

/** Whether a value can name a namespace or a resource. */
export function isDnsLabel(value: unknown): value is string {
  return typeof value === 'string' && value.length <= 63 && DNS_LABEL.test(value);
}

/** Whether a value can name a service account, an SCC or an API group. */
export function isDnsSubdomain(value: unknown, maxLength = 253): value is string {
  return typeof value === 'string' && value.length <= maxLength && DNS_SUBDOMAIN.test(value);
}

export function checkNamespace(value: unknown, prop: string, refuse: Refuse): void {
  if (!isDnsLabel(value)) {
    refuse(prop, describe(value), 'Use 1 to 63 lower-case letters, digits and hyphens, with a letter or digit at each end.');
  }
}

export function checkObjectName(value: unknown, prop: string, refuse: Refuse, maxLength = 253): void {
  if (!isDnsSubdomain(value, maxLength)) {
    refuse(prop, describe(value), `Use 1 to ${maxLength} lower-case letters, digits, hyphens and dots, with a letter or digit at each end.`);
  }
}

/** Refuses anything but a boolean, because the text "false" would turn a switch on. */
export function checkFlag(value: unknown, prop: string, refuse: Refuse): void {
  if (value !== undefined && typeof value !== 'boolean') {
    refuse(prop, `is ${quote(value)}, which is not a boolean`, 'Give true or false.');
  }
}

export function checkList(value: unknown, prop: string, refuse: Refuse): void {
  if (value !== undefined && !Array.isArray(value)) {
    refuse(prop, `is ${quote(value)}, which is not a list`, 'Give a list.');
  }
}

/** Words a value as the `problem` of a refusal. */
export function describe(value: unknown): string {
  if (value === undefined) {
    return 'is missing';
  }
  // Token.isUnresolved would load aws-cdk-lib into the command.
  return typeof value === 'string' && value.includes('${Token[') ? 'is known only at deploy time, and must be a literal' : `is ${quote(value)}`;
}
