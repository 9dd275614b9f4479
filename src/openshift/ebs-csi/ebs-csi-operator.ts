import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { EbsCsiOperatorOptions } from './options';
import { ebsCsiOperatorPermissions } from './permissions';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { volumeKeyPolicyStatements } from '../../identity/volume-key-policy';
import { UNUSED_KEY_ACTIONS } from '../left-out';
import { bind, OperatorDefinition, OperatorRole, OperatorUser } from '../operator';

const EBS_CSI: OperatorDefinition<EbsCsiOperatorOptions> = {
  secret: { namespace: 'openshift-cluster-csi-drivers', name: 'ebs-cloud-credentials' },
  serviceAccountNames: ['aws-ebs-csi-driver-operator', 'aws-ebs-csi-driver-controller-sa'],
  permissions: ebsCsiOperatorPermissions,
  leftOut: UNUSED_KEY_ACTIONS,
};

/** Properties of `EbsCsiOperatorUser`. */
export interface EbsCsiOperatorUserProps extends EbsCsiOperatorOptions, UserOptions {}

/** Properties of `EbsCsiOperatorRole`. */
export interface EbsCsiOperatorRoleProps extends EbsCsiOperatorOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's EBS CSI driver and its operator. It manages the volumes and snapshots of one cluster. */
export class EbsCsiOperatorUser extends OperatorUser {
  constructor(scope: Construct, id: string, props: EbsCsiOperatorUserProps) {
    super(scope, id, bind('EbsCsiOperatorUser', EBS_CSI, props));
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}

/** The IAM role of OpenShift's EBS CSI driver and its operator. It manages the volumes and snapshots of one cluster. */
export class EbsCsiOperatorRole extends OperatorRole {
  constructor(scope: Construct, id: string, props: EbsCsiOperatorRoleProps) {
    super(scope, id, bind('EbsCsiOperatorRole', EBS_CSI, props));
  }

  /** What the policy of a key in `volumeKeys` must say, if another account owns the key. */
  public get volumeKeyPolicyStatements(): PolicyStatement[] {
    return volumeKeyPolicyStatements(this);
  }
}
