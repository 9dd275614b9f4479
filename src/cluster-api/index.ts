export * from './cluster-api-iam';
export * from './controller/controller';
export * from './controller/options';
export * from './management/management-role';
export * from './management/options';
