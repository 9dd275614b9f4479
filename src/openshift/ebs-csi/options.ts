import { EbsCsiFeatures } from '../../kubernetes/ebs-csi/options';
import { InfrastructureOptions } from '../options';

/** What OpenShift's EBS CSI driver and its operator may do, as a user or as a role. */
export interface EbsCsiOperatorOptions extends InfrastructureOptions, EbsCsiFeatures {}
