import { memoizeText } from '../../private/memoize';
import { ALLOW_ALL, Statement } from '../document';

/** The contents of `policies.json`. */
export interface PackedPolicies {
  /** The day of the newest change to any AWS managed policy that the source knew. */
  readonly date: string;
  /** By path and name, the statements as JSON text without their empty members. Each is parsed only when it is asked for. */
  readonly policies: { readonly [pathAndName: string]: string };
}

const AWS_MANAGED = /^arn:(<[^>]*>|[^:]*):iam::aws:policy\/(?:.*\/)?([^/]+)$/;

function table(): PackedPolicies {
  // The type import makes the compiler ship the file; `require` puts off reading it until now.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./policies.json') as typeof import('./policies.json');
}

/** The statements of an AWS managed policy, if the table has it. In another partition it is taken to say the same about that one's ARNs. */
export const findManagedPolicy = memoizeText((arn): Statement[] | undefined => {
  const [, partition, name] = AWS_MANAGED.exec(arn) ?? [];
  const found = name && Object.entries(table().policies).find(([key]) => `/${key}`.toLowerCase().endsWith(`/${name.toLowerCase()}`));
  if (!found) {
    return undefined;
  }
  const statements: Partial<Statement>[] = JSON.parse(found[1], (_, value: unknown) => (
    typeof value === 'string' && value.startsWith('arn:aws:') ? `arn:${partition}${value.slice('arn:aws'.length)}` : value
  ));
  return statements.map((statement) => ({ ...ALLOW_ALL, actions: [], resources: [], ...statement }));
});

/** The ARN of each policy in the table. */
export function managedPolicyArns(partition = 'aws'): string[] {
  return Object.keys(table().policies).map((key) => `arn:${partition}:iam::aws:policy/${key}`);
}
