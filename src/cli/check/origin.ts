// Where a resource comes from.
import * as path from 'node:path';
import { fileURLToPath } from 'node:url';
import { AppResource } from '../../app-model/model';

/** The construct IDs under which aws-cdk-lib puts the functions and roles behind its custom resources. */
const CDK_PROVIDER = new RegExp(`(^|/)(${[
  '@aws-cdk--[^/]+', '(Custom::|AWSCDK)[^/]*CustomResourceProvider', 'Custom::CDKBucketDeployment\\w+', 'AWS679f53fac002430cb0da5b7982bd2287',
  '(LogRetention|BucketNotificationsHandler)[\\da-f]{32}', 'KubectlProvider', 'Resource/CreationRole', 'DrainECSHook',
  'framework-(onEvent|isComplete|onTimeout)', 'waiter-state-machine',
].join('|')})(/|$)`);

/** `name (file:line:column)`, `file:line:column`, or `file:line (:)`, which is how the CDK writes a frame with no name. */
const FRAME = /^(?:[^/\\]*? \()?(.+?):(\d+)(?::\d+)?(?:\)| \(:\))?$/;

/** Frames of Node itself, of installed packages, and of this library where it is linked in. */
const LIBRARY_FILE = /^(node:|<)|(^|[/\\])(node_modules|site-packages)[/\\]/;
const OWN_CODE = path.join(__dirname, '..', '..') + path.sep;

export interface SourceLine {
  /** Relative to the working directory if it is inside it. */
  readonly file: string;
  readonly line: number;
}

export function isCdkProvider(resource: AppResource): boolean {
  return CDK_PROVIDER.test(resource.path);
}

/** The innermost line of the app's own code that led to a resource, if the CDK recorded the call stack. */
export function sourceOf({ trace }: AppResource): SourceLine | undefined {
  for (const frame of trace) {
    const [, location, line] = FRAME.exec(frame.trim().replace(/^at /, '')) ?? [];
    const file = location?.startsWith('file:///') ? fileURLToPath(location) : location;
    if (file && Number(line) > 0 && !LIBRARY_FILE.test(file) && !file.startsWith(OWN_CODE)) {
      return { file: fromHere(file), line: Number(line) };
    }
  }
  return undefined;
}

export function fromHere(file: string): string {
  const relative = path.relative(process.cwd(), file);
  return relative.startsWith(`..${path.sep}`) ? path.resolve(file) : relative;
}
