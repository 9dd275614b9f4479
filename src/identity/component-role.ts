import { IInstanceProfile, IPrincipal, IRole } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { ComponentDefinition, contextOf } from './component';
import { BoundIdentity, Identity } from './identity';
import { IComponentRole } from './interfaces';
import { RoleOptions } from './options';
import { attachPermissions } from './policies';
import { warnOfRoleQuotas } from './quotas';
import { warnOfWrongCluster } from './wrong-cluster';
import { quote } from '../private/prop-error';
import { warnOfUnknownProps } from '../private/unknown-props';

/** @internal */
export interface ComponentRoleDefinition {
  /** The name of the public class. */
  readonly construct: string;
  readonly identity: Identity;
  readonly options: RoleOptions;
  readonly component: ComponentDefinition;
}

/**
 * The base of every `…Role` construct: a role that holds one component's permissions.
 *
 * @internal
 */
export abstract class ComponentRole extends Construct implements IComponentRole {
  /** The role. What you add to it goes into a policy of its own, which the checks judge as yours. */
  public readonly role: IRole;

  /** The instance profile, which only `Identity.ec2()` creates. */
  public readonly instanceProfile?: IInstanceProfile;

  /** The principal to grant permissions to. */
  public readonly grantPrincipal: IPrincipal;

  /** @internal */
  protected readonly _identity: BoundIdentity;

  protected constructor(scope: Construct, id: string, { construct, identity, options, component }: ComponentRoleDefinition) {
    super(scope, id);
    warnOfUnknownProps(this, `${construct}Props`, options);
    const context = contextOf(this);
    const { inputs } = context;
    const { permissions, workload } = component(context);
    if (typeof identity?._bind !== 'function') {
      inputs.fail('identity', `is ${quote(identity)}`, 'Give an Identity, such as Identity.irsa(provider).');
    }

    this._identity = identity._bind({ scope: this, inputs, options, workload });
    this.role = this._identity.role;
    this.instanceProfile = this._identity.instanceProfile;
    this.grantPrincipal = this.role.grantPrincipal;
    attachPermissions(this, context, permissions, {
      construct,
      holder: { kind: 'role', path: this.role.node.path },
      roles: [this.role],
      path: options.path,
    });
    warnOfRoleQuotas(this, context, this.role);
    if (!workload?.managesOtherClusters) {
      warnOfWrongCluster(inputs, this._identity);
    }
  }
}
