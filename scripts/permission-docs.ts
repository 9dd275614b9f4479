// Writes the manual's pages on permissions from what the constructs synthesize and record.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { familyOf } from './family';
import { code, table } from './markdown';
import { CIRCUMSTANCES, HIDDEN_DEPENDENCIES } from '../src/permissions/hidden-dependencies';
import { ExplainedStatement, explainedStatements } from '../test/support/explained';
import { allFixtures, build, configurations } from '../test/support/fixture';
import { ACCOUNT, CLUSTER, newStack, REGION } from '../test/support/world';

process.env.CDK_VALIDATION = 'false';

const DOCS = path.join(__dirname, '..', 'docs');

/** One page: a construct, and any twin that has the same statements. */
interface Component {
  readonly constructs: string[];
  readonly statements: ExplainedStatement[];
}

function components(): Component[] {
  const byConstruct = new Map<string, Map<string, ExplainedStatement>>();
  for (const fixture of allFixtures()) {
    const statements = byConstruct.get(fixture.construct.name) ?? new Map<string, ExplainedStatement>();
    byConstruct.set(fixture.construct.name, statements);
    // Every feature first, so that the page follows the order of the source.
    const [none, all, ...alternatives] = configurations(fixture);
    for (const statement of [all, none, ...alternatives].flatMap((needs) => explainedStatements(build(fixture, newStack(), needs)))) {
      statements.set(JSON.stringify(statement), statement);
    }
  }

  const twins = new Map<string, Component>();
  for (const [construct, statements] of [...byConstruct].sort(([a], [b]) => a.localeCompare(b))) {
    const stem = familyOf(construct);
    const twin = twins.get(stem) ?? { constructs: [], statements: [] };
    const known = new Set(twin.statements.map((statement) => JSON.stringify(statement)));
    const added = [...statements].flatMap(([key, each]) => known.has(key) ? [] : each);
    twins.set(stem, { constructs: [...twin.constructs, construct], statements: [...twin.statements, ...added] });
  }
  return [...twins.values()];
}

function fileOf({ constructs }: Component): string {
  return `${familyOf(constructs[0]).replace(/(?<=[a-z0-9])[A-Z]/g, '-$&').toLowerCase()}.md`.replace('open-shift', 'openshift');
}

function titleOf({ constructs }: Component): string {
  return constructs.map(code).join(' and ');
}

function list(values: readonly string[], separator: string = ', '): string {
  return values.map((value) => code(value.replaceAll(ACCOUNT, 'ACCOUNT').replaceAll(REGION, 'REGION'))).join(separator);
}

function statementText({ actions, resources, conditions, rationale }: ExplainedStatement): string {
  const tests = Object.entries(conditions).flatMap(([operator, keys]) =>
    Object.entries(keys).map(([key, values]) => `${code(key)} ${operator} ${list([values].flat(), ' or ')}`));
  const details: [string, string | undefined][] = [
    ['Prop', rationale.prop && code(rationale.prop)],
    ['Allows', list(actions)],
    ['On', `${list(resources)}${rationale.wildcard ? ` (${rationale.wildcard})` : ''}`],
    ['If', tests.join('; ')],
    ['Risk', rationale.risk],
  ];
  return [`- ${rationale.reason}`, ...details.flatMap(([label, text]) => text ? `  - ${label}: ${text}` : [])].join('\n');
}

function componentPage(component: Component): string[] {
  const policyIds = [...new Set(component.statements.map(({ policyId }) => policyId))];
  return [
    `# ${titleOf(component)}`,
    `Every statement that the props can produce, for a cluster called ${code(CLUSTER)} and example values. Where a prop or a version changes ` +
    'a statement, each form is listed. [The security model](../security.md#wildcards) explains the kinds of wildcard, and ' +
    '[`report`](../command.md) prints what your own app grants.',
    ...policyIds.flatMap((id) => [`## ${id}`, component.statements.filter(({ policyId }) => policyId === id).map(statementText).join('\n')]),
  ];
}

function indexPage(all: Component[]): string[] {
  return ['# Permissions', 'What each construct grants, and why.', all.map((each) => `- [${titleOf(each)}](${fileOf(each)})`).join('\n')];
}

function risksPage(all: Component[]): string[] {
  return [
    '# Residual risks',
    'What each identity can do beyond its need, because IAM cannot express the limit or because the limit would refuse a needed call. ' +
    'A risk with a prop arises with that prop, or is narrowed by it. [The security model](security.md) has the risks that all of them share.',
    ...all.flatMap((component) => {
      const rows = new Map(component.statements.flatMap(({ rationale: { risk, prop, findings = [] } }) =>
        risk ? [[risk, [risk, prop ? code(prop) : '', list(findings)]] as [string, string[]]] : []));
      return rows.size > 0 ? [`## [${titleOf(component)}](permissions/${fileOf(component)})`, table(['Risk', 'Prop', 'Acknowledged rule'], [...rows.values()])] : [];
    }),
  ];
}

function dependenciesPage(): string[] {
  return [
    '# Hidden dependencies',
    'AWS makes some calls on a caller\'s behalf, and checks them against the caller\'s own policy. The controller\'s source does not show them. ' +
    'Every permission set is completed from this table, `LeastPrivilegeChecks` flags a policy that lacks what is needed in every case, and ' +
    '`explain` uses it to say who really made a refused call.',
    table(['Granting', 'Also needs', 'When', 'On the word of'], HIDDEN_DEPENDENCIES.map(({ calls, needs, linkedService, when, source }) =>
      [list(calls), `${list(needs)}${linkedService ? ` for ${code(linkedService)}` : ''}`, CIRCUMSTANCES[when], source])),
  ];
}

function write(file: string, blocks: string[]): void {
  fs.writeFileSync(path.join(DOCS, file), `${['<!-- Generated by `npm run docs:permissions`. Do not edit. -->', ...blocks].join('\n\n')}\n`);
}

const all = components();
fs.rmSync(path.join(DOCS, 'permissions'), { recursive: true, force: true });
fs.mkdirSync(path.join(DOCS, 'permissions'), { recursive: true });
all.forEach((component) => write(path.join('permissions', fileOf(component)), componentPage(component)));
write(path.join('permissions', 'README.md'), indexPage(all));
write('residual-risks.md', risksPage(all));
write('hidden-dependencies.md', dependenciesPage());
