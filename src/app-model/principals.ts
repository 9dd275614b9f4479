import { Access } from './access';
import { Documents, heldThrough, OpenPolicy } from './documents';
import { LibraryConstructs } from './library-constructs';
import { Attachment, LibraryConstruct, LinkedStatement, Membership, Pod, Policy, Principal } from './model';
import { podsOf } from './pods';
import { clausesBeyond, IAM_TYPES, iamArn, LinkedResource, parseIamArn, ResourceDirectory } from './resources';
import { Permissions } from '../policy/document';
import { ACCOUNT } from '../policy/text';
import { unique } from '../private/words';
import { clausesOf } from '../template/cases';
import { Stack } from '../template/stack';

type Kind = Principal['kind'];

/** For each kind, the word by which properties refer to it, as in `Roles` and `RoleName`. */
const WORDS = { role: 'Role', user: 'User', group: 'Group' } as const;
const KINDS = Object.keys(WORDS) as Kind[];

const INLINE_POLICY_TYPES = ['AWS::IAM::Policy', 'AWS::IAM::RolePolicy', 'AWS::IAM::UserPolicy', 'AWS::IAM::GroupPolicy'];

/** What a name refers to, and what must hold for it to. */
interface Match<Target> {
  readonly target: Target;
  readonly onlyIf: readonly string[];
}

/** A principal to which the model is still adding what it holds. */
export class OpenPrincipal implements Principal {
  public path: string;
  public readonly onlyIf: readonly string[];
  public readonly iamPath?: string;
  public readonly arn: string;
  public constructs: readonly LibraryConstruct[] = [];
  public readonly attachments: Attachment[] = [];
  public permissions: Permissions<LinkedStatement> = { statements: [] };
  public readonly boundaries: Attachment[] = [];
  public trust?: Policy;
  public readonly groups: Membership[] = [];
  public readonly members: Membership[] = [];
  public readonly access: Access[] = [];

  constructor(public readonly kind: Kind, public readonly stack: Stack, public readonly name?: string, public readonly resource?: LinkedResource) {
    this.path = resource?.path ?? `${kind}/${name}`;
    this.onlyIf = resource?.onlyIf ?? [];
    this.iamPath = resource && (resource.texts('Path')[0] ?? '/');
    this.arn = resource?.reference('Arn')[0] ?? iamArn(kind, name!, stack);
  }

  public get statements(): readonly LinkedStatement[] {
    return this.permissions.statements;
  }

  public get hasUnreadPolicies(): boolean {
    return Boolean(this.permissions.unread?.length);
  }

  public get pods(): Pod[] {
    return podsOf(this);
  }
}

/** The roles, users and groups of an app, with the policies that any stack gives them. */
export class Principals {
  public readonly all: readonly OpenPrincipal[];

  private readonly defined = new Map<LinkedResource, OpenPrincipal>();
  private readonly imported = new Map<string, OpenPrincipal>();
  private readonly managedPolicies = new Map<LinkedResource, OpenPolicy>();

  constructor(private readonly resources: ResourceDirectory, private readonly documents: Documents, constructs: LibraryConstructs) {
    for (const kind of KINDS) {
      for (const resource of resources.ofType(IAM_TYPES[kind])) {
        this.defined.set(resource, new OpenPrincipal(kind, resource.stack, resource.texts(`${WORDS[kind]}Name`)[0], resource));
      }
    }
    for (const resource of resources.ofType(IAM_TYPES.policy)) {
      this.managedPolicies.set(resource, documents.read('managed', resource, 'PolicyDocument'));
    }
    this.defined.forEach((principal, resource) => this.readOwnPolicies(principal, resource));
    resources.ofType(...INLINE_POLICY_TYPES).forEach((resource) => this.readHolders(documents.read('inline', resource, 'PolicyDocument'), resource));
    this.managedPolicies.forEach((policy, resource) => this.readHolders(policy, resource));
    this.readMemberships();

    const all = [...this.defined.values(), ...this.imported.values()];
    const ownPaths = new Set(all.map(({ path }) => path));
    for (const principal of all) {
      principal.attachments.push(...inherited(principal));
      principal.permissions = permissionsOf(principal);
      principal.constructs = unique(principal.attachments.flatMap(({ policy }) => constructs.ownerOf(policy.path) ?? []));
      principal.path = pathOf(principal, ownPaths);
    }
    this.all = all.sort((a, b) => Number(b.constructs.length > 0) - Number(a.constructs.length > 0) || a.path.localeCompare(b.path, 'en'));
  }

  /** The principals that an ARN can mean, or a name if the kind is given. */
  public named(text: string, from: Stack, kind?: Kind): OpenPrincipal[] {
    const arn = parseIamArn(text);
    const kinds = KINDS.filter((candidate) => candidate === (arn?.kind ?? kind));
    const found = kinds.flatMap((candidate) => this.resources.iamNamed(candidate, text, from)).map((resource) => this.defined.get(resource)!);
    const account = arn && arn.account !== ACCOUNT ? arn.account : from.account;
    return found.length > 0 ? found : kinds.flatMap((candidate) => this.imported.get(importKey(candidate, arn?.name ?? text, from, account)) ?? []);
  }

  private readOwnPolicies(principal: OpenPrincipal, resource: LinkedResource): void {
    if (principal.kind === 'role') {
      principal.trust = this.documents.read('trust', resource, 'AssumeRolePolicyDocument');
    }
    for (const entry of resource.entries('Policies')) {
      attach(this.documents.read('inline', resource, 'PolicyDocument', entry), principal, resource, clausesOf(entry.assumed));
    }
    this.policiesAt(resource, 'ManagedPolicyArns').forEach(({ target, onlyIf }) => attach(target, principal, resource, onlyIf));
    for (const { target: policy, onlyIf } of this.policiesAt(resource, 'PermissionsBoundary')) {
      const boundary = { policy, principal, by: resource, onlyIf: clausesBeyond(onlyIf, principal.onlyIf) };
      principal.boundaries.push(boundary);
      policy.boundaryOf.push(boundary);
    }
  }

  private readHolders(policy: OpenPolicy, resource: LinkedResource): void {
    for (const kind of KINDS) {
      [`${WORDS[kind]}s`, `${WORDS[kind]}Name`].flatMap((property) => this.principalsAt(resource, property, kind))
        .forEach(({ target, onlyIf }) => attach(policy, target, resource, onlyIf));
    }
  }

  private readMemberships(): void {
    const join = (user: Match<OpenPrincipal>, group: Match<OpenPrincipal>, by: LinkedResource): void => {
      const onlyIf = clausesBeyond([...user.onlyIf, ...group.onlyIf, ...group.target.onlyIf], user.target.onlyIf);
      const membership = { user: user.target, group: group.target, by, onlyIf };
      user.target.groups.push(membership);
      group.target.members.push(membership);
    };
    for (const resource of this.resources.ofType(IAM_TYPES.user)) {
      this.principalsAt(resource, 'Groups', 'group').forEach((group) => join({ target: this.defined.get(resource)!, onlyIf: [] }, group, resource));
    }
    for (const resource of this.resources.ofType('AWS::IAM::UserToGroupAddition')) {
      const groups = this.principalsAt(resource, 'GroupName', 'group');
      this.principalsAt(resource, 'Users', 'user').forEach((user) => groups.forEach((group) => join(user, group, resource)));
    }
  }

  private principalsAt(resource: LinkedResource, property: string, kind: Kind): Match<OpenPrincipal>[] {
    return this.matchesAt(resource, property, kind, (found) => this.defined.get(found)!, (name) => {
      const key = importKey(kind, name, resource.stack, resource.stack.account);
      return this.imported.get(key) ?? this.imported.set(key, new OpenPrincipal(kind, resource.stack, name)).get(key)!;
    });
  }

  private policiesAt(resource: LinkedResource, property: string): Match<OpenPolicy>[] {
    return this.matchesAt(resource, property, 'policy', (found) => this.managedPolicies.get(found)!, (arn) => this.documents.elsewhere(arn));
  }

  /** What the names in a property refer to. Where the app may not create a resource of that name, something outside it may have the name. */
  private matchesAt<Target>(
    resource: LinkedResource, property: string, kind: Kind | 'policy', inApp: (found: LinkedResource) => Target, outside: (name: string) => Target,
  ): Match<Target>[] {
    return resource.textCases(property).filter(({ value }) => value !== '').flatMap(({ value: name, assumed }) => {
      const known = clausesOf(assumed);
      const found = this.resources.iamNamed(kind, name, resource.stack);
      const sure = found.filter(({ onlyIf }) => clausesBeyond(onlyIf, known).length === 0);
      // Of two stacks, only one of which names its account, each may be deployed to another.
      const isDoubtful = ({ stack }: LinkedResource): boolean => sure.length > 1 || stack.account !== resource.stack.account;
      const matches = (sure.length > 0 ? sure : found).map((target) => ({
        target: inApp(target),
        onlyIf: [...known, ...target.onlyIf, ...isDoubtful(target) ? [`${name} is ${target.path}`] : []],
      }));
      const isInApp = sure.length > 0 || (found.length > 0 && this.resources.isGenerated(name));
      return isInApp ? matches : [...matches, { target: outside(name), onlyIf: known }];
    });
  }
}

function importKey(kind: Kind, name: string, from: Stack, account: string | undefined): string {
  return JSON.stringify([kind, name.toLowerCase(), account ?? { stage: from.stage }]);
}

function attach(policy: OpenPolicy, principal: OpenPrincipal, by: LinkedResource, clauses: readonly string[]): void {
  const onlyIf = clausesBeyond(clauses, principal.onlyIf);
  if (!principal.attachments.some((other) => other.policy === policy && clausesBeyond(other.onlyIf, onlyIf).length === 0)) {
    const attachment = { policy, principal, by, onlyIf };
    principal.attachments.push(attachment);
    policy.attachments.push(attachment);
  }
}

/** The attachments that a user has through its groups. */
function inherited(user: Principal): Attachment[] {
  return user.groups.flatMap(({ group, onlyIf }) => group.attachments
    .filter(({ policy }) => !user.attachments.some((own) => own.policy === policy && own.onlyIf.length === 0))
    .map((attachment) => ({ ...attachment, principal: user, onlyIf: clausesBeyond([...onlyIf, ...attachment.onlyIf], user.onlyIf) })));
}

function permissionsOf(principal: Principal): Permissions<LinkedStatement> {
  const { attachments, boundaries, groups, resource, kind, name } = principal;
  const statementsOf = (held: readonly Attachment[]): LinkedStatement[] => held.flatMap((attachment) => (
    attachment.policy.statements.map((statement) => heldThrough(statement, attachment))
  ));
  const unreadOf = (held: readonly Attachment[]): string[] => held.flatMap(({ policy }) => (policy.isUnread ? policy.path : []));
  const unread = [
    ...unreadOf(attachments),
    ...groups.flatMap(({ group }) => (group.resource ? [] : `group/${group.name}`)),
    ...resource ? [] : [`the other policies of ${kind}/${name}`],
  ];
  const onlyIf = boundaries.some((boundary) => boundary.onlyIf.length === 0) ? [] : unique(boundaries.flatMap((boundary) => boundary.onlyIf));
  return {
    statements: statementsOf(attachments),
    unread: unique(unread),
    boundary: boundaries.length === 0 ? undefined : { statements: statementsOf(boundaries), unread: unreadOf(boundaries), onlyIf },
  };
}

/** Users know a role by the construct that gives it its permissions, if there is one such and it was made for this role. */
function pathOf({ kind, path, resource, constructs }: Principal, ownPaths: ReadonlySet<string>): string {
  const [construct, ...others] = constructs;
  if (construct === undefined || kind === 'group' || (construct.holderPath !== path && ownPaths.has(construct.holderPath))) {
    return path;
  }
  return others.length === 0 ? construct.path : resource ? path : construct.holderPath;
}
