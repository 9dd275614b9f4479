import { OpenShiftClusterIamProps, OpenShiftOperator } from './props';
import { Inputs } from '../../permissions/inputs';
import { quote } from '../../private/prop-error';
import { ReleaseException } from '../release/release-check';

const REQUEST_NAMES: Record<OpenShiftOperator, string> = {
  [OpenShiftOperator.IMAGE_REGISTRY]: 'openshift-image-registry',
  [OpenShiftOperator.MACHINE_API]: 'openshift-machine-api-aws',
  [OpenShiftOperator.INGRESS]: 'openshift-ingress',
  [OpenShiftOperator.EBS_CSI]: 'aws-ebs-csi-driver-operator',
  [OpenShiftOperator.CLOUD_NETWORK_CONFIG]: 'openshift-cloud-network-config-controller-aws',
  [OpenShiftOperator.CREDENTIAL_OPERATOR]: 'cloud-credential-operator-iam-ro',
};

export function readDisabledOperators(inputs: Inputs, { disabledOperators = [] }: OpenShiftClusterIamProps): OpenShiftOperator[] {
  inputs.list('disabledOperators', disabledOperators, (prop, operator) => Object.values(OpenShiftOperator).includes(operator)
    ? operator
    : inputs.fail(prop, `is ${quote(operator)}`, 'Give a member of OpenShiftOperator, such as OpenShiftOperator.IMAGE_REGISTRY.'));
  return disabledOperators;
}

/** A release holds every operator's request, unless it was extracted with `--included`. */
export function exceptionsFor(disabled: readonly OpenShiftOperator[]): ReleaseException[] {
  return disabled.map((operator) => ({ request: REQUEST_NAMES[operator], reason: 'disabledOperators lists it.' }));
}
