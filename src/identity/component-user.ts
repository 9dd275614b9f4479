import {
  AddToPrincipalPolicyResult, Group, IManagedPolicy, IPrincipal, IUser, Policy, PolicyStatement, User, UserProps,
} from 'aws-cdk-lib/aws-iam';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { createAccessKey } from './access-key';
import { acknowledge } from './acknowledge';
import { ComponentDefinition, contextOf } from './component';
import { IComponentUser } from './interfaces';
import { UserOptions } from './options';
import { attachPermissions } from './policies';
import { warnOfGroupQuota } from './quotas';
import { FORMATS } from '../permissions/formats';
import { warnOfUnknownProps } from '../private/unknown-props';

/** @internal */
export interface ComponentUserDefinition {
  /** The name of the public class. */
  readonly construct: string;
  readonly options: UserOptions;
  readonly component: ComponentDefinition;
}

/**
 * The base of every `…User` construct: a user whose group holds one component's permissions.
 *
 * @internal
 */
export abstract class ComponentUser extends Construct implements IComponentUser {
  /** The user. What you add to it goes into a policy of its group, which the checks judge as yours. */
  public readonly user: IUser;

  /** The secret that holds `aws_access_key_id` and `aws_secret_access_key`, if `accessKey` is set. */
  public readonly accessKeySecret?: ISecret;

  /** The principal to grant permissions to. */
  public readonly grantPrincipal: IPrincipal;

  protected constructor(scope: Construct, id: string, { construct, options, component }: ComponentUserDefinition) {
    super(scope, id);
    warnOfUnknownProps(this, `${construct}Props`, options);
    const context = contextOf(this);
    const { inputs } = context;
    const { permissions } = component(context);
    const path = inputs.optionalText('path', options.path, FORMATS.iamPath);

    const group = new Group(this, 'Group', { path });
    acknowledge(group, ['Tfsec-aws-iam-enforce-group-mfa'], 'The only member is a program, with no password, that cannot present an MFA code.');
    this.user = new GroupMember(this, 'User', group, {
      userName: inputs.optionalText('userName', options.userName, FORMATS.iamName),
      path,
      permissionsBoundary: inputs.permissionsBoundary(options.permissionsBoundary),
    });
    this.grantPrincipal = this.user;
    this.accessKeySecret = options.accessKey && createAccessKey(this, inputs, this.user, options.accessKey);
    attachPermissions(this, context, permissions, { construct, holder: { kind: 'user', path: this.user.node.path }, groups: [group], path });
    warnOfGroupQuota(this, context, group);
  }
}

/** A user that hands every policy on to its group, so that later grants also keep to "no policies on users". */
class GroupMember extends User {
  constructor(scope: Construct, id: string, private readonly group: Group, props: UserProps) {
    super(scope, id, { ...props, groups: [group] });
  }

  public override addToPrincipalPolicy(statement: PolicyStatement): AddToPrincipalPolicyResult {
    return this.group.addToPrincipalPolicy(statement);
  }

  public override attachInlinePolicy(policy: Policy): void {
    this.group.attachInlinePolicy(policy);
  }

  public override addManagedPolicy(policy: IManagedPolicy): void {
    this.group.addManagedPolicy(policy);
  }
}
