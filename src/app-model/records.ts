import { Metadata } from './stacks';
import { PermissionsRecord, PERMISSIONS_RECORD as RECORD_TYPE, RECORD_VERSION } from './record';
import { InputError } from '../private/input-error';
import { member } from '../private/json';

/** One of this library's constructs. */
export interface Component extends PermissionsRecord {
  readonly path: string;
}

/** The records that this library's constructs left in an assembly. */
export function readComponents(metadata: readonly Metadata[], folder: string): Component[] {
  return metadata.filter(({ type }) => type === RECORD_TYPE).map(({ path, data: text }) => {
    const data = parse(text);
    const version = member(data, 'version');
    if (typeof version === 'number' && version > RECORD_VERSION) {
      throw new InputError(folder, `${path} is recorded in format ${version}, and this command reads up to format ${RECORD_VERSION}. `
        + 'Run the command from the release of cdk-k8s-least-privilege that synthesized the app.');
    }
    if (!isRecord(data)) {
      throw new InputError(folder, `The record of ${path} is damaged. Run \`cdk synth\` again.`);
    }
    return { ...data, path };
  });
}

function parse(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
}

function isRecord(data: unknown): data is PermissionsRecord {
  const isText = (value: unknown): boolean => typeof value === 'string';
  const each = (value: unknown, key: string, test: (item: unknown) => boolean): boolean => {
    const list = member(value, key);
    return Array.isArray(list) && list.every(test);
  };
  const isStatement = (statement: unknown): boolean => isText(member(statement, 'reason')) && each(statement, 'actions', isText);
  return typeof member(data, 'version') === 'number'
    && isText(member(data, 'construct'))
    && isText(member(member(data, 'holder'), 'path'))
    && each(data, 'policies', (policy) => isText(member(policy, 'path')) && each(policy, 'statements', isStatement))
    && each(data, 'available', (statement) => isStatement(statement) && each(statement, 'resources', isText));
}
