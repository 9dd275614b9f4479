export * from './bootstrap';
export * from './controller/controller';
export * from './controller/options';
export * from './management/management-role';
export * from './management/options';
