import type { IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';

/** What every permission has. */
export interface PermissionOptions {
  /** Why the controller needs it, as a sentence. `report`, `diff` and `explain` show it. */
  readonly reason: string;

  /**
   * What it allows beyond that need, as a sentence for the reviewer. It silences no check.
   *
   * @default - no stated risk
   */
  readonly risk?: string;
}

/** Options of `Permission.readInRegion()`. */
export interface ReadInRegionOptions extends PermissionOptions {
  /** The exact List and Read actions, such as `ec2:DescribeInstances`. */
  readonly actions: string[];
}

/** Options of `Permission.createTagged()` and `Permission.changeTagged()`. */
export interface TaggedOptions extends PermissionOptions {
  /** The exact actions, such as `ec2:CreateSnapshot`. */
  readonly actions: string[];

  /** The types of the tagged resources, as AWS's Service Authorization Reference names them: `snapshot`, `autoScalingGroup`. */
  readonly resourceTypes: string[];

  /** The key of the tag, such as `kubernetes.io/cluster/alpha`. */
  readonly tagKey: string;

  /**
   * The exact values of which the tag must have one.
   *
   * @default - any value, which suits only a key that itself names the owner
   */
  readonly tagValues?: string[];
}

/** Options of `Permission.passRoles()`. */
export interface PassRolesOptions extends PermissionOptions {
  /** The only roles that it can pass. */
  readonly roles: IRoleRef[];

  /** The services that may receive them, such as `ec2.amazonaws.com`. */
  readonly services: string[];
}

/** Options of `Permission.useKeys()`. */
export interface UseKeysOptions extends PermissionOptions {
  /** The customer keys. */
  readonly keys: IKeyRef[];

  /** The services that use the keys for the controller, as `kms:ViaService` starts: `s3`, `ec2`, `secretsmanager`. */
  readonly services: string[];

  /** The exact KMS actions that those services call, such as `kms:Decrypt`. */
  readonly actions: string[];
}

/** Options of `Permission.statement()`. */
export interface StatementOptions extends PermissionOptions {
  /** The actions. A pattern such as `s3:Get*` is accepted, and left to the checks. */
  readonly actions: string[];

  /** The ARNs, or `*`. */
  readonly resources: string[];

  /**
   * IAM's `Condition` element: by operator, then by key, the values of which one must match.
   *
   * @default - none
   */
  readonly conditions?: Record<string, Record<string, string[]>>;
}
