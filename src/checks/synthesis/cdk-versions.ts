// What the packs need of aws-cdk-lib beyond its stable API, or that its versions do differently.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Stack, Stage, Validations } from 'aws-cdk-lib';
import * as cxapi from 'aws-cdk-lib/cx-api';
import { IConstruct, RootConstruct } from 'constructs';
import { shortId } from '../finding-id';

/** The validation context's `templatePaths` leave out nested stacks. */
export function readFromAssembly(stack: Stack): unknown {
  return JSON.parse(fs.readFileSync(path.join(Stage.of(stack)!.outdir, stack.templateFile), 'utf8'));
}

/** Outside synthesis a file in the output folder may be stale, and the CDK has no public way to render a stack without writing it. */
export function renderInMemory(stack: Stack): unknown {
  const { _toCloudFormation: render } = stack as unknown as { _toCloudFormation?: () => unknown };
  if (typeof render !== 'function') {
    throw new Error('validateScope() cannot render a stack with this version of aws-cdk-lib, which has no Stack._toCloudFormation(). '
      + 'Add the pack with Validations.of(app).addPlugins() and call app.synth(), or run `cdk-k8s-least-privilege check`.');
  }
  return render.call(stack);
}

/** Whether aws-cdk-lib leaves it to the CDK CLI to print the validation report and to fail. */
export function isReportedByCli(app: IConstruct): boolean {
  return String(app.node.tryGetContext(cxapi.FAIL_SYNTH_ON_VALIDATION_ERRORS_CONTEXT)) === 'false';
}

/** An older aws-cdk-lib leaves that to a newer CLI too, but in a file that the CLI does not read. So nobody reports. */
export function isReportLost(app: IConstruct): boolean {
  return isReportedByCli(app) && process.env[cxapi.OUTDIR_ENV] !== undefined && !(cxapi.VALIDATION_REPORT_FILE as string | undefined);
}

/** For each ID, a sentence for the finding's message if `Validations.acknowledge()` may refuse it, as it does before aws-cdk-lib 2.274. */
export function notesOnAcknowledging(): (id: string) => string {
  const takesEveryId = canAcknowledge('Pack::Rule[Resource::arn:<AWS::Partition>:s3:::bucket]');
  return (id) => (takesEveryId || !id.includes('::') ? '' : ` This aws-cdk-lib refuses some IDs that hold "::", so acknowledge this finding as ${shortId(id)}.`);
}

function canAcknowledge(id: string): boolean {
  try {
    Validations.of(new RootConstruct()).acknowledge({ id, reason: 'A trial outside the app.' });
    return true;
  } catch {
    return false;
  }
}
