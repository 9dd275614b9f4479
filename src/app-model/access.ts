import type { AppResource, Conditional, Principal } from './model';
import { RbacRiskRecord } from './record';
import { Stack } from '../template/stack';

/** A way to power other than a policy. */
export type Access = ClusterAccess | RbacBinding | PodIdentityAssociation | InstanceProfile | Credential | IdentityProvider | RoleUse;

interface Placed extends Conditional {
  /** The construct that defines it. */
  readonly path: string;
  readonly stack: Stack;
  /** Absent only for a binding that no stack applies. */
  readonly resource?: AppResource;
}

interface OfPrincipal extends Placed {
  /** The role or user, by its linked ARN. Where the template gives only a name, its IAM path is taken to be `/`. */
  readonly principalArn: string;
  /** Absent if the app neither defines it nor attaches anything to it. */
  readonly principal?: Principal;
}

/** An IAM principal's way into an EKS cluster. */
export interface ClusterAccess extends OfPrincipal {
  readonly kind: 'cluster-access';
  readonly via: 'access entry' | 'aws-auth' | 'cluster creator';
  readonly cluster: string;
  /** The entry's type, such as `STANDARD` or `EC2_LINUX`. */
  readonly type: string;
  readonly username?: string;
  readonly groups: readonly string[];
  /** EKS access policies. One without `namespaces` holds in the whole cluster. */
  readonly policies: readonly { readonly arn: string; readonly namespaces?: readonly string[] }[];
}

/** A RoleBinding or a ClusterRoleBinding. */
export interface RbacBinding extends Placed {
  readonly kind: 'rbac-binding';
  /** Absent where the objects are only written out for `kubectl` or `oc`. */
  readonly cluster?: string;
  /** The class of this library's construct that wrote it. */
  readonly construct?: string;
  readonly name: string;
  /** Absent for a ClusterRoleBinding. */
  readonly namespace?: string;
  /** Each as `ServiceAccount namespace/name`, `User name` or `Group name`. */
  readonly subjects: readonly string[];
  /** Such as `ClusterRole system:openshift:scc:privileged`. */
  readonly role: string;
  /** Absent where the app does not define the role. */
  readonly rules?: readonly RbacRule[];
  /** The security context constraints that it lets the subjects use. */
  readonly sccs: readonly string[];
  /** Those of its construct's risks that hold where it does, and those that hold where the construct binds nothing. */
  readonly risks: readonly RbacRiskRecord[];
}

export interface RbacRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  /** Empty for every name. */
  readonly resourceNames: readonly string[];
  readonly nonResourceURLs: readonly string[];
  readonly verbs: readonly string[];
}

/** An association of its own, or one of an EKS add-on. */
export interface PodIdentityAssociation extends OfPrincipal {
  readonly kind: 'pod-identity';
  readonly cluster: string;
  /** For an add-on's association it is `add-on NAME`, since the add-on chooses the namespace. */
  readonly namespace: string;
  readonly serviceAccount: string;
  readonly targetRoleArn?: string;
  /** The text of the policy that confines its sessions. */
  readonly sessionPolicy?: string;
}

export interface InstanceProfile extends OfPrincipal {
  readonly kind: 'instance-profile';
  readonly arn: string;
}

/** An active access key, or a console password. */
export interface Credential extends OfPrincipal {
  readonly kind: 'access-key' | 'password';
}

export interface IdentityProvider extends Placed {
  readonly kind: 'identity-provider';
  readonly protocol: 'OIDC' | 'SAML';
  readonly arn: string;
  /** The issuer's URL, or a digest of the SAML metadata. */
  readonly issuer: string;
  readonly audiences: readonly string[];
  readonly thumbprints: readonly string[];
}

/** A function, a task, an instance or any other resource that acts as a role, directly or through an instance profile. */
export interface RoleUse extends OfPrincipal {
  readonly kind: 'role-use';
  readonly resource: AppResource;
  /** The dotted path of the property that names the role or the profile. */
  readonly property: string;
}
