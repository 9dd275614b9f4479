import { IdentityReport, Link, Report, StatementReport } from './model';
import { Statement } from '../../policy/document';
import { append } from '../../template/template';
import { counted, describeCondition, unique } from '../words';

/** Plain text, a name that is set as code, or a word to watch for. None holds markup: each format escapes them. */
export type Span = string | { readonly code: string } | { readonly warning: string };
export type Line = readonly Span[];

/** The report's content, apart from its format. A table's cell is a list of lines. */
export type Block =
  | { readonly type: 'heading'; readonly level: number; readonly text: string }
  | { readonly type: 'paragraph'; readonly line: Line }
  | { readonly type: 'list'; readonly items: readonly Line[] }
  | { readonly type: 'table'; readonly columns: readonly string[]; readonly rows: readonly (readonly Line[])[][] }
  | { readonly type: 'links'; readonly links: readonly Link[] };

export const TITLE = 'Permissions report';

const WILDCARDS: Record<NonNullable<StatementReport['wildcard']>, string> = {
  unscopable: 'AWS has no resource type for the actions.',
  bounded: 'A tag, a condition or a name prefix confines it.',
  residual: 'Nothing confines it. The identity\'s residual risks say what it allows.',
  unexplained: 'The app added it, and the library does not vouch for it.',
};

const code = (text: string): Span => ({ code: text });
const codeLines = (texts: readonly string[]): Line[] => texts.map((text) => [code(text)]);
const codeList = (texts: readonly string[]): Span[] => texts.flatMap((text, index) => (index > 0 ? [', ', code(text)] : [code(text)]));
const heading = (level: number, text: string): Block => ({ type: 'heading', level, text });
const paragraph = (...line: Span[]): Block => ({ type: 'paragraph', line });

export function layOut({ identities, links }: Report): Block[] {
  if (identities.length === 0) {
    return [heading(1, TITLE), paragraph('The assembly defines no role, user or group, and attaches no policy to one.')];
  }
  return [
    heading(1, TITLE),
    paragraph(
      `${counted(identities.length, 'identity', 'identities')}, read from the templates of the cloud assembly. `,
      'It does not show resource policies, service control policies, changes made outside the app, or acknowledgements made on a whole app or stage. ',
      'A name such as ',
      code('<Stack/Key.Arn>'), ' stands for a value that is known only at deploy time.',
    ),
    {
      type: 'table',
      columns: ['Identity', 'Construct', 'Statements', 'Added by the app', 'Residual risks'],
      rows: identities.map(({ path, kind, constructs, statements, outsidePolicies, risks }) => [
        codeLines([path]),
        constructs.length > 0 ? codeLines(constructs.map(({ type }) => type)) : [[`the app's own ${kind}`]],
        [[String(statements.length)]],
        [[String(statements.filter(({ addedBy }) => addedBy === 'user').length + outsidePolicies.length)]],
        [[constructs.length > 0 ? String(risks.length) : 'not assessed']],
      ]),
    },
    ...links.length > 0 ? [heading(2, 'Who can assume and pass which role'), { type: 'links', links } as const] : [],
    heading(2, 'Kinds of wildcard'),
    { type: 'list', items: Object.entries(WILDCARDS).map(([kind, meaning]) => [code(kind), `: ${meaning}`]) },
    ...identities.flatMap(identityBlocks),
  ];
}

function identityBlocks(identity: IdentityReport): Block[] {
  const { path, kind, name, account, imported, constructs, boundary, statements, outsidePolicies } = identity;
  const [library, added] = ['library', 'user'].map((author) => statements.filter(({ addedBy }) => addedBy === author));
  const section = (title: string, blocks: Block[]): Block[] => [heading(3, title), ...blocks.length > 0 ? blocks : [paragraph('None.')]];
  return [
    heading(2, path),
    {
      type: 'list',
      items: [
        [`IAM ${kind} `, name === null ? 'with a generated name' : code(name), ...account === null ? [] : [' in account ', code(account)]],
        ...constructs.map((construct) => ['Permissions from ', code(construct.type), ...construct.path === path ? [] : [' at ', code(construct.path)]]),
        imported
          ? ['Defined outside this assembly: its boundary and its other policies are not shown']
          : ['Permissions boundary: ', boundary === null ? 'none' : code(boundary)],
      ],
    },
    ...section(kind === 'role' ? 'Who may assume it' : 'Who may use it', [trustBlock(identity)]),
    ...constructs.length === 0 ? [] : [
      ...section('Residual risks', riskTable(identity)),
      ...section('Statements', statementTable(library, 'Reason')),
    ],
    ...section('Added by the app', [
      ...statementTable(added, 'Policy'),
      ...list(outsidePolicies.map((arn) => [code(arn), ', whose statements are not in this assembly'])),
    ]),
    ...section('Acknowledgements', acknowledgementTable(identity)),
  ];
}

function list(items: Line[]): Block[] {
  return items.length > 0 ? [{ type: 'list', items }] : [];
}

function trustBlock({ kind, imported, trust }: IdentityReport): Block {
  if (kind !== 'role' || imported) {
    return paragraph({ role: 'Its trust policy is not in this assembly.', user: 'Whoever holds its credentials.', group: 'Its members.' }[kind]);
  }
  const principals = (entries: Statement['principals']): string[] => entries.map(({ type, id }) => `${type}: ${id}`);
  return {
    type: 'table',
    columns: ['Principals', 'Actions', 'Conditions'],
    rows: trust.map((statement) => [
      listed(principals(statement.principals), principals(statement.notPrincipals)),
      actionLines(statement),
      codeLines(statement.conditions.map(describeCondition)),
    ]),
  };
}

function riskTable({ risks }: IdentityReport): Block[] {
  return risks.length === 0 ? [] : [{ type: 'table', columns: ['Risk', 'Actions'], rows: risks.map(({ risk, actions }) => [[[risk]], [codeList(actions)]]) }];
}

function statementTable(statements: readonly StatementReport[], lastColumn: string): Block[] {
  return statements.length === 0 ? [] : [{
    type: 'table',
    columns: ['Actions', 'Resources', 'Conditions', 'Wildcard', lastColumn],
    rows: statements.map((statement) => [
      actionLines(statement),
      listed(statement.resources, statement.notResources),
      codeLines(statement.conditions.map(describeCondition)),
      [[statement.wildcard === 'residual' || statement.wildcard === 'unexplained' ? { warning: statement.wildcard } : statement.wildcard ?? '']],
      statement.reason === null ? codeLines([statement.policy]) : [[statement.reason], ...statement.prop === null ? [] : [['Prop: ', code(statement.prop)]]],
    ]),
  }];
}

function actionLines({ effect, actions, notActions }: Pick<Statement, 'effect' | 'actions' | 'notActions'>): Line[] {
  return [...effect === 'Deny' ? [['Deny']] : [], ...listed(actions, notActions)];
}

function listed(included: readonly string[], excluded: readonly string[]): Line[] {
  return excluded.length > 0 ? [['all but'], ...codeLines(excluded)] : codeLines(included);
}

/** Rules that share a place and a reason share a row. */
function acknowledgementTable({ path, acknowledgements }: IdentityReport): Block[] {
  const place = (at: string): string => (at.startsWith(`${path}/`) ? `.${at.slice(path.length).replace(/\/Resource$/, '')}` : at);
  const groups = new Map<string, IdentityReport['acknowledgements']>();
  acknowledgements.forEach((entry) => append(groups, JSON.stringify([entry.path, entry.reason]), entry));
  return groups.size === 0 ? [] : [{
    type: 'table',
    columns: ['Rules', 'On', 'Reason'],
    rows: [...groups.values()].map((group) => [
      codeLines(unique(group.map(({ rule }) => rule))), codeLines([place(group[0].path)]), [[group[0].reason]],
    ]),
  }];
}

/** The links in words, for formats and readers that do without the picture. */
export function linkLines(links: readonly Link[]): Line[] {
  return links.map(({ from, verb, to }) => [code(from), ` may ${verb} `, code(to)]);
}
