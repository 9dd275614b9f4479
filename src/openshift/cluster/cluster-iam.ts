import { Annotations, CfnOutput } from 'aws-cdk-lib';
import { AccountRootPrincipal, IGrantable, IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { exceptionsFor, readDisabledOperators } from './disabled-operators';
import { installConfigLines } from './install-config';
import { OpenShiftOperatorRoles, OpenShiftOperators, OpenShiftOperatorUsers } from './operator-identities';
import { createOperators } from './operators';
import { OpenShiftClusterIamProps } from './props';
import { contextOf } from '../../identity/component';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { ControllerManagerRole } from '../../kubernetes/controller-manager/controller-manager';
import { WorkerInstanceRole } from '../../kubernetes/worker/worker';
import { Format, FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { quote } from '../../private/prop-error';
import { warnOfUnknownOptions, warnOfUnknownProps } from '../../private/unknown-props';
import { OpenShiftInstallerRole, OpenShiftInstallerUser } from '../installer/installer';
import { InstallerOptions } from '../installer/options';
import { OpenShiftReleaseCheck } from '../release/release-check';

/** The minor releases of OpenShift 4 that we support first, and whose installer first takes `iamProfile`. */
const OLDEST_MINOR = 14;
const FIRST_MINOR_WITH_PROFILES = 17;

/** Leaves room for the longest job, `-cloud-network-config`. */
const NAME_PREFIX: Format = { ...FORMATS.iamName, description: 'up to 43 letters, digits and +=,.@_-', longest: 43 };

type Installer = OpenShiftInstallerRole | OpenShiftInstallerUser;

/**
 * Every IAM identity of one OpenShift cluster, in place of ccoctl. It deploys in two steps.
 *
 * 1. Without `infrastructureId`: the node roles, their profiles and the installer, which can only read and assume
 *    `privateZoneRole`. Put `installConfig` into `install-config.yaml`, and run `openshift-install create manifests`.
 * 2. With the ID from those manifests: everything else, confined to that cluster. Nothing from step one is replaced.
 *
 * The stack's outputs hold `installConfig`, and each operator's Secret or the command that prints it.
 */
export class OpenShiftClusterIam extends Construct {
  /** The role of the control-plane and bootstrap machines. */
  public readonly controlPlaneRole: IRole;

  /** The name of the instance profile of `controlPlaneRole`. */
  public readonly controlPlaneInstanceProfileName: string;

  /** The role of the workers. */
  public readonly workerRole: IRole;

  /** The name of the instance profile of `workerRole`. */
  public readonly workerInstanceProfileName: string;

  /** The installer's role or user. */
  public readonly installer: IGrantable;

  /** `installer`, if it is a role. */
  public readonly installerRole?: OpenShiftInstallerRole;

  /** `installer`, if it is a user. */
  public readonly installerUser?: OpenShiftInstallerUser;

  /** The operators' roles or users, which exist from step two. */
  public readonly operators?: OpenShiftOperators;

  /** `operators`, if they are roles. */
  public readonly operatorRoles?: OpenShiftOperatorRoles;

  /** `operators`, if they are users. */
  public readonly operatorUsers?: OpenShiftOperatorUsers;

  /** The lines that `install-config.yaml` needs, as YAML. */
  public readonly installConfig: string;

  constructor(scope: Construct, id: string, props: OpenShiftClusterIamProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'OpenShiftClusterIamProps', props);
    warnOfUnknownOptions(this, 'AccessKeyOptions', props.credentials?._accessKey);
    const { env, inputs } = contextOf(this);
    if (!props.credentials?._webIdentity && !props.credentials?._accessKey) {
      inputs.fail('credentials', `is ${quote(props.credentials)}`, 'Give OperatorCredentials.fromOidcProvider(provider), .fromIssuerUrl(url) or .accessKeys({ serial: 1 }).');
    }
    const infrastructureId = inputs.optionalText('infrastructureId', props.infrastructureId, FORMATS.clusterName);
    const takesProfiles = installerTakesProfiles(inputs, props.installerVersion);
    const principal = principalOptions(inputs, props);
    const disabled = readDisabledOperators(inputs, props);

    const worker = new WorkerInstanceRole(this, 'Worker', { ...props.worker, ...principal('Worker') });
    const controlPlaneOptions = { ...props.controlPlane, ...principal('ControlPlane') };
    // The two constructs name their children alike, so step two keeps the role and the profile, and only changes the policies.
    const controlPlane = infrastructureId === undefined
      ? new WorkerInstanceRole(this, 'ControlPlane', controlPlaneOptions)
      : new ControllerManagerRole(this, 'ControlPlane', {
        ...controlPlaneOptions,
        clusterName: infrastructureId,
        vpc: props.vpc,
        // Every node is a load balancer's target, and the controller manager opens a node's only group even if it has no tag.
        securityGroups: props.machineApi?.securityGroups,
        // The EBS CSI driver has an identity of its own.
        volumeProvisioning: false,
        volumeAttachment: false,
      });
    this.workerRole = worker.role;
    this.workerInstanceProfileName = worker.instanceProfile!.instanceProfileName;
    this.controlPlaneRole = controlPlane.role;
    this.controlPlaneInstanceProfileName = controlPlane.instanceProfile!.instanceProfileName;
    const nodeRoles = [this.controlPlaneRole, this.workerRole];

    const installer = this.createInstaller(inputs, props, {
      ...principal('Installer'),
      infrastructureId,
      nodeRoles,
      instanceProfiles: takesProfiles ? [controlPlane.instanceProfile!, worker.instanceProfile!] : undefined,
      // Making manifests only reads, and until then nothing could confine a write to this cluster.
      ...infrastructureId === undefined ? { create: false, destroy: false } : {},
    });
    this.installer = installer;
    this.installerRole = 'role' in installer ? installer : undefined;
    this.installerUser = 'user' in installer ? installer : undefined;

    this.installConfig = installConfigLines({
      nodeKey: takesProfiles ? 'iamProfile' : 'iamRole',
      controlPlane: takesProfiles ? this.controlPlaneInstanceProfileName : this.controlPlaneRole.roleName,
      worker: takesProfiles ? this.workerInstanceProfileName : this.workerRole.roleName,
      region: env.region,
      hostedZone: props.privateZone?.hostedZoneRef.hostedZoneId,
      hostedZoneRole: props.privateZoneRole?.roleRef.roleArn,
    });
    new CfnOutput(this, 'InstallConfig', { description: 'install-config.yaml', value: this.installConfig });

    if (infrastructureId === undefined) {
      Annotations.of(this).addInfoV2(
        'cdk-k8s-least-privilege:openShiftStepOne',
        'Step one of two. Deploy, run openshift-install create manifests, then set infrastructureId and deploy again before you create the cluster.',
      );
      return;
    }
    const launchable = [...nodeRoles, ...props.additionalNodeRoles ?? []];
    const operators = createOperators(this, props, { infrastructureId, nodeRoles: launchable, principal, disabled });
    this.operators = operators.grantees;
    this.operatorRoles = operators.roles;
    this.operatorUsers = operators.users;
    if (props.releaseCheck !== undefined) {
      new OpenShiftReleaseCheck(this, 'ReleaseCheck', {
        ...props.releaseCheck,
        exceptions: [...props.releaseCheck.exceptions ?? [], ...exceptionsFor(disabled)],
      });
    }
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key: for the installer, the machine API and the EBS CSI driver. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    const operators = this.operatorRoles ?? this.operatorUsers;
    const holders = [this.installerRole, this.installerUser, operators?.machineApi, operators?.ebsCsi];
    return holders.flatMap((holder) => holder?.volumeKeyPolicyStatements ?? []);
  }

  private createInstaller(inputs: Inputs, props: OpenShiftClusterIamProps, wired: Partial<InstallerOptions> & RoleOptions & UserOptions): Installer {
    const { clusterDomain, vpc, privateZone, privateZoneRole } = props;
    const { identity, accessKey, volumeKeys = props.volumeKeys, ...features } = props.installer ?? {};
    const dedicatedHosts = features.dedicatedHosts ?? props.machineApi?.dedicatedHosts;
    const options = { ...features, clusterDomain, vpc, privateZone, privateZoneRole, volumeKeys, dedicatedHosts, ...wired };
    if (accessKey === undefined) {
      const installer = new OpenShiftInstallerRole(this, 'Installer', { ...options, identity: identity ?? Identity.assumedBy(new AccountRootPrincipal()) });
      new CfnOutput(this, 'InstallerRoleArn', { description: 'The installer\'s role', value: installer.role.roleArn });
      return installer;
    }
    if (identity !== undefined) {
      inputs.fail('installer', 'has both identity and accessKey', 'Give identity for a role, or accessKey for a user.');
    }
    const installer = new OpenShiftInstallerUser(this, 'Installer', { ...options, accessKey });
    new CfnOutput(this, 'InstallerSecretArn', { description: 'The installer\'s access key', value: installer.accessKeySecret!.secretArn });
    return installer;
  }
}

function principalOptions(inputs: Inputs, props: OpenShiftClusterIamProps): (id: string) => RoleOptions & UserOptions {
  const { namePrefix, path, permissionsBoundary } = props;
  const prefix = inputs.optionalText('namePrefix', namePrefix, NAME_PREFIX);
  return (id) => {
    const name = prefix && prefix + id.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return { roleName: name, userName: name, path, permissionsBoundary };
  };
}

function installerTakesProfiles(inputs: Inputs, version: string | undefined): boolean {
  if (version === undefined) {
    return true;
  }
  const [major, minor] = (typeof version === 'string' && /^v?(\d+)\.(\d+)(\.\d+(-[\w.-]+)?)?$/.exec(version) || []).slice(1, 3).map(Number);
  if (!(major > 4 || (major === 4 && minor >= OLDEST_MINOR))) {
    inputs.fail('installerVersion', `is ${quote(version)}`, `Give a release from 4.${OLDEST_MINOR} on, as text such as "4.20" or "4.20.3".`);
  }
  return major > 4 || minor >= FIRST_MINOR_WITH_PROFILES;
}
