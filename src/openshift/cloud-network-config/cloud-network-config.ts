import { Construct } from 'constructs';
import { CloudNetworkConfigOptions } from './options';
import { cloudNetworkConfigPermissions } from './permissions';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { because } from '../left-out';
import { bind, OperatorDefinition, OperatorRole, OperatorUser } from '../operator';

const CLOUD_NETWORK_CONFIG: OperatorDefinition<CloudNetworkConfigOptions> = {
  secret: { namespace: 'openshift-cloud-network-config-controller', name: 'cloud-credentials' },
  serviceAccountNames: ['cloud-network-config-controller'],
  permissions: cloudNetworkConfigPermissions,
  leftOut: because('The controller never makes this call.', ['ec2:DescribeInstanceStatus', 'ec2:DescribeNetworkInterfaces']),
};

/** Properties of `CloudNetworkConfigUser`. */
export interface CloudNetworkConfigUserProps extends CloudNetworkConfigOptions, UserOptions {}

/** Properties of `CloudNetworkConfigRole`. */
export interface CloudNetworkConfigRoleProps extends CloudNetworkConfigOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's cloud network config controller, which moves egress IP addresses between nodes. */
export class CloudNetworkConfigUser extends OperatorUser {
  constructor(scope: Construct, id: string, props: CloudNetworkConfigUserProps = {}) {
    super(scope, id, bind('CloudNetworkConfigUser', CLOUD_NETWORK_CONFIG, props));
  }
}

/** The IAM role of OpenShift's cloud network config controller, which moves egress IP addresses between nodes. */
export class CloudNetworkConfigRole extends OperatorRole {
  constructor(scope: Construct, id: string, props: CloudNetworkConfigRoleProps) {
    super(scope, id, bind('CloudNetworkConfigRole', CLOUD_NETWORK_CONFIG, props));
  }
}
