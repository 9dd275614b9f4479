export * from './karpenter/karpenter-role';
export * from './karpenter/options';
