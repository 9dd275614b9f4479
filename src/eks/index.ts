export * from './ebs-csi/ebs-csi-driver-role';
export * from './karpenter/karpenter-role';
export * from './karpenter/options';
