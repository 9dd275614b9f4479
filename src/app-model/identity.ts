import { Component } from './records';
import { Statement } from '../policy/document';
import { Rationale } from '../permissions/statement';

/** A statement that an identity holds. Its texts name deploy-time values by construct path: `<Prod/Key.Arn>`. */
export interface Grant extends Statement {
  /** The construct path of its policy. */
  readonly policy: string;
  /** The construct that wrote it, and why. Both are absent from what users add. */
  readonly component?: Component;
  readonly rationale?: Rationale;
}

export interface Acknowledgement {
  readonly rule: string;
  readonly reason: string;
  /** The construct on which it was made. */
  readonly path: string;
}

/** A role, a user with its groups, or a group that has no member in the assembly. */
export interface Identity {
  readonly kind: 'role' | 'user' | 'group';
  /** The path of the library's construct if exactly one gives it permissions, and otherwise its own. */
  readonly path: string;
  /** The texts by which a statement can refer to its ARN. */
  readonly arns: readonly string[];
  /** Absent when CloudFormation makes the name up. */
  readonly name?: string;
  /** What CloudFormation makes a name from. Absent for an identity that is defined outside the assembly. */
  readonly definedAs?: { readonly stackName: string; readonly logicalId: string };
  readonly account?: string;
  readonly components: readonly Component[];
  readonly trust: readonly Statement[];
  readonly grants: readonly Grant[];
  /** Attached policies, and groups, whose statements are not in the assembly. */
  readonly outsidePolicies: readonly string[];
  /** The permissions boundary, with its statements if the assembly defines it. */
  readonly boundary?: { readonly arn: string; readonly statements: readonly Statement[] };
  readonly acknowledgements: readonly Acknowledgement[];
}

/** Whether instances can hold the role. */
export function isInstanceRole({ trust }: Identity): boolean {
  return trust.some(({ effect, principals }) => effect === 'Allow' && principals.some(({ id }) => id.startsWith('ec2.')));
}

/** The service accounts that a trust statement admits, as `namespace/name`, through IRSA or Pod Identity. */
export function serviceAccountsOf({ conditions }: Statement): string[] {
  const valuesOf = (suffix: string): string[] => conditions
    .filter(({ key, operator }) => key.endsWith(suffix) && /^String(Equals|Like)$/.test(operator))
    .flatMap(({ values }) => values);
  return [
    ...valuesOf(':sub').flatMap((subject) => /^system:serviceaccount:(.+)$/.exec(subject)?.[1].replace(/:(?!:)/, '/') ?? []),
    ...valuesOf('/kubernetes-namespace').flatMap((namespace) => valuesOf('/kubernetes-service-account').map((name) => `${namespace}/${name}`)),
  ];
}

/** `Prod/Karpenter (KarpenterIrsaRole)` */
export function titleOf({ path, components }: Identity): string {
  return components.length > 0 ? `${path} (${components.map(({ construct }) => construct).join(', ')})` : path;
}
