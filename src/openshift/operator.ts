import { Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { warnOfPlainName } from './infrastructure-id';
import { IOperatorRole, IOperatorUser } from './interfaces';
import { accessKeyCommand, secretFileName, SecretRef, webIdentityManifest } from './secrets';
import { ComponentDefinition } from '../identity/component';
import { ComponentUser } from '../identity/component-user';
import { Identity } from '../identity/identity';
import { RoleOptions, UserOptions } from '../identity/options';
import { ServiceAccountRole } from '../identity/service-account-role';
import { Context } from '../permissions/context';
import { PermissionSet } from '../permissions/permission-set';

/** The audience of the tokens that OpenShift mounts into its operators' pods. */
export const AUDIENCE = 'openshift';

/**
 * Our answer to one of a release's CredentialsRequests.
 *
 * @internal
 */
export interface Operator {
  /** The Secret that the operator reads. Its service accounts are in the same namespace. */
  readonly secret: SecretRef;
  readonly serviceAccountNames: readonly string[];
  /** Actions that the request asks for and that we may not grant under any prop, each with the reason. */
  readonly leftOut: Readonly<Record<string, string>>;
  /** Actions that a policy outside the permission set grants. */
  readonly grantedAsWritten?: readonly string[];
  /** Where its pods have their token, if not in the usual place. */
  readonly tokenFile?: string;
}

/** @internal */
export interface OperatorDefinition<Options> extends Operator {
  readonly permissions: (context: Context, options: Options) => PermissionSet;
}

/** @internal */
export interface OperatorBinding<Props> {
  /** The name of the public class. */
  readonly construct: string;
  readonly operator: Operator;
  readonly props: Props;
  readonly component: ComponentDefinition;
}

/** What a role or a user needs in order to stand for an operator with these props. */
export function bind<Props extends object>(construct: string, operator: OperatorDefinition<NoInfer<Props>>, props: Props): OperatorBinding<Props> {
  const { infrastructureId } = props as { readonly infrastructureId?: string };
  return {
    construct,
    operator,
    props,
    component: (context) => ({
      permissions: warnOfPlainName(operator.permissions(context, props), infrastructureId),
      workload: { namespace: operator.secret.namespace, serviceAccountNames: operator.serviceAccountNames, audiences: [AUDIENCE] },
    }),
  };
}

/**
 * The base of every operator's role.
 *
 * @internal
 */
export abstract class OperatorRole extends ServiceAccountRole implements IOperatorRole {
  /** The name that ccoctl gives the operator's Secret in the installer's `manifests` folder. */
  public readonly secretFileName: string;

  /**
   * The Secret that makes the operator assume this role, as one line of JSON, which is also YAML.
   *
   * It holds nothing secret. The role's ARN is known only after deployment, so put it in a `CfnOutput`.
   */
  public readonly secretManifest: string;

  /** @internal */
  public readonly _operator: Operator;

  protected constructor(scope: Construct, id: string, binding: OperatorBinding<RoleOptions & { readonly identity: Identity }>) {
    const { construct, operator, props, component } = binding;
    super(scope, id, { construct, identity: props.identity, options: props, component });
    this._operator = operator;
    this.secretFileName = secretFileName(operator.secret);
    this.secretManifest = webIdentityManifest(operator.secret, this.role.roleArn, operator.tokenFile);
  }
}

/**
 * The base of every operator's user.
 *
 * @internal
 */
export abstract class OperatorUser extends ComponentUser implements IOperatorUser {
  /** The name that ccoctl gives the operator's Secret in the installer's `manifests` folder. */
  public readonly secretFileName: string;

  /**
   * A shell command that fetches the access key from Secrets Manager and prints the operator's Secret, if `accessKey` is set.
   *
   * The command holds nothing secret, so put it in a `CfnOutput`. It needs the AWS CLI and jq.
   */
  public readonly secretCommand?: string;

  /** @internal */
  public readonly _operator: Operator;

  protected constructor(scope: Construct, id: string, { construct, operator, props, component }: OperatorBinding<UserOptions>) {
    super(scope, id, { construct, options: props, component });
    this._operator = operator;
    this.secretFileName = secretFileName(operator.secret);
    this.secretCommand = this.accessKeySecret && accessKeyCommand(operator.secret, this.accessKeySecret.secretArn, Stack.of(this).region);
  }
}
