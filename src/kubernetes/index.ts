export * from './controller-manager/controller-manager';
export * from './controller-manager/options';
export * from './ebs-csi/options';
export * from './node-options';
export * from './worker/options';
export * from './worker/worker';
