export * from './controller-manager/controller-manager';
export * from './controller-manager/props';
export * from './ebs-csi/options';
export * from './node-features';
export * from './worker/props';
export * from './worker/worker';
