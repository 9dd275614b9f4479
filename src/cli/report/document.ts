import {
  actionCell, alsoIn, Block, Cell, code, codeLines, codeList, conditionCell, heading, list, listedCell, paragraph, principalCell, table, TITLE,
  titled, warning,
} from './blocks';
import { clusterSection } from './cluster-section';
import { FindingReport, IdentityReport, PolicyReport, Report, StatementReport } from './content';
import { fold, Folded } from './folding';
import { boundaryLines, identitySection } from './identity-section';
import { linkSection } from './link-section';
import { groupBy } from '../../private/maps';
import { counted } from '../../private/words';

const WILDCARDS: Record<NonNullable<StatementReport['wildcard']>, string> = {
  unscopable: 'AWS has no resource type for the actions.',
  bounded: 'A tag, a condition or a name prefix confines it.',
  residual: 'Nothing confines it. The identity\'s residual risks say what it allows.',
  unexplained: 'The app added it, and the library does not vouch for it.',
};

const POLICY_KINDS: Record<PolicyReport['kind'], string> = {
  resource: 'Resource policies',
  boundary: 'Permissions boundaries that the app defines',
  unattached: 'Policies that nobody in the app holds',
};

/** Lays the report out, from the overview down to each identity. */
export function layOut(report: Report): Block[] {
  const identities = fold(report.identities);
  return [
    heading(1, TITLE),
    ...introduction(report),
    ...overview(identities),
    ...titled(2, 'What was not read', table(['Construct', 'Could grant access', 'The same in'], fold(report.unread).map((entry) => [
      codeLines([entry.item.path]), [[entry.item.what]], alsoIn(entry),
    ]))),
    ...titled(2, 'Access to clusters', fold(report.clusters).flatMap(clusterSection)),
    ...titled(2, 'Who can assume and pass which role', linkSection(report)),
    ...titled(2, 'Open findings', findingBlocks(report)),
    ...titled(2, 'Identity providers', table(['Construct', 'Issuer', 'Audiences', 'The same in'], fold(report.providers).map((entry) => [
      codeLines([entry.item.path]), [[`${entry.item.protocol} `, code(entry.item.issuer)]], codeLines(entry.item.audiences), alsoIn(entry),
    ]))),
    ...Object.entries(POLICY_KINDS).flatMap(([kind, title]) => (
      titled(2, title, policyTable(report.otherPolicies.filter((policy) => policy.kind === kind)))
    )),
    ...titled(2, 'Kinds of wildcard', list(identities.length > 0 ? Object.entries(WILDCARDS).map(([kind, text]) => [code(kind), `: ${text}`]) : [])),
    ...identities.flatMap(identitySection),
  ];
}

function introduction({ stacks, filtered, identities, findings, unread }: Report): Block[] {
  const isStaged = stacks.some(({ stage }) => stage !== stacks[0].stage);
  const found = `${counted(identities.length, 'identity', 'identities')} and ${counted(findings.length, 'open finding')}`;
  return [
    paragraph(
      'This covers ',
      ...filtered ? [warning('only'), ' ', ...codeList(stacks.map(({ path }) => path))] : [`the app's ${counted(stacks.length, 'stack')}`],
      `, with ${found}.`,
      ...identities.length === 0 ? [' It defines no role, user or group, and attaches no policy to one.'] : [],
      ...unread.length > 0 ? [' ', warning(`${counted(unread.length, 'thing')} that could grant access could not be read.`)] : [],
    ),
    paragraph(
      'It is read from the templates of the cloud assembly, so it shows neither service control policies nor changes made outside the app. ',
      'A name such as ', code('<Stack/Key.Arn>'), ' stands for a value that is known only at deploy time.',
      ...isStaged ? [' What is "the same" in another stage differs only in that stage\'s own name, account and region, and is shown once.'] : [],
    ),
  ];
}

function overview(identities: readonly Folded<IdentityReport>[]): Block[] {
  const columns = ['Identity', 'Construct', 'Path', 'Boundary', 'Statements', 'Added by the app', 'Open findings', 'Residual risks', 'The same in'];
  return table(columns, identities.map((entry): Cell[] => {
    const { path, kind, iamPath, constructs, statements, outsidePolicies, findings, risks } = entry.item;
    return [
      codeLines([path]),
      constructs.length > 0 ? codeLines(constructs.map(({ type }) => type)) : [[`the app's own ${kind}`]],
      iamPath === null ? [['unknown']] : codeLines([iamPath]),
      boundaryLines(entry.item),
      [[String(statements.length)]],
      [[String(statements.filter(({ addedBy }) => addedBy === 'user').length + outsidePolicies.length)]],
      [[findings.length > 0 ? warning(String(findings.length)) : '0']],
      [[constructs.length > 0 ? String(risks.length) : 'not assessed']],
      alsoIn(entry),
    ];
  }));
}

/** A count for each rule, and the findings that show under no identity. */
function findingBlocks({ findings, identities }: Report): Block[] {
  const keyOf = ({ id, path }: FindingReport): string => `${id} ${path}`;
  const ofIdentities = new Set(identities.flatMap((identity) => identity.findings.map(keyOf)));
  const others = fold(findings.filter((finding) => !ofIdentities.has(keyOf(finding))));
  return [
    ...table(['Rule', 'Findings'], groupBy(findings, ({ rule }) => rule).sort((a, b) => b.length - a.length).map((group) => [
      codeLines([group[0].rule]), [[String(group.length)]],
    ])),
    ...ofIdentities.size > 0 ? [paragraph('Those on a role, a user or their policies are listed under that identity.')] : [],
    ...table(['Construct', 'Finding', 'Problem', 'The same in'], others.map((entry) => [
      codeLines([entry.item.path]), codeLines([entry.item.id]), [[entry.item.message]], alsoIn(entry),
    ])),
  ];
}

function policyTable(policies: readonly PolicyReport[]): Block[] {
  return table(['Policy', 'Principals', 'Actions', 'Resources', 'Conditions', 'The same in'], fold(policies).flatMap((entry) => {
    const { path, targets, statements } = entry.item;
    const on = targets.filter((target) => target !== `<${path}>`);
    return statements.map((statement) => [
      [[code(path)], ...on.length > 0 ? [['on ', ...codeList(on)]] : []],
      principalCell(statement),
      actionCell(statement),
      listedCell(statement.resources, statement.notResources),
      conditionCell(statement),
      alsoIn(entry),
    ]);
  }));
}
