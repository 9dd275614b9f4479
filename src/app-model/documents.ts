import { AuthorshipTest, LibraryConstructs } from './library-constructs';
import { Attachment, LinkedStatement, Policy } from './model';
import { Rationale } from './record';
import { clausesBeyond, LinkedResource } from './resources';
import { PolicyDocument, Statement } from '../policy/document';
import { findManagedPolicy } from '../policy/managed/managed-policies';
import { isPlaceholder } from '../policy/text';
import { member } from '../private/json';
import { Case } from '../template/cases';
import { LinkedDocument, StatementEntry } from '../template/linked-document';
import { Linker } from '../template/linker';

/** A policy to which the model is still adding its holders. */
export interface OpenPolicy extends Policy {
  readonly attachments: Attachment[];
  readonly boundaryOf: Attachment[];
}

/** A document that the app writes. */
export class AppPolicy implements OpenPolicy {
  public readonly origin = 'app';
  public readonly path: string;
  public readonly arn?: string;
  public readonly statements: LinkedStatement[];
  public readonly attachments: Attachment[] = [];
  public readonly boundaryOf: Attachment[] = [];

  private readonly explained = new Map<StatementEntry, Rationale>();

  constructor(
    public readonly kind: Policy['kind'],
    public readonly resource: LinkedResource,
    public readonly document: LinkedDocument,
    public readonly targets: readonly string[],
    authorshipOf?: AuthorshipTest,
  ) {
    this.path = resource.path;
    this.arn = kind === 'managed' ? resource.reference()[0] : undefined;
    // What is written in a role, a user or a group exists whenever that does.
    const known = /^AWS::IAM::(Role|User|Group)$/.test(resource.type) ? resource.onlyIf : [];
    this.statements = document.entries.flatMap((entry) => {
      const { construct, rationale } = authorshipOf?.(entry.wholes) ?? {};
      if (rationale) {
        this.explained.set(entry, rationale);
      }
      return entry.parts.map(({ value, assumed }) => ({
        ...value,
        construct,
        rationale,
        policy: this,
        onlyIf: clausesBeyond(assumed, known),
        // Only the checks ask for it, so the document is read in this spelling on first use.
        get written(): Statement {
          return document.writtenFormOf(entry, value);
        },
      }));
    });
  }

  public get rationales(): Policy['rationales'] {
    return new Map([...this.explained].flatMap(([entry, rationale]) => this.document.writtenFormsOf(entry).map((form) => [form, rationale])));
  }

  public get raw(): unknown {
    return this.document.raw;
  }

  public get written(): PolicyDocument {
    return this.document.written;
  }

  public get isUnread(): boolean {
    return this.document.unknowns.length > 0;
  }
}

/** Reads the documents of an app, each once. */
export class Documents {
  public readonly all: AppPolicy[] = [];
  private readonly foreign = new Map<string, OpenPolicy>();

  constructor(private readonly linker: Linker, private readonly constructs: LibraryConstructs) {}

  /** Reads the document in a property of a resource, or in a property of one of its entries. */
  public read(kind: Policy['kind'], resource: LinkedResource, property: string, parent: Case = resource.properties): AppPolicy {
    return this.add(kind, resource, { ...parent, value: isPlaceholder(parent.value) ? parent.value : member(parent.value, property) });
  }

  public add(kind: Policy['kind'], resource: LinkedResource, source: Case, targets: readonly string[] = []): AppPolicy {
    const document = new LinkedDocument(this.linker, resource.stack, source);
    const policy = new AppPolicy(kind, resource, document, targets, this.constructs.ownerOf(resource.path)?.authorshipIn(resource.path));
    this.all.push(policy);
    return policy;
  }

  /** A managed policy that the app does not define. One of AWS's counts by its content, if the table has it. */
  public elsewhere(arn: string): OpenPolicy {
    if (!this.foreign.has(arn)) {
      const content = findManagedPolicy(arn);
      const statements: LinkedStatement[] = [];
      const policy: OpenPolicy = {
        kind: 'managed',
        origin: /^arn:(<[^<>]+>|[^:]*):iam::aws:/.test(arn) ? 'aws' : 'outside',
        path: arn,
        arn,
        targets: [],
        raw: undefined,
        written: { statements: [...content ?? []], problems: [], hasUnknownStatements: content === undefined },
        rationales: new Map(),
        statements,
        isUnread: content === undefined,
        attachments: [],
        boundaryOf: [],
      };
      statements.push(...policy.written.statements.map((statement) => ({ ...statement, policy, onlyIf: [], written: statement })));
      this.foreign.set(arn, policy);
    }
    return this.foreign.get(arn)!;
  }
}

/** The statement as one holder has it: under the clauses of the attachment, and without those that the holder's existence settles. */
export function heldThrough(statement: LinkedStatement, { onlyIf: attached, principal }: Pick<Attachment, 'onlyIf' | 'principal'>): LinkedStatement {
  if (attached.length === 0 && principal.onlyIf.length === 0) {
    return statement;
  }
  return { ...statement, onlyIf: clausesBeyond([...attached, ...statement.onlyIf], principal.onlyIf) };
}
