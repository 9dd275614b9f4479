import * as fs from 'node:fs';
import { BaselineEntry, entriesOf } from './fingerprint';
import { AppModel } from '../../app-model/model';
import { Finding } from '../../checks/run';
import { escapeControls } from '../../private/controls';
import { InputError } from '../../private/input-error';
import { isObject, member, parseOrUndefined } from '../../private/json';
import { append } from '../../private/maps';
import { readTextFile } from '../../private/text';
import { unique } from '../../private/words';
import { toJson } from '../terminal';

const VERSION = 1;

/** The findings that a team has accepted for now. The file lists them in order, each under its construct. */
export class Baseline {
  /** @param mayBeNew whether a missing or empty file stands for a baseline with no entries */
  public static read(file: string, mayBeNew = false): Baseline {
    if (!fs.existsSync(file) && !mayBeNew) {
      throw new InputError(file, 'There is no such baseline. Add --update-baseline to write it.');
    }
    const text = fs.existsSync(file) ? readTextFile(file) : '';
    return new Baseline(file, mayBeNew && text.trim() === '' ? [] : parse(file, text));
  }

  private readonly keys: Set<string>;

  private constructor(public readonly file: string, public readonly entries: readonly BaselineEntry[]) {
    this.keys = new Set(entries.map(keyOf));
  }

  /** The parts of a finding that it does not accept. */
  public newParts(app: AppModel, finding: Finding): string[] {
    const entries = entriesOf(app, finding);
    return finding.parts.filter((_, index) => !this.keys.has(keyOf(entries[index])));
  }

  /** The entries that stand for none of the findings. */
  public unusedBy(app: AppModel, findings: readonly Finding[]): BaselineEntry[] {
    const used = new Set(findings.flatMap((finding) => entriesOf(app, finding)).map(keyOf));
    return this.entries.filter((entry) => !used.has(keyOf(entry)));
  }

  public updated(app: AppModel, added: readonly Finding[], removed: readonly BaselineEntry[]): Baseline {
    const gone = new Set(removed);
    return new Baseline(this.file, [...this.entries.filter((entry) => !gone.has(entry)), ...added.flatMap((finding) => entriesOf(app, finding))]);
  }

  public write(): void {
    const byPath = new Map<string, string[]>();
    this.entries.forEach(({ path, finding }) => append(byPath, path, finding));
    const findings = Object.fromEntries([...byPath.keys()].sort().map((path) => [path, unique(byPath.get(path)!).sort()]));
    try {
      fs.writeFileSync(this.file, escapeControls(toJson({ version: VERSION, findings }), '\n'));
    } catch (error) {
      throw new InputError(this.file, `The baseline cannot be written (${(error as NodeJS.ErrnoException).code}). Name a file in a folder that you may write to.`);
    }
  }
}

function keyOf({ path, finding }: BaselineEntry): string {
  return JSON.stringify([path, finding]);
}

function parse(file: string, text: string): BaselineEntry[] {
  const json = parseOrUndefined(text);
  const [version, findings] = [member(json, 'version'), member(json, 'findings')];
  if (typeof version === 'number' && version > VERSION && findings !== undefined) {
    throw new InputError(file, `The baseline has format ${version}, and this release reads ${VERSION}. Upgrade cdk-k8s-least-privilege.`);
  }
  const isList = (list: unknown): boolean => Array.isArray(list) && list.every((line) => typeof line === 'string');
  if (version !== VERSION || !isObject(findings) || !Object.values(findings).every(isList)) {
    throw new InputError(file, 'This is not a baseline that `check` wrote. If a merge has broken it, restore or delete it, and run --update-baseline.');
  }
  return Object.entries(findings).flatMap(([path, list]) => (list as string[]).map((finding) => ({ path, finding })));
}
