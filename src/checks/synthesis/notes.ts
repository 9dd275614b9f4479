// What would pass a synthesis without a word, if the packs did not print it themselves.
import { FAIL_SYNTH_ON_VALIDATION_ERRORS_CONTEXT } from 'aws-cdk-lib/cx-api';
import { IConstruct } from 'constructs';
import { scopesOf } from '../../app-model/metadata';
import { AppModel } from '../../app-model/model';
import { asWritten } from '../../policy/text';
import { withoutControls } from '../../private/controls';
import { append } from '../../private/maps';
import { counted, listOf } from '../../private/words';
import { UNREAD_ID, unreadIn } from '../acknowledgements';
import { PACK_NAME } from '../least-privilege/pack-name';
import { Pack } from '../rule';
import { Finding } from '../run';

const COMMAND = '`npx cdk-k8s-least-privilege check`';

export function printNotes(notes: string[]): void {
  notes.forEach((note) => console.error(`[Warning] ${note}`));
}

/** Where the CDK CLI takes over the reporting, it reports only on the stacks that it selects. By default, that is none inside a Stage. */
export function findingsInStages(app: IConstruct, pack: Pack, findings: Finding[]): string[] {
  const open = findings.filter(({ acknowledgement, resource }) => !acknowledgement && resource.stack.stage !== '');
  if (open.length === 0 || String(app.node.tryGetContext(FAIL_SYNTH_ON_VALIDATION_ERRORS_CONTEXT)) !== 'false') {
    return [];
  }
  const pathsByRule = new Map<string, string[]>();
  open.forEach(({ ruleId, resource }) => append(pathsByRule, ruleId, withoutControls(resource.path)));
  return [[
    `${pack.name}Checks has ${counted(open.length, 'finding')} inside a Stage. The CDK CLI fails only for the stacks that it selects.`,
    ...[...pathsByRule].map(([ruleId, [first, ...others]]) => `${ruleId} at ${first}${others.length > 0 ? `, and ${others.length} more` : ''}`),
    `To see them all and fail on them, run ${COMMAND}.`,
  ].join('\n  ')];
}

/** For a pack that was not given the app, and so could not add these acknowledgements to the assembly. */
export function lostAcknowledgements(pack: Pack, findings: Finding[]): string[] {
  const isAboveStack = ({ acknowledgement, resource }: Finding): boolean => {
    let { stack } = resource;
    while (stack.parent) {
      stack = stack.parent.stack;
    }
    return acknowledgement !== undefined && acknowledgement.path.length < stack.path.length;
  };
  return findings.some(isAboveStack)
    ? [`${COMMAND} will not see the acknowledgements on the App or a Stage. Pass the app to the pack: new ${pack.name}Checks(app).`]
    : [];
}

/** The policies, statements and templates under a construct that `LeastPrivilegeChecks` could not read. */
export function unreadPolicies(scope: IConstruct, pack: Pack, app: AppModel): string[] {
  const unread = (pack.name === PACK_NAME ? unreadIn(app) : [])
    .filter(({ kind, path }) => ['policy', 'statements', 'stack'].includes(kind) && scopesOf(path).includes(scope.node.path));
  return unread.length === 0 ? [] : [
    `${pack.name}Checks could not read ${withoutControls(asWritten(listOf(unread.map(({ what, path }) => `${what} (at ${path})`))))}. `
    + `${COMMAND} lists all that was not read. Once you have reviewed it, acknowledge ${UNREAD_ID}.`,
  ];
}
