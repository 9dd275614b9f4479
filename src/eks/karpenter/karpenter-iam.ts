import { Annotations, aws_eks } from 'aws-cdk-lib';
import type { ISubnetRef } from 'aws-cdk-lib/aws-ec2';
import type { IRoleRef, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { zonalShiftSettings } from './chart-settings';
import { clusterNameOf } from './cluster-name';
import { Installation, starterNodeClass, usesAmiParameters } from './installation';
import { KarpenterInterruptionQueue } from './interruption-queue';
import { KarpenterNodeRole } from './karpenter-node-role';
import { KarpenterRole } from './karpenter-role';
import { KarpenterFeatures } from './options';
import { Releases } from './releases';
import { Identity } from '../../identity/identity';
import { PrincipalOptions } from '../../identity/options';
import { FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { warnOfUnknownProps } from '../../private/unknown-props';

/** Properties of `KarpenterIam`. */
export interface KarpenterIamProps extends KarpenterFeatures, PrincipalOptions {
  /** The cluster: one from `aws-eks` or `aws-eks-v2`, or an imported one. */
  readonly cluster: aws_eks.IClusterRef;

  /**
   * The name that you gave `cluster`, as a literal, which keeps the policies visible to `cdk diff`.
   *
   * @default - the name of `cluster`, which for one of this app is known only at deploy time
   */
  readonly clusterName?: string;

  /** Who may use the controller's role, such as `Identity.podIdentity(cluster)` or `Identity.irsa(provider)`. */
  readonly identity: Identity;

  /**
   * The name of the controller's role. For a named node role, create a `KarpenterNodeRole`.
   *
   * @default - CloudFormation generates one
   */
  readonly controllerRoleName?: string;

  /**
   * The roles of the nodes, such as those of your own `KarpenterNodeRole`s. The starter node class names the first.
   *
   * @default - a new `KarpenterNodeRole`
   */
  readonly nodeRoles?: IRoleRef[];

  /**
   * Whether the new node role gets an instance profile, so that Karpenter needs no right to make any.
   *
   * @default - only while the role serves a release before 0.32, which cannot make its own
   */
  readonly createInstanceProfile?: boolean;

  /**
   * The subnets of the starter node class. List those that another account shares, because their tags are not shared.
   *
   * @default - the subnets whose `karpenter.sh/discovery` tag holds the cluster's name
   */
  readonly subnets?: ISubnetRef[];
}

/**
 * All that Karpenter needs from AWS: the controller's role, a node role and the interruption queue.
 *
 * It installs nothing in the cluster. It yields the chart's values and a node class that agree with the policies.
 */
export class KarpenterIam extends Construct {
  /** The controller's role. */
  public readonly controller: KarpenterRole;

  /** The new node role, unless `nodeRoles` was given. */
  public readonly nodes?: KarpenterNodeRole;

  /** The new queue, unless `interruptionQueue` was given. */
  public readonly interruptions?: KarpenterInterruptionQueue;

  /** The namespace to install the chart in, if the identity trusts a service account. */
  public readonly namespace?: string;

  /** The service accounts that the controller's role trusts. Empty unless its identity is IRSA or Pod Identity. */
  public readonly serviceAccountNames: string[];

  /** Annotations for the controller's service account. Only IRSA needs one, and `helmValues` includes it. */
  public readonly serviceAccountAnnotations: Record<string, string>;

  /** Values for the `karpenter` chart of `version`. During an upgrade they also fit the chart of `upgradingFrom`. */
  public readonly helmValues: Record<string, any>;

  private readonly installation: Installation;

  constructor(scope: Construct, id: string, props: KarpenterIamProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'KarpenterIamProps', props);
    const inputs = new Inputs(this);
    const releases = new Releases(inputs, props);
    const clusterName = clusterNameOf(inputs, props.cluster, props.clusterName);
    const createProfile = inputs.flag('createInstanceProfile', props.createInstanceProfile);
    checkProps(inputs, props, releases);

    let { nodeRoles, instanceProfiles, interruptionQueue } = props;
    if (nodeRoles === undefined) {
      const { cluster, vpc, path, permissionsBoundary } = props;
      const createInstanceProfile = createProfile || releases.before('0.32');
      this.nodes = new KarpenterNodeRole(this, 'Nodes', { cluster, clusterName, vpc, createInstanceProfile, path, permissionsBoundary });
      nodeRoles = [this.nodes.role];
      // A profile that only the old release needs goes with upgradingFrom, so the new release must not come to depend on it.
      instanceProfiles = createProfile || !releases.from('0.32') ? [this.nodes.instanceProfile!] : undefined;
    }
    if (interruptionQueue === undefined) {
      this.interruptions = new KarpenterInterruptionQueue(this, 'Interruptions', { version: props.version });
      interruptionQueue = this.interruptions.queue;
    }
    const roleName = inputs.optionalText('controllerRoleName', props.controllerRoleName, FORMATS.iamName);
    this.controller = new KarpenterRole(this, 'Controller', { ...props, roleName, clusterName, nodeRoles, instanceProfiles, interruptionQueue });

    const running = new Releases(inputs, { version: props.upgradingFrom ?? props.version });
    const oldProfile = running.before('0.32') ? this.nodes?.instanceProfile : undefined;
    this.installation = {
      releases: running,
      options: props,
      clusterName,
      nodeRole: nodeRoles[0],
      instanceProfile: instanceProfiles?.[0] ?? oldProfile,
      subnetIds: inputs.subnetIds(props.subnets),
    };
    this.namespace = this.controller.namespace;
    this.serviceAccountNames = this.controller.serviceAccountNames;
    this.serviceAccountAnnotations = this.controller.serviceAccountAnnotations;
    const { settings, ...values } = this.controller.helmValues;
    const zonalShift = props.zonalShift && releases.from('1.12') ? zonalShiftSettings(this, props.cluster) : {};
    // Provisioners that name no profile rely on this one for as long as they exist.
    const provisioners = oldProfile && { aws: { ...settings.aws, defaultInstanceProfile: oldProfile.instanceProfileName } };
    this.helmValues = { ...values, settings: { ...settings, ...provisioners, ...zonalShift } };
  }

  /**
   * A manifest to start from: an `EC2NodeClass` called `default`, or before Karpenter 0.32 an `AWSNodeTemplate`.
   *
   * While `upgradingFrom` is set it stays that release's manifest, because the new CRDs arrive only with the new chart.
   */
  public starterNodeClass(): Record<string, any> {
    const { amiOwners } = this.installation.options;
    if (amiOwners && !amiOwners.includes('amazon') && !usesAmiParameters(this.installation)) {
      Annotations.of(this).addWarningV2(
        'cdk-k8s-least-privilege:starterImagesRefused',
        'The starter node class selects Amazon\'s images, but amiOwners does not list amazon. Select your own images in it, or set amiParameters.',
      );
    }
    return starterNodeClass(this.installation);
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return this.controller.volumeKeyPolicyStatements;
  }
}

function checkProps(inputs: Inputs, props: KarpenterIamProps, releases: Releases): void {
  if (props.nodeRoles === undefined && props.instanceProfiles !== undefined) {
    inputs.fail('nodeRoles', 'is missing, although instanceProfiles is given', 'List the roles of those profiles.');
  }
  if (props.nodeRoles !== undefined && props.createInstanceProfile) {
    inputs.fail('createInstanceProfile', 'is true, but with nodeRoles no node role is created', 'List the profiles of your roles in instanceProfiles.');
  }
  if (props.createInstanceProfile === false && props.nodeRoles === undefined && releases.before('0.32')) {
    inputs.fail('createInstanceProfile', 'is false, but Karpenter makes no instance profile before 0.32', 'Remove it.');
  }
  if (props.nodeRoles !== undefined && props.instanceProfiles === undefined && !releases.from('0.32')) {
    inputs.fail('instanceProfiles', `is missing, and Karpenter ${props.version} makes none`, 'List the profiles of nodeRoles.');
  }
  if (props.clusterEndpoint === undefined && !releases.from('0.25')) {
    inputs.fail('clusterEndpoint', `is missing, and Karpenter ${props.version} cannot look it up`, 'Give cluster.clusterEndpoint.');
  }
}
