import { AppModel } from '../../app-model/model';
import { subjectLabel } from '../../checks/finding-id';
import { Finding } from '../../checks/run';
import { ACCOUNT, asWritten, PARTITION, REGION } from '../../policy/text';
import { digest } from '../../private/digest';
import { isObject } from '../../private/json';
import { memoize } from '../../private/memoize';
import { Stack } from '../../template/stack';

/** A finding as a baseline holds it. Unlike its ID, this does not depend on where the app is deployed, or on the order in which it is written. */
export interface BaselineEntry {
  readonly path: string;
  /** Such as `LeastPrivilege-PassRole[iam:PassRole] 1a2b3c4d`. */
  readonly finding: string;
}

/** One entry for each of a finding's parts. */
export function entriesOf(app: AppModel, finding: Finding): BaselineEntry[] {
  const whole = entryOf(app, finding);
  return finding.parts.map((part) => ({ ...whole, finding: `${whole.finding} ${withoutEnvironment(app, finding.resource.stack, part)}`.trimEnd() }));
}

export function entryOf(app: AppModel, { ruleId, subject, resource }: Finding): BaselineEntry {
  const anywhere = (text: string): string => withoutEnvironment(app, resource.stack, text);
  return {
    // The order of a large role's statements decides which of them the CDK moves to an overflow policy.
    path: anywhere(resource.path).replace(/\/OverflowPolicy\d+\w*$/, '/DefaultPolicy'),
    finding: subject ? `${ruleId}[${subjectLabel(anywhere(subject.name))}] ${digest(canonical([subject.name, subject.scope], anywhere))}` : ruleId,
  };
}

/** Puts placeholders for the app's own accounts, regions and partition. Any other account stays, so a grant to a new one is a new finding. */
function withoutEnvironment(app: AppModel, { account }: Stack, text: string): string {
  return asWritten(text)
    .replace(/\barn:aws[a-z-]*:/g, `arn:${PARTITION}:`)
    .replace(/(?<!\d)\d{12}(?!\d)|\b(?:us-(?:gov|iso\w?)|[a-z]{2})-[a-z]+-\d+/g, (found) => (
      found === account ? ACCOUNT : placeholdersOf(app).get(found) ?? found
    ));
}

/** Another stack's account is known by its stage, so that trust in Dev is not taken for trust in Prod. */
const placeholdersOf = memoize((app: AppModel) => new Map([...app.stacks].sort((a, b) => a.path.localeCompare(b.path, 'en'))
  .flatMap(({ account, region, stage }) => [[account, `<${stage || 'App'}.Account>`], [region, REGION]] as const)));

/** The value as text, with every list and every object sorted. A statement's `Sid` means nothing to IAM. */
function canonical(value: unknown, rewrite: (text: string) => string): string {
  const parts = Array.isArray(value) ? value : isObject(value)
    && Object.entries(value).filter(([key]) => key !== 'sid').map(([key, item]) => `${key}=${canonical(item, rewrite)}`);
  return parts ? `[${parts.map((part) => canonical(part, rewrite)).sort()}]` : JSON.stringify(rewrite(String(value)));
}
