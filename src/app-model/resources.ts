import { AppResource } from './model';
import { ACCOUNT, PARTITION, placeholdersIn } from '../policy/text';
import { member } from '../private/json';
import { append } from '../private/maps';
import { Assumptions, Case, clausesOf, NOTHING_ASSUMED } from '../template/cases';
import { Linker } from '../template/linker';
import { constructPathOf, NAMINGS } from '../template/names';
import { Stack } from '../template/stack';
import { nearest } from '../template/stack-index';
import { Resource } from '../template/template';

/** The `onlyIf` of a resource whose condition is false in its stack's account and region. */
const NEVER = 'a condition holds that is always false';

/** The account, the kind and the name. A placeholder may hold colons and slashes. */
const IAM_ARN = /^arn:(?:<[^<>]+>|[\w-]*):iam::(<[^<>]+>|[\w-]*):([\w-]+)\/(?:(?:<[^<>]+>|[^<>])*\/)?((?:<[^<>]+>|[^<>/])+)$/;

export const IAM_TYPES = {
  'role': 'AWS::IAM::Role',
  'user': 'AWS::IAM::User',
  'group': 'AWS::IAM::Group',
  'policy': 'AWS::IAM::ManagedPolicy',
  'instance-profile': 'AWS::IAM::InstanceProfile',
} as const;

export type IamKind = keyof typeof IAM_TYPES;

/** A resource with the means to read its properties across stacks. */
export class LinkedResource implements AppResource {
  public readonly logicalId: string;
  public readonly type: string;
  public readonly path: string;
  public readonly cfnPath: string;
  public readonly onlyIf: readonly string[];
  public readonly mayExist: boolean;
  /** Its `Properties`, and what its existence assumes. */
  public readonly properties: Case;

  constructor(
    private readonly linker: Linker, public readonly stack: Stack, public readonly written: Resource, public readonly trace: readonly string[],
  ) {
    this.logicalId = written.logicalId;
    this.type = written.type;
    this.path = constructPathOf(stack, this.logicalId);
    this.cfnPath = stack.paths.get(this.logicalId) ?? this.path;
    const assumed = linker.existence(stack, this.logicalId);
    this.mayExist = assumed !== undefined;
    this.onlyIf = assumed ? clausesOf(assumed) : [NEVER];
    this.properties = { value: member(linker.element(stack, 'Resources', this.logicalId), 'Properties'), assumed: assumed ?? NOTHING_ASSUMED };
  }

  public texts(property: string, from: Case = this.properties): string[] {
    return this.textCases(property, from).map(({ value }) => value);
  }

  /** The entries at a dotted path below its properties, or below an entry that this gave earlier. */
  public entries(property: string, from: Case = this.properties): Case[] {
    return this.linker.entriesAt(this.stack, from, property);
  }

  public textCases(property: string, from: Case = this.properties): Case<string>[] {
    return this.entries(property, from).flatMap(({ value, assumed }) => (typeof value === 'object' ? [] : { value: String(value), assumed }));
  }

  /** A value of its template as plain JSON, in each way to deploy it. */
  public resolve({ value, assumed }: Case = this.properties): Case[] {
    return this.linker.cases(this.stack, assumed, (scope) => scope.resolve(value));
  }

  public reference(attribute?: string): string[] {
    const value = attribute ? { 'Fn::GetAtt': [this.logicalId, attribute] } : { Ref: this.logicalId };
    return this.resolve({ value, assumed: this.properties.assumed }).map((found) => String(found.value));
  }
}

/** Finds the resources that linked texts refer to. */
export class ResourceDirectory {
  private readonly byWritten = new Map<Resource, LinkedResource>();
  private readonly byType = new Map<string, LinkedResource[]>();
  private readonly byReference = new Map<string, LinkedResource[]>();
  private readonly byIamName = new Map<string, LinkedResource[]>();

  constructor(private readonly linker: Linker, public readonly all: readonly LinkedResource[]) {
    for (const resource of all.filter(({ mayExist }) => mayExist)) {
      this.byWritten.set(resource.written, resource);
      append(this.byType, resource.type, resource);
      const forms = Object.keys(NAMINGS.get(resource.type)?.references ?? {});
      const references = new Set(forms.flatMap((form) => resource.reference(form === 'Ref' ? undefined : form)));
      references.forEach((text) => append(this.byReference, text, resource));
      if (resource.type.startsWith('AWS::IAM::')) {
        const names = new Set([...references].map((text) => parseIamArn(text)?.name ?? text));
        names.forEach((name) => append(this.byIamName, iamKey(resource.type, name), resource));
      }
    }
  }

  /** The resources of these types that may exist. */
  public ofType(...types: string[]): LinkedResource[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  /** The resources that a reference, a name or an ARN can mean. */
  public named(text: string, from: Stack): LinkedResource[] {
    const arn = parseIamArn(text);
    if (arn && Object.hasOwn(IAM_TYPES, arn.kind)) {
      return this.iamNamed(arn.kind as IamKind, text, from);
    }
    const origin = this.linker.origins.get(text);
    const referred = origin?.kind === 'resource' ? this.byWritten.get(origin.stack.template.resource(origin.logicalId)!) : undefined;
    return referred ? [referred] : nearest(from, this.byReference.get(text) ?? []);
  }

  /** Whether a text holds a name that CloudFormation makes up, which nothing outside the app can have. */
  public isGenerated(text: string): boolean {
    return placeholdersIn(text).some((name) => this.linker.generatedArns.has(name));
  }

  /** The IAM resources of a kind that a reference, a name or an ARN can mean. A name is unique in its account, whatever the path. */
  public iamNamed(kind: IamKind, text: string, from: Stack): LinkedResource[] {
    const arn = parseIamArn(text);
    if (arn && (arn.kind !== kind || !/^(\d{12}|<AWS::AccountId>)$/.test(arn.account))) {
      return [];
    }
    const candidates = this.byIamName.get(iamKey(IAM_TYPES[kind], arn?.name ?? text)) ?? [];
    if (!arn || arn.account === ACCOUNT || arn.account === from.account) {
      return nearest(from, candidates);
    }
    // An ARN of another account means a resource of the app only if its stack is known to deploy there.
    return nearest(from, candidates.filter(({ stack }) => stack.account !== undefined || from.account === undefined), arn.account);
  }
}

export function parseIamArn(text: string): { account: string; kind: string; name: string } | undefined {
  const [, account, kind, name] = IAM_ARN.exec(text) ?? [];
  return name === undefined ? undefined : { account, kind, name };
}

/** The ARN for a name in a stack's account, with the IAM path `/`. */
export function iamArn(kind: IamKind, name: string, { partition = PARTITION, account = ACCOUNT }: Stack): string {
  return `arn:${partition}:iam::${account}:${kind}/${name}`;
}

/** The clauses of some assumptions, apart from those that are already known to hold. */
export function clausesBeyond(assumed: Assumptions | readonly string[], known: readonly string[]): string[] {
  return [...new Set(assumed.values())].filter((clause) => !known.includes(clause));
}

/** IAM ignores the case of a name, but two constructs whose paths differ in case are two. */
function iamKey(type: string, name: string): string {
  return `${type}/${name.includes('<') ? name : name.toLowerCase()}`;
}
