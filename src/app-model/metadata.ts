import { Acknowledgement } from './model';
import { ACKNOWLEDGED_RULES, RECORD_VALUES, RECORD_VERSION } from './record';
import { literal } from '../policy/text';
import { InputError } from '../private/input-error';
import { mapTexts, member, membersOf, parseOrUndefined } from '../private/json';
import { append } from '../private/maps';
import { Stack } from '../template/stack';

export const LOGICAL_ID = 'aws:cdk:logicalId';
export const CREATION_STACK = 'aws:cdk:creationStack';

/** One entry of a construct's metadata. */
export interface MetadataEntry {
  /** The construct's path, without a leading slash. */
  readonly path: string;
  readonly type: string;
  readonly data: unknown;
  readonly trace?: unknown;
}

/** What a model is built from. */
export interface AppSource {
  /** What error messages call it, such as the assembly's folder. */
  readonly name: string;
  /** Each nested stack comes after its parent. */
  readonly stacks: readonly Stack[];
  readonly metadata: readonly MetadataEntry[];
}

/** A record that one of this library's constructs left. */
export interface FoundRecord<Content> {
  readonly path: string;
  readonly stack: Stack;
  readonly content: Content;
  /** The template values that its markers stand for. */
  readonly values: ReadonlyMap<string, unknown>;
}

/** The metadata of an app's constructs. */
export class AppMetadata {
  private readonly byType = new Map<string, MetadataEntry[]>();
  private readonly stacksByPath: Map<string, Stack>;

  constructor(private readonly source: AppSource) {
    source.metadata.forEach((entry) => append(this.byType, entry.type, entry));
    this.stacksByPath = new Map(source.stacks.map((stack) => [stack.path, stack]));
  }

  public acknowledgements(): Acknowledgement[] {
    return this.ofType(ACKNOWLEDGED_RULES).flatMap(({ path, data }) => (
      membersOf(data).map(([id, reason]) => ({ rule: id.replace(/^annotation::/i, ''), reason: String(reason), path }))
    ));
  }

  /** The call stack that created each construct, by path. Older releases of the CDK keep it beside the logical ID. */
  public traces(): Map<string, string[]> {
    const found = [...this.ofType(LOGICAL_ID).map(({ path, trace }) => ({ path, data: trace })), ...this.ofType(CREATION_STACK)];
    return new Map(found.flatMap(({ path, data }) => (Array.isArray(data) ? [[path, data.map(String)]] : [])));
  }

  /** The records of a type. One that is damaged, or of a later format, is an error: what it explains would be misjudged. */
  public records<Content>(type: string, isValid: (content: unknown) => content is Content): FoundRecord<Content>[] {
    const valuesByPath = new Map(this.ofType(RECORD_VALUES).map(({ path, data }) => [path, mapTexts(data, literal)]));
    return this.ofType(type).flatMap(({ path, data }) => {
      const content = parseOrUndefined(String(data));
      const version = member(content, 'version');
      if (typeof version === 'number' && version > RECORD_VERSION) {
        throw new InputError(this.source.name, `${path} is recorded in format ${version}, and this command reads up to format ${RECORD_VERSION}. `
          + 'Run the command from the release of cdk-k8s-least-privilege that synthesized the app.');
      }
      if (typeof version !== 'number' || typeof member(content, 'construct') !== 'string' || !isValid(content)) {
        throw new InputError(this.source.name, `The record of ${path} is damaged. Run \`cdk synth\` again.`);
      }
      const stack = innermost(this.stacksByPath, path);
      const values = new Map(membersOf(valuesByPath.get(path)));
      return stack ? [{ path, stack, content, values }] : [];
    });
  }

  public ofType(type: string): MetadataEntry[] {
    return this.byType.get(type) ?? [];
  }
}

/** The paths of a construct and of those that it lies under, innermost first. The App's is empty. */
export function scopesOf(path: string): string[] {
  const ids = path === '' ? [] : path.split('/');
  return [...ids.map((_, index) => ids.slice(0, ids.length - index).join('/')), ''];
}

/** What is kept under the path of a construct, or else of the nearest one that it lies under. */
export function innermost<Item>(byPath: ReadonlyMap<string, Item>, path: string): Item | undefined {
  return byPath.get(scopesOf(path).find((scope) => byPath.has(scope)) ?? path);
}

/** Whether a member is a list whose every item passes. */
export function isListOf(value: unknown, key: string, test: (item: unknown) => boolean): boolean {
  const list = member(value, key);
  return Array.isArray(list) && list.every(test);
}
