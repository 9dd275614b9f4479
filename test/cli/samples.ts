import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { run } from './run';

export interface Sample {
  readonly id: string;
  readonly log: string;
  /** What the log's text alone determines. */
  readonly expect: { action?: string; cause?: string };
  readonly action: string | null;
  /** Model-labelled from the report's thread, and often not to be told from the log. */
  readonly rootCause: string;
}

/** Logs in the formats of public bug reports, with the names replaced. */
export const SAMPLES: Sample[] = JSON.parse(fs.readFileSync(path.join(__dirname, 'denials.json'), 'utf8'));

export const ACCOUNT = '111122223333';
export const ec2Arn = (resource: string) => `arn:aws:ec2:us-west-2:${ACCOUNT}:${resource}`;
export const session = (role: string, name = '1700000000000000000') => `arn:aws:sts::${ACCOUNT}:assumed-role/${role}/${name}`;

export function denied(principal: string, action: string, resource?: string, reason = `because no identity-based policy allows the ${action} action`) {
  return `User: ${principal} is not authorized to perform: ${action}${resource ? ` on resource: ${resource}` : ''} ${reason}`;
}

export function decoded(principal: string, action: string, resource: string, context: Record<string, string>, more = {}) {
  const items = Object.entries(context).map(([key, value]) => ({ key, values: { items: [{ value }] } }));
  return {
    allowed: false,
    explicitDeny: false,
    matchedStatements: { items: [] },
    failures: { items: [] },
    context: { principal: { id: 'AROAEXAMPLE:1', arn: principal }, action, resource, conditions: { items } },
    ...more,
  };
}

export async function findingsIn(log: string | Buffer, ...args: string[]): Promise<any[]> {
  const { exitCode, stdout, stderr } = await run(['explain', '--json', ...args], log);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  return JSON.parse(stdout).findings;
}

export async function findingIn(log: string | Buffer, ...args: string[]) {
  const findings = await findingsIn(log, ...args);
  expect(findings).toHaveLength(1);
  return findings[0];
}

/** Gives new folders, and removes them after the file's tests. */
export function scratch() {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'command-'));
  afterAll(() => fs.rmSync(root, { recursive: true }));
  return () => fs.mkdtempSync(path.join(root, 'folder-'));
}
