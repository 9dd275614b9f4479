import { Annotations } from 'aws-cdk-lib';
import { CfnInstanceProfile, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { ClusterApiControllerRole, ClusterApiControllerUser } from './controller/controller';
import { ClusterApiOptions } from './controller/options';
import { usesEks } from './controller/permissions';
import { ComponentRole } from '../identity/component-role';
import { Identity } from '../identity/identity';
import { PrincipalOptions, UserOptions } from '../identity/options';
import { ControllerManagerRole, NodeFeatures, WorkerInstanceRole } from '../kubernetes';
import { Format, FORMATS } from '../permissions/formats';
import { Inputs } from '../permissions/inputs';
import { warnOfUnknownProps } from '../private/unknown-props';

const LONGEST_PREFIX = FORMATS.iamName.longest - '-control-plane'.length;
const NAME_PREFIX: Format = {
  ...FORMATS.iamName,
  description: `the start of an IAM name: up to ${LONGEST_PREFIX} letters, digits and +=,.@_-`,
  longest: LONGEST_PREFIX,
};

/** Properties of `ClusterApiIam`. */
export interface ClusterApiIamProps extends ClusterApiOptions, PrincipalOptions {
  /**
   * Who may use the controller's role: the `workloadIdentity` of a `ClusterApiManagementRole`, or the controller's pods themselves.
   *
   * An existing role keeps its own name, path and boundary; the props for those then apply to the nodes and the user.
   */
  readonly identity: Identity;

  /**
   * Names the roles and instance profiles `PREFIX-controller`, `PREFIX-control-plane` and `PREFIX-worker`, and the user `PREFIX-bootstrap`.
   *
   * @default - CloudFormation generates the names
   */
  readonly namePrefix?: string;

  /**
   * What else the nodes may do, workers and control plane alike. Here `clusterApiBootstrap` is on unless you turn it off.
   *
   * @default - each node can fetch its bootstrap secret
   */
  readonly nodeFeatures?: NodeFeatures;

  /**
   * Creates a user with the controller's permissions, for the first kind cluster. Remove it after `clusterctl move`.
   *
   * @default - no user
   */
  readonly bootstrapUser?: UserOptions;
}

/**
 * Every identity that one Cluster API cluster needs, in place of `clusterawsadm bootstrap iam`.
 *
 * Each node can read and delete only this cluster's bootstrap secrets, and a worker cannot read the control plane's.
 */
export class ClusterApiIam extends Construct {
  /** The controller's role, which can pass the two node roles. */
  public readonly controller: ClusterApiControllerRole;

  /** The role of the control-plane nodes, on which the cloud controller manager runs. */
  public readonly controlPlane: ControllerManagerRole;

  /** The role of the workers. */
  public readonly worker: WorkerInstanceRole;

  /** The user for the first kind cluster, if `bootstrapUser` is set. */
  public readonly bootstrapUser?: ClusterApiControllerUser;

  /** The `iamInstanceProfile` of the control plane's `AWSMachineTemplate`. */
  public readonly controlPlaneInstanceProfileName: string;

  /** The `iamInstanceProfile` of the workers' `AWSMachineTemplate` or `AWSMachinePool`. */
  public readonly workerInstanceProfileName: string;

  constructor(scope: Construct, id: string, props: ClusterApiIamProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'ClusterApiIamProps', props);
    const { clusterName, vpc, volumeKeys, path, permissionsBoundary, nodeFeatures, bootstrapUser } = props;
    const inputs = new Inputs(this);
    const prefix = inputs.optionalText('namePrefix', props.namePrefix, NAME_PREFIX);
    const named = (suffix: string): string | undefined => prefix && `${prefix}-${suffix}`;

    const node = { ...nodeFeatures, clusterApiBootstrap: nodeFeatures?.clusterApiBootstrap ?? true, clusterName, path, permissionsBoundary };
    this.controlPlane = new ControllerManagerRole(this, 'ControlPlane', { ...node, vpc, volumeKeys, roleName: named('control-plane') });
    this.worker = new WorkerInstanceRole(this, 'Worker', { ...node, roleName: named('worker') });
    this.controlPlaneInstanceProfileName = nameProfileAfterRole(this.controlPlane, named('control-plane'));
    this.workerInstanceProfileName = nameProfileAfterRole(this.worker, named('worker'));

    const controller = { ...props, nodeRoles: [this.controlPlane.role, this.worker.role] };
    const creation = props.identity?._createsRole ? { roleName: named('controller') } : { path: undefined, permissionsBoundary: undefined };
    this.controller = new ClusterApiControllerRole(this, 'Controller', { ...controller, ...creation });
    this.bootstrapUser = bootstrapUser && new ClusterApiControllerUser(this, 'BootstrapUser', {
      ...controller,
      ...bootstrapUser,
      userName: bootstrapUser.userName ?? named('bootstrap'),
      path: bootstrapUser.path ?? path,
      permissionsBoundary: bootstrapUser.permissionsBoundary ?? permissionsBoundary,
    });
    if (usesEks(inputs, props)) {
      Annotations.of(this).addWarningV2(
        'cdk-k8s-least-privilege:workersCannotJoinEks',
        'EKS is on, but this construct\'s worker role is for kubeadm: on EKS its nodes cannot pull aws-node or give pods addresses, and never ' +
        'become Ready. Use a ClusterApiControllerRole with node roles of your own, or add the policies of an EKS node to worker.role.',
      );
    }
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return [this.controller, this.controlPlane, this.bootstrapUser].flatMap((holder) => holder?.volumeKeyPolicyStatements ?? []);
  }
}

/** The controller takes a profile's name for its role's, in the bucket's policy and in EKS's aws-auth. */
function nameProfileAfterRole({ role, instanceProfile }: ComponentRole, givenName: string | undefined): string {
  (instanceProfile!.node.defaultChild as CfnInstanceProfile).instanceProfileName = givenName ?? role.roleName;
  return givenName ?? instanceProfile!.instanceProfileName;
}
