import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import {
  ArnPrincipal, IInstanceProfile, InstanceProfile, IOIDCProviderRef, IPrincipal, IRole, Role, ServicePrincipal, WebIdentityPrincipal,
} from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { associatePods, warnOfDoubleAssociations } from './associations';
import { contextOf, Workload } from './component';
import { DeployTimeKeys } from './deploy-time-keys';
import { clusterOfProvider } from './eks-cluster';
import { checkExistingRole } from './existing-role';
import { IrsaOptions, RoleOptions, ServiceAccountOptions } from './options';
import { issuerOf, podIdentityConditions, resolveWorkload, webIdentityConditions } from './service-accounts';
import { FORMATS } from '../permissions/formats';
import { Inputs } from '../permissions/inputs';
import { placeOfArn } from '../permissions/place';
import { quote } from '../private/prop-error';
import { warnOfUnknownOptions } from '../private/unknown-props';

/** @internal */
export interface Binding {
  readonly scope: Construct;
  readonly inputs: Inputs;
  readonly options: RoleOptions;
  readonly workload?: Workload;
}

/** @internal */
export interface BoundIdentity {
  readonly role: IRole;
  readonly instanceProfile?: IInstanceProfile;
  /** The service accounts that the role trusts, if it trusts any. */
  readonly workload?: Workload;
  /** Whether those service accounts need the role's ARN in an annotation or a Secret. */
  readonly webIdentity?: boolean;
  /** The OIDC issuer that the role trusts, without `https://`. */
  readonly issuer?: string;
  /** The cluster of that issuer, if the provider shows it. */
  readonly issuingCluster?: IClusterRef;
  readonly podIdentity?: PodIdentity;
}

/** @internal */
export interface PodIdentity {
  readonly cluster: IClusterRef;
  /** Whether the construct made the associations. */
  readonly associated: boolean;
}

/** Who may use a role: pods, instances, another principal, or whoever an existing role already trusts. */
export class Identity {
  /**
   * Pods that hold a token from the cluster's OIDC provider: IRSA on EKS, STS mode on OpenShift.
   *
   * The role trusts the exact service accounts and the audience.
   *
   * @param provider the IAM OIDC provider of the cluster's issuer
   * @param options other service accounts than the component's usual ones
   */
  public static irsa(provider: IOIDCProviderRef, options: IrsaOptions = {}): Identity {
    return new Identity((binding) => {
      const { inputs } = binding;
      const providerArn = inputs.resource('oidcProvider', provider, provider?.oidcProviderRef?.oidcProviderArn, FORMATS.oidcProviderArn);
      if (options.createAssociation !== undefined) {
        inputs.fail('createAssociation', 'is given, but IRSA has no association', 'Remove it. With IRSA, the annotation binds a service account to the role.');
      }
      warnOfUnknownOptions(binding.scope, 'IrsaOptions', options);
      const issuer = issuerOf(providerArn);
      if (issuer.includes('://')) {
        inputs.warn('issuerWithScheme', 'oidcProvider', `names the issuer ${quote(issuer)}`, 'No token would match. Leave https:// out of the ARN.');
      }
      const workload = resolveWorkload(inputs, binding.workload, options);
      const keys = new DeployTimeKeys(binding.scope);
      const role = createRole(binding, new WebIdentityPrincipal(providerArn, keys.mask(webIdentityConditions(providerArn, workload))));
      keys.unmask(role, 'AssumeRolePolicyDocument');
      return { role, workload, webIdentity: true, issuer, issuingCluster: clusterOfProvider(provider) };
    });
  }

  /**
   * Pods on EKS, through Pod Identity. The cluster needs the `eks-pod-identity-agent` add-on.
   *
   * The role trusts the exact cluster, namespace and service accounts, and by default each account gets its association.
   *
   * @param cluster a cluster from `aws-eks` or `aws-eks-v2`, or an imported one
   * @param options other service accounts than the component's usual ones, and whether to bind them now
   */
  public static podIdentity(cluster: IClusterRef, options: ServiceAccountOptions = {}): Identity {
    return new Identity((binding) => {
      const { scope, inputs } = binding;
      const clusterName = inputs.eksClusterName('identity (its cluster)', cluster);
      const workload = resolveWorkload(inputs, binding.workload, options);
      warnOfUnknownOptions(scope, 'ServiceAccountOptions', options);
      const associated = inputs.flag('createAssociation', options.createAssociation, true);
      // Made from the name, so that a cluster of another stack need export nothing more.
      const clusterArn = contextOf(scope).env.arn('eks', `cluster/${clusterName}`, cluster.env);
      const eks = new ServicePrincipal('pods.eks.amazonaws.com');
      const role = createRole(binding, eks.withConditions(podIdentityConditions(clusterName, clusterArn, workload)).withSessionTags());
      if (associated) {
        associatePods(scope, inputs, clusterName, workload, role);
      }
      warnOfDoubleAssociations(scope);
      return { role, workload, podIdentity: { cluster, associated } };
    });
  }

  /** EC2 instances, through an instance profile that the construct creates. */
  public static ec2(): Identity {
    return new Identity((binding) => {
      const role = createRole(binding, new ServicePrincipal('ec2.amazonaws.com'));
      const { roleName, path } = binding.options;
      return { role, instanceProfile: new InstanceProfile(binding.scope, 'InstanceProfile', { role, instanceProfileName: roleName, path }) };
    });
  }

  /**
   * Any IAM principal, such as the role of a management cluster or of a CI job.
   *
   * @param principal who may assume the role
   */
  public static assumedBy(principal: IPrincipal): Identity {
    return new Identity((binding) => {
      const { inputs } = binding;
      const prop = 'identity (the principal of Identity.assumedBy)';
      inputs.refuseRoleHolder(prop, inputs.required(prop, principal, 'an IAM principal'));
      const role = createRole(binding, principal);
      if (principal instanceof ArnPrincipal || 'roleArn' in principal) {
        inputs.warnIfForeign(prop, placeOfArn(principal.policyFragment.principalJson.AWS[0]), []);
      }
      return { role };
    });
  }

  /**
   * A role that already exists. The construct attaches its policies, and leaves the role's trust alone.
   *
   * @param role a mutable role in the stack's account
   */
  public static existingRole(role: IRole): Identity {
    return new Identity(({ scope, inputs, options }) => {
      checkExistingRole(scope, inputs, role, options);
      return { role };
    }, false);
  }

  /**
   * Whether a role's name, path and boundary can take effect.
   *
   * @internal
   */
  public readonly _createsRole: boolean;

  private constructor(private readonly binder: (binding: Binding) => BoundIdentity, createsRole: boolean = true) {
    this._createsRole = createsRole;
  }

  /** @internal */
  public _bind(binding: Binding): BoundIdentity {
    return this.binder(binding);
  }
}

function createRole({ scope, inputs, options }: Binding, assumedBy: IPrincipal): Role {
  return new Role(scope, 'Role', {
    assumedBy,
    roleName: inputs.optionalText('roleName', options.roleName, FORMATS.iamName),
    path: inputs.optionalText('path', options.path, FORMATS.iamPath),
    permissionsBoundary: inputs.permissionsBoundary(options.permissionsBoundary),
  });
}
