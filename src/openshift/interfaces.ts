import type { IComponentUser, IServiceAccountRole } from '../identity/interfaces';

/** The role of any of OpenShift's operators. */
export interface IOperatorRole extends IServiceAccountRole {
  /** The name that ccoctl gives the operator's Secret in the installer's `manifests` folder. */
  readonly secretFileName: string;

  /** The Secret that makes the operator assume this role, as one line of JSON. It holds nothing secret. */
  readonly secretManifest: string;
}

/** The user of any of OpenShift's operators. */
export interface IOperatorUser extends IComponentUser {
  /** The name that ccoctl gives the operator's Secret in the installer's `manifests` folder. */
  readonly secretFileName: string;

  /** A shell command that fetches the access key and prints the operator's Secret, if `accessKey` is set. It holds nothing secret. */
  readonly secretCommand?: string;
}
