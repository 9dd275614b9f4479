import { RbacRule } from '../../app-model/access';
import { Acknowledgement, Principal, Unread } from '../../app-model/model';
import { WildcardKind } from '../../app-model/record';
import { Condition, Statement } from '../../policy/document';

/** What `report --json` prints, and what the other formats show. Members are only ever added. */
export interface Report {
  readonly version: 1;
  /** The stacks that it covers. */
  readonly stacks: StackReport[];
  /** Whether a filter left stacks out. */
  readonly filtered: boolean;
  readonly identities: IdentityReport[];
  readonly links: Link[];
  /** The open findings of both packs. */
  readonly findings: FindingReport[];
  readonly clusters: ClusterReport[];
  readonly providers: ProviderReport[];
  /** Resource policies, and managed policies that nobody in the app holds. */
  readonly otherPolicies: PolicyReport[];
  readonly unread: UnreadReport[];
}

/** Something in a stage. The App's own stacks have the stage `''`. */
export interface Staged {
  readonly stage: string;
  readonly account: string | null;
  readonly region: string | null;
}

export interface StackReport extends Staged {
  readonly path: string;
}

export interface IdentityReport extends Staged {
  readonly path: string;
  readonly kind: Principal['kind'];
  readonly name: string | null;
  readonly iamPath: string | null;
  /** Whether it is defined outside the assembly, which then shows neither its trust nor its other policies. */
  readonly imported: boolean;
  readonly onlyIf: readonly string[];
  readonly constructs: { readonly path: string; readonly type: string }[];
  /** The boundary that it has in every deployment. */
  readonly boundary: string | null;
  /** Each boundary that it may have. */
  readonly boundaries: AttachedReport[];
  readonly groups: string[];
  readonly trust: Statement[];
  /** Its keys, passwords and instance profiles, and the pods and resources that run as it. */
  readonly usedBy: { readonly kind: string; readonly name: string; readonly onlyIf: readonly string[] }[];
  /** The clusters that its pods run in, or that it joins as a node. */
  readonly clusters: string[];
  readonly statements: StatementReport[];
  /** The ARNs of `attached`, and its groups that the app does not define. */
  readonly outsidePolicies: string[];
  /** The managed policies that it holds and the app does not define. */
  readonly attached: AttachedReport[];
  readonly findings: FindingReport[];
  readonly acknowledgements: Acknowledgement[];
  readonly risks: { readonly risk: string; readonly actions: string[] }[];
}

export interface AttachedReport {
  readonly arn: string;
  /** Whether its statements are known, and so count in the findings. */
  readonly read: boolean;
  readonly onlyIf: readonly string[];
}

export interface StatementReport {
  readonly policy: string;
  readonly addedBy: 'library' | 'user';
  readonly effect: Statement['effect'];
  readonly actions: string[];
  readonly notActions: string[];
  readonly resources: string[];
  readonly notResources: string[];
  readonly conditions: Condition[];
  readonly hasUnknownConditions: boolean;
  readonly onlyIf: readonly string[];
  readonly reason: string | null;
  readonly prop: string | null;
  /** `unexplained` is a wildcard that is not the library's, and that AWS does not force. */
  readonly wildcard: WildcardKind | 'unexplained' | null;
  readonly risk: string | null;
}

/** `from` may assume or pass the role `to`. Each is the path of an identity in the report, or describes something outside it. */
export interface Link {
  readonly from: string;
  readonly verb: 'assume' | 'pass';
  readonly to: string;
}

export interface FindingReport extends Staged {
  /** What an acknowledgement names. */
  readonly id: string;
  readonly rule: string;
  readonly path: string;
  readonly message: string;
}

export interface ClusterReport extends Staged {
  /** Is `null` for the objects that a construct only writes out for `kubectl` or `oc`. */
  readonly name: string | null;
  readonly access: {
    readonly path: string;
    readonly via: string;
    readonly principal: string;
    readonly type: string;
    readonly groups: readonly string[];
    readonly policies: readonly { readonly arn: string; readonly namespaces: readonly string[] | null }[];
    readonly onlyIf: readonly string[];
  }[];
  readonly bindings: {
    readonly path: string;
    readonly name: string;
    readonly namespace: string | null;
    readonly subjects: readonly string[];
    readonly role: string;
    readonly rules: readonly RbacRule[] | null;
    readonly sccs: readonly string[];
    readonly onlyIf: readonly string[];
  }[];
  readonly risks: { readonly path: string; readonly id: string; readonly description: string; readonly amountsToClusterAdmin: boolean }[];
}

export interface ProviderReport extends Staged {
  readonly path: string;
  readonly protocol: string;
  readonly issuer: string;
  readonly audiences: readonly string[];
}

export interface PolicyReport extends Staged {
  readonly path: string;
  readonly kind: 'resource' | 'boundary' | 'unattached';
  readonly targets: readonly string[];
  readonly statements: Statement[];
}

export interface UnreadReport extends Staged, Pick<Unread, 'kind' | 'path' | 'what'> {
}
