// What would pass a synthesis without a word, if the packs did not print it themselves.
import { PolicyValidationPluginReport } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { isReportedByCli } from './cdk-versions';
import { scopesOf } from '../../app-model/metadata';
import { AppModel } from '../../app-model/model';
import { withoutControls } from '../../private/controls';
import { append } from '../../private/maps';
import { counted, listOf } from '../../private/words';
import { Stack } from '../../template/stack';
import { UNREAD_ID, unreadIn } from '../acknowledgements';
import { PACK_NAME } from '../least-privilege/pack-name';
import { Pack } from '../rule';
import { Finding } from '../run';

const COMMAND = '`npx cdk-k8s-least-privilege check`';

export function printNotes(notes: string[]): void {
  notes.forEach((note) => console.error(`[Warning] ${note}`));
}

/** The CDK CLI reports only on the stacks that it selects. By default, that is none inside a Stage. */
export function findingsInStages(app: IConstruct, pack: Pack, findings: Finding[]): string[] {
  const open = findings.filter(isInStage);
  if (open.length === 0 || !isReportedByCli(app)) {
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

/**
 * Once a report has failed, the CDK CLI fails for any selected stack that is in it. So a warning in a stack that has no error
 * must stay out of such a report.
 */
export function warningsToHoldBack(app: IConstruct, findings: Finding[]): Set<Finding> {
  const failing = new Set(findings.filter(({ isWarning }) => !isWarning).map(outermostStack));
  return new Set(failing.size > 0 && isReportedByCli(app) ? findings.filter((finding) => !failing.has(outermostStack(finding))) : []);
}

export function notesOfWarnings(warnings: Iterable<Finding>): string[] {
  return [...warnings].filter((warning) => !isInStage(warning)).map(({ id, resource, message }) => withoutControls(`${id} at ${resource.path}: ${message}`));
}

/** Does what aws-cdk-lib does when it runs alone: prints every finding, and fails the process for an error in any stack. */
export function reportInPlaceOfCli({ success, violations }: PolicyValidationPluginReport): void {
  for (const { severity, ruleName, description, violatingResources } of violations) {
    violatingResources.forEach(({ constructPath }) => (
      console.error(withoutControls(`[${severity === 'error' ? 'Error' : 'Warning'}] ${ruleName} at ${constructPath}: ${description}`))
    ));
  }
  if (!success) {
    process.exitCode = 1;
  }
}

/** For a pack that was not given the app, and so could not add these acknowledgements to the assembly. */
export function lostAcknowledgements(pack: Pack, findings: Finding[]): string[] {
  return findings.some((finding) => finding.acknowledgement && finding.acknowledgement.path.length < outermostStack(finding).path.length)
    ? [`${COMMAND} will not see the acknowledgements on the App or a Stage. Pass the app to the pack: new ${pack.name}Checks(app).`]
    : [];
}

/** The policies, statements and templates under a construct that `LeastPrivilegeChecks` could not read. */
export function unreadPolicies(scope: IConstruct, pack: Pack, app: AppModel): string[] {
  const unread = (pack.name === PACK_NAME ? unreadIn(app) : [])
    .filter(({ kind, path }) => ['policy', 'statements', 'stack'].includes(kind) && scopesOf(path).includes(scope.node.path));
  return unread.length === 0 ? [] : [
    `${pack.name}Checks could not read ${withoutControls(app.print(listOf(unread.map(({ what, path }) => `${what} (at ${path})`))))}. `
    + `${COMMAND} lists all that was not read. Once you have reviewed it, acknowledge ${UNREAD_ID}.`,
  ];
}

function isInStage({ resource }: Finding): boolean {
  return resource.stack.stage !== '';
}

function outermostStack({ resource }: Finding): Stack {
  let { stack } = resource;
  while (stack.parent) {
    stack = stack.parent.stack;
  }
  return stack;
}
