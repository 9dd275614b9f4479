import { Page, fileOf, nameOf } from './components';
import { demandedKeys, witnessOf } from './witnesses';
import { code, table } from '../markdown';

interface Evidence {
  readonly action: string;
  /** `implied` where the recorder added the request to a call, as AWS is documented to. */
  readonly recorded: 'yes' | 'implied' | 'no';
  readonly keys: { readonly key: string; readonly witness?: string }[];
}

function evidenceOf({ statements, recordings }: Page): Evidence[] {
  const requests = recordings.flatMap(({ calls }) => calls).filter((call) => call.expect === 'allow').flatMap((call) => call.requests);
  return [...new Set(statements.flatMap(({ actions }) => actions))].sort().map((action) => {
    const seen = requests.filter((request) => request.action === action);
    const conditions = statements.filter(({ actions }) => actions.includes(action)).flatMap((statement) => Object.entries(statement.conditions))
      .flatMap(([operator, tests]) => Object.entries(tests).map(([key, values]) => ({ operator, key, values: [values].flat().map(String) })));
    return {
      action,
      recorded: seen.some((request) => !request.implied) ? 'yes' : seen.length > 0 ? 'implied' : 'no',
      keys: demandedKeys(conditions).sort().map((key) => ({ key, witness: witnessOf(action, key) })),
    };
  });
}

/** The last section of a component's page. */
export function evidenceSection(component: Page): string[] {
  return [
    '## Evidence',
    '[The evidence page](../evidence.md) explains the columns.',
    table(['Action', 'In a recording', 'Demanded keys, and their witnesses'], evidenceOf(component).map(({ action, recorded, keys }) => (
      [code(action), recorded, keys.map(({ key, witness }) => `${code(key)}: ${witness ?? '**none**'}`).join('; ')]
    ))),
  ];
}

export function evidencePage(all: readonly Page[]): string[] {
  const rows = all.map((component) => ({ component, evidence: evidenceOf(component) }));
  const recordings = all.flatMap((component) => component.recordings);
  const callsOf = (expected: string): string => recordings.flatMap(({ calls }) => calls).filter((call) => call.expect === expected)
    .reduce((sum, { count }) => sum + count, 0).toLocaleString('en');
  return [
    '# Evidence for each permission',
    'Nothing has been run on AWS. Two kinds of evidence stand in for that, and each construct\'s page has both for every action.',
    '- **A recording** shows that the real controller makes a call, and which tags it sends. "Implied" marks a request that AWS adds to a ' +
    'recorded call, such as `iam:PassRole`. An action that no recording shows comes from the controller\'s source or from the ' +
    '[hidden dependencies](hidden-dependencies.md).\n' +
    '- **A witness** is a policy in wide use, nearly always an AWS managed policy, that demands the same condition key for the same action. ' +
    'A condition that demands a key refuses every call in which AWS does not send that key, and a simulator cannot tell. A witness does not ' +
    'prove that every caller gets the key.',
    `The ${recordings.length} [recordings](recordings.md) hold ${callsOf('allow')} needed calls, and the tests fail unless the policies allow ` +
    `them all. They also hold ${callsOf('deny')} control calls that must be refused, ${callsOf('gap')} calls that need another prop or are ` +
    `documented as refused, and ${callsOf('undecided')} calls on resources that were already gone, where AWS's answer is unknown.`,
    table(['Construct', 'Actions in a recording', 'Demanded keys with a witness'], rows.map(({ component, evidence }) => {
      const keys = evidence.flatMap((each) => each.keys);
      return [
        `[${nameOf(component)}](permissions/${fileOf(component)}#evidence)`,
        component.recordings.length > 0 ? `${evidence.filter(({ recorded }) => recorded !== 'no').length} of ${evidence.length}` : 'not recorded',
        keys.length > 0 ? `${keys.filter(({ witness }) => witness).length} of ${keys.length}` : 'none demanded',
      ];
    })),
    '## Conditions with no witness',
    'AWS\'s action data says that it sends each of these keys. Look here first when a needed call gets AccessDenied.',
    table(['Construct', 'Key', 'Actions'], rows.flatMap(({ component, evidence }) => {
      const pairs = evidence.flatMap(({ action, keys }) => keys.filter(({ witness }) => !witness).map(({ key }) => ({ action, key })));
      return [...new Set(pairs.map(({ key }) => key))].map((key) => (
        [code(component.constructs[0]), code(key), pairs.filter((pair) => pair.key === key).map(({ action }) => code(action)).join(', ')]
      ));
    })),
  ];
}
