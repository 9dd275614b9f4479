import type { IGrantable } from 'aws-cdk-lib/aws-iam';
import { CloudNetworkConfigRole, CloudNetworkConfigUser } from '../cloud-network-config/cloud-network-config';
import { CredentialOperatorRole, CredentialOperatorUser } from '../credential-operator/credential-operator';
import { EbsCsiOperatorRole, EbsCsiOperatorUser } from '../ebs-csi/ebs-csi-operator';
import { ImageRegistryRole, ImageRegistryUser } from '../image-registry/image-registry';
import { IngressRole, IngressUser } from '../ingress/ingress';
import { MachineApiRole, MachineApiUser } from '../machine-api/machine-api';

/** The operators' roles or users, to grant further permissions to. A grant to one in `disabledOperators` does nothing, and warns. */
export interface OpenShiftOperators {
  /** The image registry and its operator. */
  readonly imageRegistry: IGrantable;
  /** The machine API. */
  readonly machineApi: IGrantable;
  /** The ingress operator. */
  readonly ingress: IGrantable;
  /** The EBS CSI driver and its operator. */
  readonly ebsCsi: IGrantable;
  /** The cloud network config controller. */
  readonly cloudNetworkConfig: IGrantable;
  /** The cloud credential operator's read-only identity. */
  readonly credentialOperator: IGrantable;
}

/** The operators' roles, in STS mode. */
export interface OpenShiftOperatorRoles {
  /**
   * The image registry and its operator.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly imageRegistry?: ImageRegistryRole;

  /**
   * The machine API.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly machineApi?: MachineApiRole;

  /**
   * The ingress operator.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly ingress?: IngressRole;

  /**
   * The EBS CSI driver and its operator.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly ebsCsi?: EbsCsiOperatorRole;

  /**
   * The cloud network config controller.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly cloudNetworkConfig?: CloudNetworkConfigRole;

  /**
   * The cloud credential operator's read-only identity.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly credentialOperator?: CredentialOperatorRole;
}

/** The operators' users, with static keys. */
export interface OpenShiftOperatorUsers {
  /**
   * The image registry and its operator.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly imageRegistry?: ImageRegistryUser;

  /**
   * The machine API.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly machineApi?: MachineApiUser;

  /**
   * The ingress operator.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly ingress?: IngressUser;

  /**
   * The EBS CSI driver and its operator.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly ebsCsi?: EbsCsiOperatorUser;

  /**
   * The cloud network config controller.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly cloudNetworkConfig?: CloudNetworkConfigUser;

  /**
   * The cloud credential operator's read-only identity.
   *
   * @default - none, if `disabledOperators` lists it
   */
  readonly credentialOperator?: CredentialOperatorUser;
}
