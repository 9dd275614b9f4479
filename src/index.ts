export * from './add-ons';
export * from './checks';
export * from './cluster-api';
export * from './eks';
export * from './identity';
export * from './kubernetes';
export * from './openshift';
export * from './rbac';
