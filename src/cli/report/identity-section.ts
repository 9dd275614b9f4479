import {
  actionCell, Block, code, codeLines, codeList, conditionCell, heading, Line, list, listedCell, onlyIfSpans, paragraph, principalCell, stageName,
  table, titled, warning,
} from './blocks';
import { IdentityReport, StatementReport } from './content';
import { Folded } from './folding';
import { groupBy } from '../../private/maps';
import { listOf, unique } from '../../private/words';

/** All that the report says about one role, user or group, and its twins in other stages. */
export function identitySection({ item: identity, alsoIn }: Folded<IdentityReport>): Block[] {
  const { path, stage, kind, constructs, statements, attached, findings, risks } = identity;
  const [library, added] = ['library', 'user'].map((author) => statements.filter(({ addedBy }) => addedBy === author));
  const section = (title: string, blocks: Block[]): Block[] => [heading(3, title), ...blocks.length > 0 ? blocks : [paragraph('None.')]];
  return [
    { type: 'heading', level: 2, text: path, names: [path, ...alsoIn.map((other) => other + path.slice(stage.length))] },
    ...list([...facts(identity), ...alsoIn.length > 0 ? [[`The same in ${listOf(alsoIn.map(stageName), 'and', Infinity)}`]] : []]),
    ...section(kind === 'role' ? 'Who may assume it' : 'Who may use it', [
      ...trustBlocks(identity),
      ...list(identity.usedBy.map((use) => [`Used by ${use.kind} `, code(use.name), ...onlyIfSpans(use.onlyIf)])),
    ]),
    ...titled(3, 'Open findings', table(['Finding', 'Problem'], findings.map(({ id, message }) => [codeLines([id]), [[message]]]))),
    ...constructs.length === 0 ? [] : [
      ...section('Residual risks', table(['Risk', 'Actions'], risks.map(({ risk, actions }) => [[[risk]], [codeList(actions)]]))),
      ...section('Statements', statementTable(library, 'Reason')),
    ],
    ...section('Added by the app', [
      ...statementTable(added, 'Policy'),
      ...list(attached.map(({ arn, read, onlyIf }) => [
        code(arn), ...onlyIfSpans(onlyIf), ...read ? [', whose statements count in the findings'] : [', whose statements were ', warning('not read')],
      ])),
    ]),
    ...section('Acknowledgements', acknowledgementTable(identity)),
  ];
}

/** Each boundary that it may have. */
export function boundaryLines({ imported, kind, boundaries }: IdentityReport): Line[] {
  if (boundaries.length === 0) {
    return kind === 'group' ? [] : [[imported ? 'unknown' : 'none']];
  }
  return boundaries.map(({ arn, onlyIf }) => [code(arn), ...onlyIfSpans(onlyIf)]);
}

function facts(identity: IdentityReport): Line[] {
  const { path, kind, name, iamPath, account, imported, onlyIf, constructs, groups } = identity;
  return [
    [
      `IAM ${kind} `, name === null ? 'with a generated name' : code(name),
      ...iamPath === null ? [] : [', at the path ', code(iamPath)],
      ...account === null ? [] : [', in account ', code(account)],
      ...onlyIfSpans(onlyIf),
    ],
    ...constructs.map((construct) => ['Permissions from ', code(construct.type), ...construct.path === path ? [] : [' at ', code(construct.path)]]),
    ...groups.length > 0 ? [['Member of ', ...codeList(groups)]] : [],
    ...imported
      ? [['Defined outside this assembly: its path, its boundary and its other policies are not shown']]
      : boundaryLines(identity).map((line) => ['Permissions boundary: ', ...line]),
  ];
}

function trustBlocks({ kind, imported, trust }: IdentityReport): Block[] {
  if (kind !== 'role' || imported) {
    return [paragraph({ role: 'Its trust policy is not in this assembly.', user: 'Whoever holds its credentials.', group: 'Its members.' }[kind])];
  }
  const rows = trust.map((statement) => [principalCell(statement), actionCell(statement), conditionCell(statement)]);
  return table(['Principals', 'Actions', 'Conditions'], rows);
}

function statementTable(statements: readonly StatementReport[], lastColumn: string): Block[] {
  return table(['Actions', 'Resources', 'Conditions', 'Wildcard', lastColumn], statements.map((statement) => {
    const { wildcard, reason, prop, policy } = statement;
    return [
      actionCell(statement),
      listedCell(statement.resources, statement.notResources),
      conditionCell(statement),
      wildcard === null ? [] : [[wildcard === 'residual' || wildcard === 'unexplained' ? warning(wildcard) : wildcard]],
      reason === null ? codeLines([policy]) : [[reason], ...prop === null ? [] : [['Prop: ', code(prop)]]],
    ];
  }));
}

/** Rules that share a place and a reason share a row. */
function acknowledgementTable({ path, acknowledgements }: IdentityReport): Block[] {
  const place = (at: string): string => (at.startsWith(`${path}/`) ? `.${at.slice(path.length).replace(/\/Resource$/, '')}` : at);
  return table(['Rules', 'On', 'Reason'], groupBy(acknowledgements, (entry) => JSON.stringify([entry.path, entry.reason])).map((group) => [
    codeLines(unique(group.map(({ rule }) => rule))), group[0].path === '' ? [['the app']] : codeLines([place(group[0].path)]), [[group[0].reason]],
  ]));
}
