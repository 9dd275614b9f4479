import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import type { IGrantable, IInstanceProfile, IRole, IUser } from 'aws-cdk-lib/aws-iam';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { IConstruct } from 'constructs';

/** Any `…Role` construct of this library. */
export interface IComponentRole extends IConstruct, IGrantable {
  /** The role. What you add to it goes into a policy of its own, which the checks judge as yours. */
  readonly role: IRole;

  /** The instance profile, which only `Identity.ec2()` creates. */
  readonly instanceProfile?: IInstanceProfile;
}

/** Any `…User` construct of this library. */
export interface IComponentUser extends IConstruct, IGrantable {
  /** The user. What you add to it goes into a policy of its group, which the checks judge as yours. */
  readonly user: IUser;

  /** The secret that holds `aws_access_key_id` and `aws_secret_access_key`, if `accessKey` is set. */
  readonly accessKeySecret?: ISecret;
}

/** The role of a component that runs in pods. */
export interface IServiceAccountRole extends IComponentRole {
  /** The namespace that the role trusts, if its identity is IRSA or Pod Identity. */
  readonly namespace?: string;

  /** The service accounts that the role trusts. Empty unless its identity is IRSA or Pod Identity. */
  readonly serviceAccountNames: string[];

  /** Annotations for those service accounts. Only IRSA needs any. */
  readonly serviceAccountAnnotations: Record<string, string>;
}

/** The role of a component that has a Helm chart. */
export interface IHelmChartRole extends IServiceAccountRole {
  /** The chart's values for the service account, and those on which the role's scope depends. */
  readonly helmValues: Record<string, any>;
}

/** The role of a component that EKS offers as a managed add-on. */
export interface IManagedAddonRole extends IServiceAccountRole {
  /**
   * The props of a `CfnAddon` that runs with this role. Make the add-on depend on this construct, so that its pods start with credentials.
   *
   * @param cluster the cluster that gets the add-on
   */
  addonProps(cluster: IClusterRef): CfnAddonProps;
}
