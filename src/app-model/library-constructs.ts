import { AppMetadata, FoundRecord, isListOf } from './metadata';
import { AvailableStatement, LibraryConstruct, LinkedStatement } from './model';
import { PERMISSIONS_RECORD, PermissionsRecord, Rationale, StatementRecord } from './record';
import { Statement } from '../policy/document';
import { hasWildcard } from '../policy/patterns';
import { literal } from '../policy/text';
import { isObject, member, membersOf } from '../private/json';
import { unique } from '../private/words';
import { NOTHING_ASSUMED } from '../template/cases';
import { Linker } from '../template/linker';
import { readStatement } from '../template/policy-document';
import { Scope } from '../template/scope';

/** Who wrote a statement, and why. */
export type Authorship = Pick<LinkedStatement, 'construct' | 'rationale'>;

/** Tells of a statement, given as a whole in each way to deploy it, whether one of this library's constructs wrote it. */
export type AuthorshipTest = (wholes: readonly Statement[]) => Authorship;

/** This library's `…Role` and `…User` constructs, as their records describe them. */
export class LibraryConstructs {
  public readonly all: readonly RecordedConstruct[];
  private readonly byPolicyPath: Map<string, RecordedConstruct>;

  constructor(linker: Linker, metadata: AppMetadata) {
    this.all = metadata.records(PERMISSIONS_RECORD, isPermissionsRecord).map((record) => new RecordedConstruct(linker, record));
    this.byPolicyPath = new Map(this.all.flatMap((construct) => construct.policyPaths.map((path) => [path, construct])));
  }

  /** The construct that owns the policy at a construct path. */
  public ownerOf(policyPath: string): RecordedConstruct | undefined {
    return this.byPolicyPath.get(policyPath);
  }
}

class RecordedConstruct implements LibraryConstruct {
  public readonly version: number;
  public readonly path: string;
  public readonly type: string;
  public readonly stack: LibraryConstruct['stack'];
  public readonly holderPath: string;
  public readonly policyPaths: readonly string[];
  public readonly props: readonly string[];

  private availableStatements?: AvailableStatement[];

  constructor(private readonly linker: Linker, private readonly record: FoundRecord<PermissionsRecord>) {
    const { version, construct, holder, policies } = record.content;
    this.version = version;
    this.path = record.path;
    this.type = construct;
    this.stack = record.stack;
    this.holderPath = holder.path;
    this.policyPaths = policies.map(({ path }) => path);
    this.props = unique(policies.flatMap(({ statements }) => statements.flatMap(({ prop, inverse }) => (prop && !inverse ? prop : []))));
  }

  public get available(): AvailableStatement[] {
    return this.availableStatements ??= this.record.content.available.flatMap((recorded) => (
      this.wholesOf(recorded).map((statement) => ({ ...statement, construct: this, rationale: rationaleOf(recorded) }))
    ));
  }

  /** An Aspect or an override may have added or changed statements, and those must not borrow another's reason. */
  public authorshipIn(policyPath: string): AuthorshipTest {
    const recorded = this.record.content.policies.find(({ path }) => path === policyPath)!.statements;
    const claim = (found: StatementRecord | undefined): Authorship => (found ? { construct: this, rationale: rationaleOf(found) } : {});
    if (this.version === 1) {
      const unclaimed = [...recorded];
      return (wholes) => {
        const index = unclaimed.findIndex((candidate) => wholes.length > 0 && wholes.every((whole) => fitsFormat1(whole, candidate)));
        return claim(index < 0 ? undefined : unclaimed.splice(index, 1)[0]);
      };
    }
    const byContent = new Map(recorded.flatMap((statement) => this.wholesOf(statement).map((whole) => [contentOf(whole), statement])));
    return (wholes) => {
      const found = new Set(wholes.map((whole) => byContent.get(contentOf(whole))));
      return claim(found.size === 1 ? [...found][0] : undefined);
    };
  }

  private wholesOf({ actions, resources, conditions }: StatementRecord): Statement[] {
    const restore = (value: unknown, scope: Scope): unknown => {
      if (typeof value === 'string') {
        return scope.resolve(this.record.values.has(value) ? this.record.values.get(value) : literal(value));
      }
      if (Array.isArray(value)) {
        return value.map((item) => restore(item, scope));
      }
      return isObject(value) ? Object.fromEntries(membersOf(value).map(([key, item]) => [restore(key, scope), restore(item, scope)])) : value;
    };
    const body = { Effect: 'Allow', Action: actions, Resource: resources, Condition: conditions };
    return this.linker.cases(this.stack, NOTHING_ASSUMED, (scope) => restore(body, scope))
      .map(({ value }) => value).filter(isObject).map(readStatement);
  }
}

/** All that IAM acts on. The CDK may reorder the keys of a condition. */
function contentOf({ sid: _, actions, resources, conditions, ...rest }: Statement): string {
  return JSON.stringify([rest, unique(actions), unique(resources), conditions.map((condition) => JSON.stringify(condition)).sort()]);
}

/** Format 1 recorded only the actions and the kind of wildcard, so it cannot show every change. */
function fitsFormat1({ effect, actions, resources, notResources, conditions }: Statement, recorded: StatementRecord): boolean {
  const isOpen = resources.includes('*') && conditions.length === 0;
  return effect === 'Allow' && notResources.length === 0
    && new Set(recorded.actions).size === actions.length && recorded.actions.every((action) => actions.includes(action))
    && (recorded.wildcard === undefined ? !resources.some(hasWildcard) : !(recorded.wildcard === 'bounded' && isOpen));
}

function rationaleOf({ actions: _, resources: __, conditions: ___, ...rationale }: StatementRecord): Rationale {
  return rationale;
}

function isPermissionsRecord(content: unknown): content is PermissionsRecord {
  const isText = (value: unknown): boolean => typeof value === 'string';
  const isStatement = (statement: unknown): boolean => isText(member(statement, 'reason')) && isListOf(statement, 'actions', isText);
  return isText(member(member(content, 'holder'), 'path'))
    && isListOf(content, 'policies', (policy) => isText(member(policy, 'path')) && isListOf(policy, 'statements', isStatement))
    && isListOf(content, 'available', (statement) => isStatement(statement) && isListOf(statement, 'resources', isText));
}
