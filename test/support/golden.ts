import * as fs from 'node:fs';
import * as path from 'node:path';
import { Deployment } from './deploy';

const FOLDER = path.join(__dirname, '..', 'golden');

/** Whether this run may rewrite what the contract compares with. Only a person who then reads the diff sets it; no task does. */
export const ACCEPTING = process.env.ACCEPT_CHANGES === '1' && !process.env.CI;

/** A stack's logical IDs, each with its type, its physical name and the statements of its documents, one to a line. */
export function goldenLines(deployment: Deployment, documents: readonly string[]) {
  const types = new Set(Object.values<any>(deployment.template.Resources).map(({ Type }) => Type));
  return [...types].flatMap((type) => deployment.resources(type)).flatMap(({ logicalId, type, properties }) => [
    [logicalId, type, ...Object.entries(properties).filter(([name]) => /^(Role|User|Group|InstanceProfile|Queue)?Name$/.test(name)).flat()].join(' '),
    ...documents.flatMap((name) => properties[name]?.Statement ?? []).map((statement) => `${logicalId} ${JSON.stringify(statement)}`),
  ]);
}

/** Each section lists what it adds to and takes from the one that it is `after`. */
export function goldenText(sections: readonly { title: string; lines: string[]; after?: string[] }[]) {
  return sections.map(({ title, lines, after = [] }) => [
    `# ${title}`,
    ...after.filter((line) => !lines.includes(line)).map((line) => `- ${line}`),
    ...lines.filter((line) => !after.includes(line)).map((line) => `+ ${line}`),
    '',
  ].join('\n')).join('\n');
}

export function expectGolden(name: string, text: string) {
  const file = path.join(FOLDER, `${name}.txt`);
  if (ACCEPTING) {
    fs.writeFileSync(file, text);
  }
  expect(text).toBe(fs.readFileSync(file, 'utf8'));
}
