import { Access } from './access';
import { PermissionsRecord, Rationale } from './record';
import { Permissions, PolicyDocument, Statement } from '../policy/document';
import { Stack } from '../template/stack';
import { Resource } from '../template/template';

/**
 * Who holds what in a whole app.
 *
 * Its texts are linked: a reference to another stack is replaced by what it stands for, and one to a resource by its name or ARN
 * as far as that is known. What is left for the deployment is a placeholder with a construct path, as in `arn:aws:s3:::<Prod/Iam/Bucket>`.
 */
export interface AppModel {
  readonly stacks: readonly Stack[];
  readonly resources: readonly AppResource[];
  /** First those that hold this library's permissions, then the others, each by path. */
  readonly principals: readonly Principal[];
  /** Every document that the app writes, whether or not anyone holds it. */
  readonly policies: readonly Policy[];
  readonly constructs: readonly LibraryConstruct[];
  readonly access: readonly Access[];
  readonly acknowledgements: readonly Acknowledgement[];
  readonly unread: readonly Unread[];

  /** A linked text for people to read: as the user wrote it, and with `<Prod/Key.Arn>` for an ARN whose name is made up. */
  print(text: string): string;
  /** The resources that a linked text refers to, by reference, name or ARN, as seen from a stack. */
  resourcesNamed(text: string, from: Stack): AppResource[];
  /** The principals that a linked text refers to, by reference or ARN, as seen from a stack. */
  principalsNamed(text: string, from: Stack): Principal[];
}

export interface Conditional {
  /**
   * What must all be true at deploy time for it to exist, such as `<Iam/Env> is "prod"`. It is empty where it surely exists.
   * A clause spells out its CloudFormation condition, so equal clauses mean the same in two assemblies.
   */
  readonly onlyIf: readonly string[];
}

/** A resource in its place in the app. */
export interface AppResource extends Conditional {
  readonly stack: Stack;
  readonly logicalId: string;
  readonly type: string;
  /** The path of the construct that users know, such as `Iam/Role`. */
  readonly path: string;
  /** The path of the `CfnResource`, such as `Iam/Role/Resource`. */
  readonly cfnPath: string;
  /** The call stack that created it, innermost first, where the CDK recorded one. */
  readonly trace: readonly string[];
  /** The resource as its own template has it. */
  readonly written: Resource;
  /** Every linked text that the property at a dotted path, or an entry of it, can be. */
  texts(property: string): string[];
  /** Every linked text that `Ref` to it, or `Fn::GetAtt` with an attribute, can be. */
  reference(attribute?: string): string[];
}

/** An IAM role, user or group that the app defines, or to which it attaches something. */
export interface Principal extends Conditional {
  readonly kind: 'role' | 'user' | 'group';
  /** The path of the library's construct if exactly one gives it permissions, else its own. For an imported one it may be `role/NAME`. */
  readonly path: string;
  /** Absent for an imported one, whose trust, boundary and other policies are unknown. */
  readonly resource?: AppResource;
  /** The stack that defines it, or else the first that refers to it. */
  readonly stack: Stack;
  /** Absent when CloudFormation makes the name up. */
  readonly name?: string;
  /** IAM's path, such as `/`. Absent for an imported one. */
  readonly iamPath?: string;
  /** What a reference to its ARN is linked to. An imported one's IAM path is taken to be `/`. */
  readonly arn: string;
  readonly constructs: readonly LibraryConstruct[];
  /** Its permission policies. A user's include those of its groups. */
  readonly attachments: readonly Attachment[];
  /** The statements of those policies and of its boundary, each with the `onlyIf` of its attachment added, ready for `evaluate`. */
  readonly permissions: Permissions<LinkedStatement>;
  /** The same as `permissions.statements`. */
  readonly statements: readonly LinkedStatement[];
  /** Whether it may be allowed more than `statements` show. */
  readonly hasUnreadPolicies: boolean;
  /** Each boundary that it may have. One confines it only if its `onlyIf` is empty. */
  readonly boundaries: readonly Attachment[];
  readonly trust?: Policy;
  readonly groups: readonly Membership[];
  readonly members: readonly Membership[];
  /** The service accounts that its trust policy or an association admits. */
  readonly pods: readonly Pod[];
  /** The entries of `AppModel.access` that concern it. */
  readonly access: readonly Access[];
}

/** A policy on a principal. Its `onlyIf` leaves out what the principal's own says. */
export interface Attachment extends Conditional {
  readonly policy: Policy;
  readonly principal: Principal;
  /** The resource that makes the attachment: the policy's or the principal's. */
  readonly by: AppResource;
}

export interface Membership extends Conditional {
  readonly user: Principal;
  readonly group: Principal;
  readonly by: AppResource;
}

export interface Pod {
  readonly via: 'irsa' | 'pod-identity';
  /** The issuer without `https://` for IRSA, and the cluster's name for Pod Identity. Absent where any cluster will do. */
  readonly cluster?: string;
  readonly namespace: string;
  readonly serviceAccount: string;
}

/** A policy document. */
export interface Policy {
  readonly kind: 'inline' | 'managed' | 'trust' | 'resource';
  /** `aws` is an AWS managed policy, and `outside` one of the account that the app does not define. */
  readonly origin: 'app' | 'aws' | 'outside';
  /** The construct path of `resource`, or else the ARN. */
  readonly path: string;
  /** For a managed policy, what a reference to it is linked to. */
  readonly arn?: string;
  /** The resource in which it is written. Only the app's own have one. */
  readonly resource?: AppResource;
  /** For a resource policy, what it is on. */
  readonly targets: readonly string[];
  /** The document as the template has it. */
  readonly raw: unknown;
  /** The document as its own template spells it, with both branches of each `Fn::If`. */
  readonly written: PolicyDocument;
  /** The reason for each statement of `written` that is exactly as one of this library's constructs wrote it. */
  readonly rationales: ReadonlyMap<Statement, Rationale>;
  readonly statements: readonly LinkedStatement[];
  /** Whether it may hold more than `statements` show. */
  readonly isUnread: boolean;
  /** Who holds it directly, and whose boundary it is. */
  readonly attachments: readonly Attachment[];
  readonly boundaryOf: readonly Attachment[];
}

/** A statement with linked texts. Where a template chooses between entries, each choice is a statement with its own `onlyIf`. */
export interface LinkedStatement extends Statement {
  readonly onlyIf: readonly string[];
  readonly policy: Policy;
  /** The statement as its own template spells it, from which finding IDs are made. */
  readonly written: Statement;
  /** The construct that wrote it, and why. Both are absent unless the template has it exactly as that construct wrote it. */
  readonly construct?: LibraryConstruct;
  readonly rationale?: Rationale;
}

/** One of this library's constructs that gives AWS permissions. */
export interface LibraryConstruct extends Pick<PermissionsRecord, 'version'> {
  readonly path: string;
  /** Its class, such as `MachineApiRole`. */
  readonly type: string;
  readonly stack: Stack;
  /** The construct path of its role or user, or of the import that stands for an existing role. */
  readonly holderPath: string;
  /** The construct paths of its managed policies. */
  readonly policyPaths: readonly string[];
  /** The props that turn on a statement which it grants. */
  readonly props: readonly string[];
  /** What it would grant if more props were set, with `*` for what the prop would supply. Format 1 recorded no conditions. */
  readonly available: readonly AvailableStatement[];
}

export interface AvailableStatement extends Statement {
  readonly construct: LibraryConstruct;
  readonly rationale: Rationale;
}

export interface Acknowledgement {
  /** The ID without the CDK's `Annotation::` prefix. */
  readonly rule: string;
  readonly reason: string;
  /** The construct on which it was made. */
  readonly path: string;
}

/** Something that could grant access, and that the model does not hold. */
export interface Unread {
  readonly kind: 'policy' | 'statements' | 'value' | 'principal' | 'resource' | 'stack';
  /** The construct that brings it in. */
  readonly path: string;
  readonly stack: Stack;
  /** What it is, as a phrase: `the policy arn:…, which the app does not define`. */
  readonly what: string;
  /** Changes when what the app says about it does, such as a parameter's default or a Helm chart's values. */
  readonly fingerprint: string;
}
