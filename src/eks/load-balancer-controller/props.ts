import type { IUserPoolRef } from 'aws-cdk-lib/aws-cognito';
import type { ISecurityGroupRef, IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { ITargetGroupRef } from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Identity } from '../../identity/identity';
import { RoleOptions } from '../../identity/options';

/** Properties of `LoadBalancerControllerRole`. */
export interface LoadBalancerControllerRoleProps extends RoleOptions {
  /** The name of the cluster, which the controller writes into the `elbv2.k8s.aws/cluster` tag of all that it makes. */
  readonly clusterName: string;

  /**
   * The cluster's VPC, and so the only one in which load balancers get security groups.
   *
   * @default - any VPC in the region
   */
  readonly vpc?: IVPCRef;

  /**
   * Target groups made elsewhere, which a `TargetGroupBinding` may fill.
   *
   * @default - only the controller's own
   */
  readonly targetGroups?: ITargetGroupRef[];

  /**
   * Security groups of nodes or pods that lack the `kubernetes.io/cluster/NAME` tag, and that it may open to load balancers.
   *
   * @default - only its own groups and those with that tag
   */
  readonly securityGroups?: ISecurityGroupRef[];

  /**
   * The ARNs of the WAFv2 web ACLs that an Ingress or a Gateway may name.
   *
   * @default - only those of `webAclNamePrefixes`
   */
  readonly webAclArns?: string[];

  /**
   * The starts of the names of WAFv2 web ACLs that an Ingress or a Gateway may name, such as `shop-`. A whole name will do too.
   *
   * @default - only those of `webAclArns`
   */
  readonly webAclNamePrefixes?: string[];

  /**
   * Whether it may turn Shield Advanced protection on and off. An annotation of `false` on an unprotected load balancer needs no prop.
   *
   * @default false
   */
  readonly shield?: boolean;

  /**
   * The Cognito user pools that a listener may authenticate against. The controller can read their clients' secrets.
   *
   * @default - no access to Cognito
   */
  readonly userPools?: IUserPoolRef[];

  /** Who may use the role. Its usual service account is `aws-load-balancer-controller` in `kube-system`. */
  readonly identity: Identity;
}
