import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { Subject } from './private/manifests';

/** Who holds a set of RBAC rules. */
export class RbacSubject {
  /** A service account, which is not created here. For Helm 2, this is Tiller's. */
  public static serviceAccount(namespace: string, name: string): RbacSubject {
    return new RbacSubject({ kind: 'ServiceAccount', namespace, name });
  }

  /** A user, by the name that the cluster's authenticator gives it. */
  public static user(name: string): RbacSubject {
    return new RbacSubject({ kind: 'User', name });
  }

  /** Every member of a group. */
  public static group(name: string): RbacSubject {
    return new RbacSubject({ kind: 'Group', name });
  }

  /**
   * An IAM role, which `applyTo` puts in a group through an EKS access entry with no access policy.
   *
   * A role has one access entry per cluster. If it already has one, add the group there and use `RbacSubject.group`.
   *
   * @param role the role that runs Helm
   * @param groupName a Kubernetes group that nobody else is in
   */
  public static iamRole(role: IRoleRef, groupName: string): RbacSubject {
    return new RbacSubject({ kind: 'Group', name: groupName }, role);
  }

  /** @internal */
  public readonly _subject: Subject;

  /** @internal */
  public readonly _iamRole?: IRoleRef;

  private constructor(subject: Subject, iamRole?: IRoleRef) {
    this._subject = subject;
    this._iamRole = iamRole;
  }
}
